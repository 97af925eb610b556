package recipe

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/problem/geometry"
)

const mostJunctions = 24

// junctionInputs serve where two jumps meet, as at the corner of a box. Each has
// a Laplacian that is ± a constant in the four sectors, and the r² log r that goes with it.
func (rec onGraph) junctionInputs() (inputs []*graph.Expr) {
	for i, first := range rec.interfaces {
		for _, second := range rec.interfaces[:i] {
			cosine, meet := rec.junction(first, second)
			if !meet || rec.bordered(first) && rec.bordered(second) || len(inputs) == mostJunctions {
				continue
			}
			first := first
			first.depth = min(first.depth, second.depth)
			second.depth = first.depth
			a, b := rec.side(first, rec.width), rec.side(second, rec.width)
			// The coordinate along one curve is the part of the other's that is not across it.
			along := func(across, other *graph.Expr) *graph.Expr {
				return other.Sub(across.Times(cosine)).Times(1 / math.Sqrt(1-cosine*cosine))
			}
			inputs = append(inputs, linePotential(a, along(a, b)).Add(linePotential(b, along(b, a))).Times(0.5))
		}
	}
	return inputs
}

// junction looks, by Newton's method, for a point where both curves pass and the
// data are no mere sum of two jumps. It returns the cosine of the angle between their normals.
func (rec *Recipe) junction(first, second contour) (cosine float64, found bool) {
	if !first.Jump || !second.Jump {
		return 0, false
	}
	in := rec.cases[0]
	a, b := rec.levelSet(first.Level, in.Case), rec.levelSet(second.Level, in.Case)
	for _, x := range first.points {
		for range 12 {
			na, nb := a.normal(x), b.normal(x)
			x = x.Add(nb.Left().Scale(a.level(x)).Sub(na.Left().Scale(b.level(x))).Scale(1 / na.Cross(nb)))
		}
		na, nb := unit(a.normal(x)), unit(b.normal(x))
		if !(math.Abs(na.Cross(nb)) > 0.05 && rec.domain.Distance(x) > 0) {
			continue
		}
		if rec.jumps(x, na.Left().Add(nb.Left()), na.Left().Sub(nb.Left())) {
			return na.Dot(nb), true
		}
	}
	return 0, false
}

func unit(v geometry.Point) geometry.Point { return v.Scale(1 / v.Norm()) }
