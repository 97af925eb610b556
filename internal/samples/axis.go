package samples

import (
	"math"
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

// reaches reports whether x is in an ordinary cell or just outside the lines: by half a cell, as the
// boundary is for cell centres, or on a fine grid by a whole one, as it is for interior nodes.
func (a axis) reaches(x float64) bool {
	cell, t := a.locate(x)
	width := a.width(cell)
	if beyond := max(-t, t-1); beyond > 0 {
		return beyond <= min(max(0.55, a.extent()/(4*width)), 1.05)
	}
	// A band of missing lines shows as a large cell that is far wider than those on both sides.
	before, after := a[cell]-a[max(cell-4, 0)], a[min(cell+5, len(a)-1)]-a[cell+1]
	band := len(a) > 8 && width > a.extent()/10 && width > 2*max(before, after)
	return !band || min(t, 1-t) < 0.25
}

// slopes estimates the derivative of v at each line by WENO: a mean of the slopes of the three parabolas
// through that line. On smooth data it is the fourth-order difference; a parabola across a step gets no weight.
func (a axis) slopes(v []float64) []float64 {
	n := len(a)
	secant := func(i int) float64 { return (v[i+1] - v[i]) / a.width(i) }
	if n == 2 {
		return []float64{secant(0), secant(0)}
	}
	slopes := make([]float64, n)
	for i, x := range a {
		ideal := [3]float64{1.0 / 6, 2.0 / 3, 1.0 / 6}
		if i >= 2 && i+2 < n {
			ideal[0] = (a[i+1] - x) / (a[i+1] - a[i-2]) * (a[i+2] - x) / (a[i+2] - a[i-2])
			ideal[2] = (x - a[i-2]) / (a[i+2] - a[i-2]) * (x - a[i-1]) / (a[i+2] - a[i-1])
			ideal[1] = 1 - ideal[0] - ideal[2]
		}
		h := a[min(i+1, n-1)] - a[max(i-1, 0)]
		first, last := max(2-i, 0), min(n-1-i, 2) // the parabolas that exist
		var slope, roughness [3]float64
		smoothest := math.Inf(1)
		for k := first; k <= last; k++ {
			j := i - 2 + k
			curvature := (secant(j+1) - secant(j)) / (a[j+2] - a[j])
			slope[k] = secant(j) + curvature*((x-a[j])+(x-a[j+1]))
			roughness[k] = math.Abs(slope[k]) + math.Abs(curvature*h)
			smoothest = min(smoothest, roughness[k])
		}
		if smoothest == 0 {
			continue
		}
		var sum, total float64
		for k := first; k <= last; k++ {
			weight := ideal[k] * fade(roughness[k]/smoothest, 2, 6)
			sum, total = sum+weight*slope[k], total+weight
		}
		slopes[i] = sum / total
	}
	return slopes
}

// fade falls smoothly from 1 at x ≤ from to 0 at x ≥ to.
func fade(x, from, to float64) float64 {
	t := min(max((to-x)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}
