// Package samples turns values given at points, on a grid or scattered, into a smooth function.
package samples

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/table"
)

// MaxSamples limits the number of samples in one file.
const MaxSamples = 2_000_000

// Data holds samples in a canonical order, so that the order of a file's rows is immaterial.
type Data struct {
	X1     []float64 `json:"x1"`
	X2     []float64 `json:"x2"`
	Values []float64 `json:"values"`
}

// Load reads a CSV file with the columns x1, x2 and one of any name. Rows whose value is blank are left out.
func Load(path string) (*Data, error) {
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	if len(t.Lines) > MaxSamples {
		return nil, fmt.Errorf("%s: %d samples are over the limit of %d; thin them out", path, len(t.Lines), MaxSamples)
	}
	var d Data
	if d.X1, err = t.Numbers("x1"); err != nil {
		return nil, err
	}
	if d.X2, err = t.Numbers("x2"); err != nil {
		return nil, err
	}
	name, err := valueColumn(t)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	if d.Values, err = t.NumbersOrBlanks(name); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.Values, isValue) {
		return nil, fmt.Errorf("%s: column %s is empty; fill in the values", path, name)
	}
	sorted, err := canonical(d, t.Lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sorted, nil
}

func isValue(v float64) bool { return !math.IsNaN(v) }

// valueColumn names the one column besides the coordinates, passing over row numbers and text.
func valueColumn(t *table.Table) (string, error) {
	var others, numeric []string
	for i, name := range t.Names {
		if name == "x1" || name == "x2" || slices.Contains(rowLabels, name) {
			continue
		}
		others = append(others, name)
		if slices.ContainsFunc(t.Columns[i], isValue) {
			numeric = append(numeric, name)
		}
	}
	switch {
	case len(numeric) == 1:
		return numeric[0], nil
	case len(numeric) > 1:
		return "", fmt.Errorf("has several columns of values (%.200q); keep only x1, x2 and the one that is meant", strings.Join(numeric, ", "))
	case len(others) > 0:
		return others[len(others)-1], nil // reading it tells what is wrong with its cells
	}
	return "", fmt.Errorf("has no column of values; it needs a header such as x1,x2,value, and has %.200q", strings.Join(t.Names, ","))
}

// rowLabels are the names under which pandas, R and people number their rows.
var rowLabels = []string{"", "unnamed: 0", "index", "id", "#", "no", "no.", "nr", "nr.", "row", "node"}

// sample is a row of a file. Rows with the same key are the same point, up to rounding.
type sample struct {
	key [2]int64
	row int
}

// canonical sorts the samples by place, and drops those that are blank or repeated.
func canonical(d Data, lines []int) (*Data, error) {
	key1, key2 := rounder(d.X1), rounder(d.X2)
	var largest float64
	order := make([]sample, 0, len(d.Values))
	for row, v := range d.Values {
		if isValue(v) {
			order = append(order, sample{[2]int64{key1(d.X1[row]), key2(d.X2[row])}, row})
			largest = max(largest, math.Abs(v))
		}
	}
	slices.SortFunc(order, func(a, b sample) int {
		if a.key != b.key {
			return cmp.Or(cmp.Compare(a.key[0], b.key[0]), cmp.Compare(a.key[1], b.key[1]))
		}
		i, j := a.row, b.row
		return cmp.Or(cmp.Compare(d.X1[i], d.X1[j]), cmp.Compare(d.X2[i], d.X2[j]), cmp.Compare(d.Values[i], d.Values[j]))
	})

	var sorted Data
	var kept sample
	for k, s := range order {
		if i, j := min(kept.row, s.row), max(kept.row, s.row); k > 0 && s.key == kept.key {
			if math.Abs(d.Values[i]-d.Values[j]) > 1e-9*largest {
				return nil, fmt.Errorf("lines %d and %d give the point (%g, %g) the different values %g and %g; delete or correct one",
					lines[i], lines[j], d.X1[i], d.X2[i], d.Values[i], d.Values[j])
			}
			continue
		}
		kept = s
		// Adding 0 turns -0 into 0.
		sorted.X1, sorted.X2 = append(sorted.X1, d.X1[s.row]+0), append(sorted.X2, d.X2[s.row]+0)
		sorted.Values = append(sorted.Values, d.Values[s.row]+0)
	}
	return &sorted, nil
}

// rounder returns a function that counts a coordinate in steps of about 1e-12 of the extent of x.
func rounder(x []float64) func(float64) int64 {
	low := slices.Min(x)
	extent := max(slices.Max(x)-low, 1/maxMagnitude)
	return func(v float64) int64 { return int64(math.Round((v - low) / extent * (1 << 40))) }
}
