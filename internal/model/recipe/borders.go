package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// findBorders returns the straight borders of the data, if they stay in place and some end inside the domain or at a seam.
// An input made of a whole line would then have a jump in its Laplacian where the solution has none.
func (rec *Recipe) findBorders() (borders []geometry.Arc, found bool) {
	if slices.ContainsFunc(rec.interfaces, func(c contour) bool { return c.Jump && rec.moves(c.Level) }) {
		return nil, false
	}
	if len(rec.interfaces) < 2 && rec.problem.Seams == nil || len(rec.interfaces) == mostInterfaces {
		return nil, false
	}
	borders = slices.DeleteFunc(rec.cases[0].Borders(), func(a geometry.Arc) bool { return a.Curve.Radius > 0 })
	return borders, rec.problem.Seams != nil || slices.ContainsFunc(borders, func(a geometry.Arc) bool { return rec.inside(a.At(0)) || rec.inside(a.At(1)) })
}

func (rec *Recipe) inside(x geometry.Point) bool {
	return rec.domain.Distance(x) > 8*rec.domain.Resolution()
}

// bordered reports whether the potentials and the materials' pieces provide for all jumps across a contour.
func (rec *Recipe) bordered(c contour) bool {
	if !rec.hasBorders || !c.Jump {
		return false
	}
	curve, ok := rec.domain.CurveOf(rec.levelSet(c.Level, rec.cases[0].Case).level)
	on := func(a geometry.Arc) bool { return rec.domain.Follows(curve, a.Curve) }
	return ok && (curve.Radius == 0 || !slices.ContainsFunc(rec.cases[0].Borders(), on))
}

// potentials has a function for each datum that jumps along borders, whose Laplacian jumps as the datum does.
func (rec onGraph) potentials() (all []*graph.Expr) {
	for _, datum := range rec.data(rec.domain.Incentre()) {
		jumps := rec.jumpsAtBorders(datum)
		// Borders that meet at a corner go to different functions, so that their jumps can vary apart.
		sums := [2]*graph.Expr{rec.Constant(0), rec.Constant(0)}
		for i, a := range rec.borders {
			if k := 0; jumps[i] != 0 {
				if math.Abs(a.Normal(0).Dot(rec.borders[0].Normal(0))) < 0.7 {
					k = 1
				}
				sums[k] = sums[k].Add(rec.potential(a).Times(jumps[i]))
			}
		}
		for _, sum := range sums {
			if _, none := sum.Constant(); !none && !slices.Contains(all, sum) {
				all = append(all, sum)
			}
		}
	}
	return all
}

// jumpsAtBorders are those of a datum, over the largest.
func (rec *Recipe) jumpsAtBorders(datum problem.Func) []float64 {
	jumps, largest := make([]float64, len(rec.borders)), math.SmallestNonzeroFloat64
	for i, a := range rec.borders {
		step := a.Normal(0).Scale(rec.domain.Resolution())
		left, right := a.At(0.4713).Add(step), a.At(0.4713).Sub(step)
		further, nearer := left.Add(step.Scale(2)), right.Sub(step.Scale(2))
		if jump := datum(left.X1, left.X2) - datum(right.X1, right.X2); 2*math.Abs(jump) > math.Abs(datum(further.X1, further.X2)-datum(nearer.X1, nearer.X2)) {
			jumps[i], largest = jump, max(largest, math.Abs(jump))
		}
	}
	for i := range jumps {
		jumps[i] /= largest
	}
	return jumps
}

// potential is like t|t| along a border, is smooth beyond its ends, and has r² log r at those that lie inside the domain.
func (rec onGraph) potential(a geometry.Arc) *graph.Expr {
	width := rec.width.Min(rec.Constant(a.Length()))
	from := func(x, direction geometry.Point) *graph.Expr {
		return rec.WallDistance(geometry.Wall{From: x, To: x.Sub(direction.Left().Scale(a.Length()))}).Div(width).Tanh()
	}
	across, along, sum := from(a.At(0), a.Normal(0)), a.Normal(0).Left().Scale(-1), rec.Constant(0)
	for _, end := range [...]float64{0, 1} {
		if x := a.At(end); rec.inside(x) {
			sum = sum.Add(linePotential(across, from(x, along.Scale(1-2*end))))
		} else {
			sum = sum.Add(across.Mul(across.Abs()).Times(math.Pi / 2))
		}
	}
	return sum.Mul(width.Div(rec.width).Square()).Times(1 / math.Pi)
}

// data lists what may jump across an interface. Over time, each is a mix of several times.
func (rec *Recipe) data(x geometry.Point) []problem.Func {
	data := rec.dataOf(rec.cases[0], x)
	for i := 1; i < min(len(rec.cases), 9) && rec.problem.Evolves(); i++ {
		for k, later := range rec.dataOf(rec.cases[i], x) {
			earlier := data[k]
			data[k] = func(x1, x2 float64) float64 { return earlier(x1, x2) + math.Sqrt(float64(i))*later(x1, x2) }
		}
	}
	return data
}

// dataOf has the forcing at the base state and at the target near x.
func (rec *Recipe) dataOf(in sampledCase, x geometry.Point) []problem.Func {
	data, forcing := []problem.Func{in.Target, in.Lower, in.Upper, in.Acts, in.Observe}, in.forcing
	if rec.outlines != nil {
		data = []problem.Func{in.Target, in.Observe}
	} else if zoning := in.Zoning(); zoning != nil {
		data = append(data, problem.Field{Formula: zoning}.Func())
	}
	for _, y := range [...]float64{in.BaseState(), in.Target(x.X1, x.X2)} {
		data = append(data, func(x1, x2 float64) float64 { return forcing(x1, x2, y) })
	}
	if e := rec.cases[0].Evolution; e != nil {
		data = append(data, e.Capacity.Func())
	}
	return slices.DeleteFunc(data, func(f problem.Func) bool { return f == nil })
}
