// Package sensors reads a file of readings at points, as loggers and spreadsheets write it.
package sensors

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/table"
	"pinnoc/internal/problem/units"
)

// A File is the rows that have a reading.
type File struct {
	problem.SensorTable
	Notes []string // what was left out

	units [2]string // of x1 and x2
}

// Load reads the columns x1 and x2, the readings, and the standard deviations and names if there are any.
func Load(path string) (*File, error) {
	t, err := table.ReadLog(path)
	if err != nil {
		return nil, err
	}
	f := &File{units: [2]string{t.Unit("x1"), t.Unit("x2")}}
	rows := dataRows(t)
	if rows < len(t.Lines) {
		f.Notes = append(f.Notes, fmt.Sprintf("left out the statistics from line %d on", t.Lines[rows]))
		t.Truncate(rows)
	}
	x1, err := t.Numbers("x1")
	if err != nil {
		return nil, err
	}
	x2, err := t.Numbers("x2")
	if err != nil {
		return nil, err
	}
	c, err := findColumns(t)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	readings, err := t.NumbersIn(c.reading)
	if err != nil {
		return nil, err
	}
	if c.unused != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("the readings are the column %s, and not %s", headings(t, c.reading), headings(t, c.unused...)))
	}
	good, failed := sortOut(t, c)
	if len(good) == 0 {
		return nil, fmt.Errorf("%s: the column %s has no valid reading; fill it in, or name another column reading", path, headings(t, c.reading))
	} else if len(failed) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("left out %d of %d rows, whose readings are blank or failed, the first on line %d", len(failed), rows, t.Lines[failed[0]]))
	}
	f.X1, f.X2, f.Readings, f.Lines = pick(x1, good), pick(x2, good), pick(readings, good), pick(t.Lines, good)
	if c.name != none {
		for _, name := range pick(t.Cells[c.name], good) {
			f.Names = append(f.Names, strings.Join(strings.Fields(strings.ToValidUTF8(name, "\uFFFD")), " "))
		}
	}
	if c.sigma != none {
		sigma, err := t.NumbersIn(c.sigma)
		if err != nil {
			return nil, err
		}
		f.Sigma = pick(sigma, good)
		if row := slices.IndexFunc(f.Sigma, func(s float64) bool { return !(s > 0) }); row >= 0 {
			return nil, fmt.Errorf("%s, line %d: the column %s has %.40q, and needs a standard deviation above 0; fill it in, or delete the row or the column",
				path, f.Lines[row], headings(t, c.sigma), t.Cells[c.sigma][good[row]])
		}
	}
	return f, nil
}

func pick[T float64 | int | string](column []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	return picked
}

var (
	statistic = regexp.MustCompile(`(?i)^((grand )?total|sum|mean|average|avg|median|min(imum)?|max(imum)?|std?\.? ?dev|count):?$`)
	failure   = regexp.MustCompile(`(?i)^(fail|fault|bad|open|err|invalid|over|under|broken|burn|short|disconn|timeout|not ok|nok)`)
	denial    = regexp.MustCompile(`(?i)^(0|false|no)$`)
)

// dataRows counts the rows above a spreadsheet's closing statistics. A row of averages would pass for a sensor.
func dataRows(t *table.Table) int {
	rows := len(t.Lines)
	for slices.ContainsFunc(t.Cells, func(column []string) bool {
		return statistic.MatchString(column[rows-1]) && !statistic.MatchString(column[0])
	}) {
		rows--
	}
	return rows
}

// sortOut parts the rows that have a reading from those whose reading or status tells of a failure.
func sortOut(t *table.Table, c columns) (good, failed []int) {
	readings, largest := t.Columns[c.reading], 0.0
	for _, v := range readings {
		if math.Abs(v) > largest && !isErrorCode(v) {
			largest = math.Abs(v)
		}
	}
	for row, v := range readings {
		flagged := slices.ContainsFunc(c.status, func(i int) bool {
			return failure.MatchString(t.Cells[i][row]) || (t.Names[i] == "valid" || t.Names[i] == "ok") && denial.MatchString(t.Cells[i][row])
		})
		if flagged || math.IsNaN(v) || isErrorCode(v) && largest > 0 && math.Abs(v) > 2*largest {
			failed = append(failed, row)
		} else {
			good = append(good, row)
		}
	}
	return good, failed
}

// isErrorCode knows what loggers write for an open or overloaded channel. 9.9e37 is SCPI's infinity, and 9.91e37 its NaN.
func isErrorCode(v float64) bool {
	return slices.Contains([]float64{9999, 99999, 999999}, math.Trunc(math.Abs(v))) || math.Trunc(v) == -999 || math.Abs(v) >= 9.9e37
}

// MeantFor returns an error, with both extents, if the places seem to have other coordinates than the domain.
func (f *File) MeantFor(domain geometry.Box) error {
	extent := units.ExtentOf(f.X1, f.X2, f.units)
	mistake, found := extent.MistakeInProbes(domain)
	if !found {
		return nil
	}
	for row, line := range f.Lines { // one slip may be all that is wrong
		if x1, x2 := f.X1[row], f.X2[row]; x1 < domain.Min.X1 || x1 > domain.Max.X1 || x2 < domain.Min.X2 || x2 > domain.Max.X2 {
			mistake.Cause = fmt.Sprintf("line %d: the sensor at (%g, %g) lies outside the domain, and %s", line, x1, x2, mistake.Cause)
			break
		}
	}
	return fmt.Errorf("%s: %s; give both in the same coordinates", mistake.Cause, extent.Beside(domain))
}
