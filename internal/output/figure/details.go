package figure

import (
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// withDetails shows the features that pass between the cells' centres: a cell takes the value at one
// of the points in it, if that is clearly beyond the values of all the cells around.
func (r Raster) withDetails(f Field, points []geometry.Point, values []float64) Field {
	const clearly = 0.05 // of the whole range
	all := spanOf(f)
	all.add(values...)
	box, shown := r.Domain.Bounds(), slices.Clone(f.Values)
	excess := slices.Repeat([]float64{clearly * (all.high - all.low)}, len(shown))
	for i, v := range values {
		at := points[i].Sub(box.Min)
		column := min(int(at.X1/box.Size().X1*float64(r.Columns)), r.Columns-1)
		row := min(int(at.X2/box.Size().X2*float64(r.Rows)), r.Rows-1)
		cell := row*r.Columns + column
		if !(math.Abs(v-f.Values[cell]) > excess[cell]) {
			continue
		}
		around := emptySpan()
		for near := max(row-1, 0); near <= min(row+1, r.Rows-1); near++ {
			around.add(f.Values[near*r.Columns:][max(column-1, 0):min(column+2, r.Columns)]...)
		}
		if beyond := max(v-around.high, around.low-v); beyond > excess[cell] {
			shown[cell], excess[cell] = v, beyond
		}
	}
	return Field{f.Name, shown}
}
