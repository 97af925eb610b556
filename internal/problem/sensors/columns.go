package sensors

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"pinnoc/internal/problem/table"
)

const none = -1

// columns are indices into a table.
type columns struct {
	reading, sigma, name int
	status               []int
	unused               []int // might have been the readings, but for their names
}

// A kind is what a column holds, by its heading and its cells.
type kind int

const (
	ignored   kind = iota
	measured       // the heading says that it was
	unknown        // other numbers
	deviation      // of the readings
	status
	label
)

// words matches a heading that has one of these words.
func words(list string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\pL])(` + strings.ReplaceAll(list, " ", "|") + `)($|[^\pL])`)
}

var (
	deviationWords = words(`sigma σ std stdev stddev stderr sd deviation uncertainty unc noise accuracy error err ± variance`)
	statusWords    = words(`status state flags? quality alarm valid ok fault code`)
	loggerWords    = words(`battery batt? vbatt? rssi cjc? cold.junction ambient gain`)
	measuredWords  = words(`readings? values? measured measurements? temperature temperatur temp`)
	capitalT       = regexp.MustCompile(`^T($|[_ [(/])`) // a small one is time
	timeWords      = words(`time timestamp datetime date elapsed epoch unix utc seconds`)
	timeUnits      = []string{"s", "sec", "ms", "min", "h"}
	countWords     = words(`scan sweep sample record index row no nr number n count run repeat cycle step unnamed serial slot port`)
	// The earlier of these makes the better name.
	labelWords = []*regexp.Regexp{words(`name label tag`), words(`sensor probe thermocouple tc`), words(`id location point channel chan ch node`)}
	// withUnit matches a reading that the table refuses. It must not leave the choice to another column.
	withUnit       = regexp.MustCompile(`^[-+−]?[\d.,]+ ?[^\d\s]{1,5}$`)
	startsAsNumber = regexp.MustCompile(`^[-+−]?[\d.,]`)
)

func isNumber(v float64) bool { return !math.IsNaN(v) }

func kindOf(t *table.Table, i int) kind {
	name, values := t.Names[i], t.Columns[i]
	numeric := slices.ContainsFunc(values, isNumber)
	whole := !slices.ContainsFunc(values, func(v float64) bool { return isNumber(v) && v != math.Trunc(v) })
	counts := whole && (!numeric || !inSeries(t, i))
	switch {
	case name == "x1" || name == "x2":
		return ignored
	case statusWords.MatchString(name) && whole && (name != "state" || !numeric),
		strings.HasPrefix(name, "err") && (!numeric || whole && slices.Contains(values, 0)):
		return status
	case deviationWords.MatchString(name):
		return deviation
	case loggerWords.MatchString(name):
		return ignored
	case measuredWords.MatchString(name) && (!counts || !countWords.MatchString(name)), capitalT.MatchString(t.Headings[i]) && t.Units[i] != "s":
		return measured
	case timeWords.MatchString(name), slices.Contains(timeUnits, t.Units[i]), counts && numeric && (countWords.MatchString(name) || name == "" || name == "#"):
		return ignored
	case counts && labelRank(name) < len(labelWords):
		return label
	case numeric || hasUnits(t.Cells[i]):
		return unknown
	}
	return label
}

// hasUnits goes by the first cell that starts as a number, since failed readings may come before it.
func hasUnits(cells []string) bool {
	first := slices.IndexFunc(cells, startsAsNumber.MatchString)
	return first >= 0 && withUnit.MatchString(cells[first])
}

// inSeries reports whether a column is one of several such as scan1 and scan2, which hold readings even if those are whole.
func inSeries(t *table.Table, i int) bool {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	own := t.Names[i]
	return stem(own) != own && !strings.HasPrefix(own, "unnamed") &&
		slices.ContainsFunc(t.Names, func(other string) bool { return other != own && other != stem(other) && stem(other) == stem(own) })
}

func labelRank(name string) int {
	if rank := slices.IndexFunc(labelWords, func(w *regexp.Regexp) bool { return w.MatchString(name) }); rank >= 0 {
		return rank
	}
	return len(labelWords)
}

func findColumns(t *table.Table) (c columns, err error) {
	of := map[kind][]int{}
	for i := range t.Names {
		k := kindOf(t, i)
		of[k] = append(of[k], i)
	}
	all := slices.Sorted(slices.Values(slices.Concat(of[measured], of[unknown])))
	candidates := slices.DeleteFunc(slices.Clone(all), func(i int) bool { // these could be readings only if nothing else is
		return len(of[measured]) > 0 && slices.Contains(of[unknown], i) && (t.Names[i] == "t" || isSteady(t.Columns[i])) ||
			len(all) > 1 && (t.Names[i] == "z" || t.Names[i] == "x3") && isSteady(t.Columns[i])
	})
	switch candidates = preferring(t, candidates, "reading"); {
	case len(candidates) == 0:
		return c, fmt.Errorf("has no column of readings among %.200q; it needs a header such as x1,x2,reading", strings.Join(t.Headings, ", "))
	case len(candidates) > 1:
		return c, fmt.Errorf("has several columns that may be the readings: %s; name the right one reading or, if they are repeated scans, give each reading a row", headings(t, candidates...))
	}
	c = columns{reading: candidates[0], sigma: none, name: nameColumn(t, of[label]), status: of[status]}
	for i, name := range t.Names {
		rival := slices.Contains(all, i) || slices.Contains(of[unknown], c.reading) && name != "x1" && name != "x2" && !slices.Contains(of[deviation], i)
		if rival && i != c.reading && t.Names[c.reading] != "reading" && slices.ContainsFunc(t.Columns[i], isNumber) {
			c.unused = append(c.unused, i)
		}
	}
	filled := slices.DeleteFunc(of[deviation], func(i int) bool { return strings.Join(t.Cells[i], "") == "" })
	switch sigmas := preferring(t, filled, "sigma"); {
	case len(sigmas) > 1:
		return c, fmt.Errorf("has several columns that may be the standard deviations: %s; name the right one sigma", headings(t, sigmas...))
	case len(sigmas) == 1 && strings.Contains(t.Names[sigmas[0]], "variance"):
		return c, fmt.Errorf("has the column %s; give its square root as sigma, or delete it", headings(t, sigmas...))
	case len(sigmas) == 1:
		if c.sigma = sigmas[0]; !sameStep(t.Units[c.sigma], t.Units[c.reading]) {
			return c, fmt.Errorf("gives %s in %.20q, and nothing is converted; give the standard deviations in the unit of the readings", headings(t, c.sigma), t.Units[c.sigma])
		}
	}
	return c, nil
}

// preferring returns the columns of that name if there are any, and else all.
func preferring(t *table.Table, all []int, name string) []int {
	if named := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return t.Names[i] != name }); len(named) > 0 {
		return named
	}
	return all
}

// isSteady reports whether a column is constant, or counts in steps of 1 and perhaps starts again.
func isSteady(column []float64) bool {
	for row, v := range column[1:] {
		if v != column[0] && v != column[row] && v != column[row]+1 {
			return false
		}
	}
	return true
}

var kelvinSized = regexp.MustCompile(`^(deg\w*|[°º\x{FFFD}])? ?(k|c|kelvin|celsius|℃)$`)

// sameStep reports whether a difference in one unit may be the same in the other.
func sameStep(sigma, reading string) bool {
	if sigma == "%" {
		return reading == "%"
	}
	return sigma == "" || reading == "" || sigma == reading || kelvinSized.MatchString(sigma) && kelvinSized.MatchString(reading)
}

// nameColumn is the best of the labels that gives no name to two places.
func nameColumn(t *table.Table, labels []int) int {
	x1, _ := t.Column("x1")
	x2, _ := t.Column("x2")
	slices.SortStableFunc(labels, func(a, b int) int { return labelRank(t.Names[a]) - labelRank(t.Names[b]) })
	for _, i := range labels {
		places, shared := map[string][2]float64{}, false
		for row, name := range t.Cells[i] {
			if place, known := places[name]; name != "" {
				shared = shared || known && place != [2]float64{x1[row], x2[row]}
				places[name] = [2]float64{x1[row], x2[row]}
			}
		}
		if rank := labelRank(t.Names[i]); len(places) > 0 && (rank == 0 || !shared) && (rank < len(labelWords) || !slices.Contains(t.Cells[i], "")) {
			return i
		}
	}
	return none
}

func headings(t *table.Table, some ...int) string {
	const most = 8
	var quoted []string
	for _, i := range some[:min(len(some), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", t.Headings[i]))
	}
	if len(some) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
