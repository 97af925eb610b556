package samples

import (
	"slices"
	"sort"
)

// axis holds the ascending coordinates of a grid's lines in one direction.
type axis []float64

// newAxis finds the distinct coordinates, taking those within float32 rounding of each other as one.
func newAxis(x []float64) axis {
	sorted := slices.Sorted(slices.Values(x))
	tolerance := 1e-6 * (sorted[len(sorted)-1] - sorted[0])
	a := axis{sorted[0]}
	for _, v := range sorted {
		if v-a[len(a)-1] > tolerance {
			a = append(a, v)
		}
	}
	return a
}

// line returns the index of the last line that is not above x, or 0.
func (a axis) line(x float64) int {
	return max(sort.Search(len(a), func(i int) bool { return a[i] > x })-1, 0)
}

// locate returns the cell nearest to x, and x's place in it: 0 to 1 inside.
func (a axis) locate(x float64) (cell int, t float64) {
	cell = min(a.line(x), len(a)-2)
	return cell, (x - a[cell]) / a.width(cell)
}

func (a axis) width(cell int) float64 { return a[cell+1] - a[cell] }
func (a axis) extent() float64        { return a[len(a)-1] - a[0] }
func (a axis) meanWidth() float64     { return a.extent() / float64(len(a)-1) }

// adjoins reports whether x is within the lines or just outside them: by half a cell, as the
// boundary is for cell centres, or on a fine grid by a whole one, as it is for interior nodes.
func (a axis) adjoins(x float64) bool {
	cell, t := a.locate(x)
	return max(-t, t-1) <= min(max(0.55, a.extent()/(4*a.width(cell))), 1.05)
}

// skips reports whether x is in a band of missing lines: a large cell, wider than eight of those on either side.
func (a axis) skips(x float64) bool {
	cell, t := a.locate(x)
	before, after := a[cell]-a[max(cell-4, 0)], a[min(cell+5, len(a)-1)]-a[cell+1]
	return len(a) > 8 && a.width(cell) > max(a.extent()/10, 2*before, 2*after) && min(t, 1-t) > 0.25
}

// hermite returns x's cell, and the weights of the values and slopes at the cell's ends. Outside the lines
// the end's value and slope go on with the cell's mean curvature, for farthestCells, and then stay constant.
func (a axis) hermite(x float64) (cell int, value, slope [2]float64) {
	cell, t := a.locate(x)
	t = min(max(t, -farthestCells), 1+farthestCells)
	s, h := 1-t, a.width(cell)
	switch {
	case t < 0:
		return cell, [2]float64{1, 0}, [2]float64{h * (t - t*t/2), h * t * t / 2}
	case s < 0:
		return cell, [2]float64{0, 1}, [2]float64{-h * s * s / 2, -h * (s - s*s/2)}
	}
	return cell, [2]float64{s * s * (1 + 2*t), t * t * (1 + 2*s)}, [2]float64{h * t * s * s, -h * t * t * s}
}
