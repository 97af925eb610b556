package experiment

import (
	"slices"

	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// mapCells is a map's resolution, which also sets the size of its table.
const mapCells = 80

var fieldNames = [3]string{"state", "control", "adjoint"}

// atlas draws runs' solutions on the paper's square.
type atlas struct {
	*sheet
	raster figure.Raster
	points []geometry.Point
	index  []int
}

func (s *sheet) atlas() atlas {
	square, err := geometry.Parse(problem.Paper().Domain)
	if err != nil {
		panic(err) // it is a constant
	}
	a := atlas{sheet: s, raster: figure.NewRaster(square, mapCells)}
	a.points, a.index = a.raster.Inside()
	return a
}

// solution returns the run's state, control and adjoint, named after it.
func (a atlas) solution(r run) (fields [3]figure.Field) {
	f := a.fields(r, r.gamma(), a.points)
	for k, values := range [][]float64{f.State, f.Control, f.Adjoint} {
		fields[k] = a.raster.Field(r.name+": "+fieldNames[k], a.index, values)
	}
	return fields
}

// compare draws a row for each run, all on the scales of the first.
func (a atlas) compare(name, title, caption string, runs []run) {
	var rows [][]figure.Map
	for i, r := range runs {
		rows = append(rows, nil)
		for k, field := range a.solution(r) {
			scale := figure.ScaleOf(field)
			if i > 0 {
				scale = rows[0][k].Scale
			}
			rows[i] = append(rows[i], figure.Map{Field: field, Scale: scale})
		}
	}
	a.maps(name, title, caption, rows, len(rows))
}

// maps is a figure of maps, with the numbers of its first `listed` rows.
func (a atlas) maps(name, title, caption string, rows [][]figure.Map, listed int) {
	numbers := table{{"x1", "x2"}}
	for _, p := range a.points {
		numbers = append(numbers, []string{digits(p.X1), digits(p.X2)})
	}
	for _, m := range slices.Concat(rows[:listed]...) {
		numbers[0] = append(numbers[0], m.Name)
		for i, cell := range a.index {
			numbers[i+1] = append(numbers[i+1], digits(m.Values[cell]))
		}
	}
	a.figure(name, caption, figure.Maps{Title: title, Raster: a.raster, Rows: rows}.Draw, numbers)
}
