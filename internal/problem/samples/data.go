// Package samples turns values given at points, on a grid or scattered, into a smooth function.
package samples

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/table"
)

// MaxSamples limits the number of samples in one file.
const MaxSamples = 2_000_000

// Data holds samples in a canonical order, so that the order of a file's rows is immaterial.
type Data struct {
	X1     []float64 `json:"x1"`
	X2     []float64 `json:"x2"`
	Values []float64 `json:"values"`
	// Units are those of x1 and x2 in the file's header. They are only evidence for MeantFor, and are not stored.
	Units [2]string `json:"-"`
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
	if !slices.Contains(t.Names, "x1") && t.IsTime(0) {
		return nil, fmt.Errorf("%s is a table over time, and a file can only give values over x1 and x2; write the schedule as a formula, such as t<600 ? 20+t/10 : 80", path)
	}
	var d Data
	if d.X1, err = t.Numbers("x1"); err != nil {
		return nil, err
	}
	if d.X2, err = t.Numbers("x2"); err != nil {
		return nil, err
	}
	if d.Values, err = readValues(t, path, d.extent().Side()); err != nil {
		return nil, err
	}
	sorted, err := canonical(d, t.Lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	sorted.Units = [2]string{t.Unit("x1"), t.Unit("x2")}
	return sorted, nil
}

// Few reports whether the samples are so few, and so far from a full grid, that they are likely to be sensors' readings.
func (d *Data) Few() bool {
	const few = 200
	n := len(d.Values)
	return n <= few && (n < 4 || len(newAxis(d.X1))*len(newAxis(d.X2)) > n)
}

func isValue(v float64) bool { return !math.IsNaN(v) }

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
				return nil, fmt.Errorf("lines %d and %d give the point (%g, %g) the different values %g and %g; delete or correct one or, if they are repeated readings, give the file as PINN_SENSORS",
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
