package samples

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/problem/table"
)

// labels are the names under which pandas, R and people number their rows, and what ParaView adds to its arrays.
var labels = []string{"", "unnamed: 0", "index", "id", "#", "no", "no.", "nr", "nr.", "row", "node",
	"point id", "block number", "process id", "points:2", "points_magnitude"}

func isLabel(name string) bool {
	return slices.Contains(labels, name) || strings.HasPrefix(name, "vtk") || strings.HasPrefix(name, "structured coordinates")
}

// sliceNames may name the plane or the moment at which the samples were taken, or else the values.
var sliceNames = []string{"z", "x3", "time", "timestep"}

// readValues returns the one column of values, with NaN where there is none. size is that of the samples' extent.
func readValues(t *table.Table, path string, size float64) ([]float64, error) {
	if z, found := t.Column("points:2"); found && !isLevel(z, size) {
		return nil, fmt.Errorf("%s: Points:2 runs from %g to %g; export a slice in the plane of Points:0 and Points:1, or delete the column",
			path, slices.Min(z), slices.Max(z))
	}
	column, err := valueColumn(t, size)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	values, err := t.NumbersIn(column)
	if err != nil {
		return nil, err
	}
	mask, _ := t.Column("vtkValidPointMask")
	for row, valid := range mask {
		if valid == 0 { // the probe missed its source, and ParaView wrote 0
			values[row] = math.NaN()
		}
	}
	if !slices.ContainsFunc(values, isValue) {
		return nil, fmt.Errorf("%s: column %s is empty; fill in the values", path, t.Names[column])
	}
	return values, nil
}

// isLevel reports whether a third coordinate is constant, up to the rounding of coordinates of this size.
func isLevel(z []float64, size float64) bool { return slices.Max(z)-slices.Min(z) <= 1e-6*size }

// valueColumn finds the one column besides the coordinates, passing over labels, text and the place and time of a slice.
func valueColumn(t *table.Table, size float64) (int, error) {
	var others, numeric, meant []int
	for i, name := range t.Names {
		if name == "x1" || name == "x2" || isLabel(name) {
			continue
		}
		others = append(others, i)
		if slices.ContainsFunc(t.Columns[i], isValue) {
			numeric = append(numeric, i)
			if !slices.Contains(sliceNames, name) || !isLevel(t.Columns[i], size) {
				meant = append(meant, i)
			}
		}
	}
	if len(meant) == 0 {
		meant = numeric
	}
	if k := slices.IndexFunc(meant, t.IsTime); k >= 0 && len(meant) == 2 {
		if !isLevel(t.Columns[meant[k]], 0) {
			return 0, fmt.Errorf("has several times in its column %.40q, and samples cannot vary in time; keep the rows of one time, or write a formula in t", t.Headings[meant[k]])
		}
		meant = slices.Delete(meant, k, k+1)
	}
	switch {
	case len(meant) == 1:
		return meant[0], nil
	case len(meant) > 1:
		var names []string
		for _, i := range meant {
			names = append(names, t.Names[i])
		}
		return 0, fmt.Errorf("has several columns of values (%.200q); keep only x1, x2 and the one that is meant or, if this is a logger's file, give it as PINN_SENSORS", strings.Join(names, ", "))
	case len(others) > 0:
		return others[len(others)-1], nil // reading it tells what is wrong with its cells
	}
	return 0, fmt.Errorf("has no column of values; it needs a header such as x1,x2,value, and has %.200q", strings.Join(t.Names, ","))
}
