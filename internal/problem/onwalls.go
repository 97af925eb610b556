package problem

import (
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// along returns e as exact arithmetic gives it on a wall, for every case of the
// family, and whether rounding had anything to decide there.
func (p *Problem) along(w geometry.Wall, e *formula.Expr) (along *formula.Expr, tied bool) {
	if w.Radius == 0 {
		return p.alongPart(w, 0, 1, e)
	}
	// A circle goes by quadrants, since x2>=sqrt(1-x1^2) is a tie on two of them.
	var quadrants [4]*formula.Expr
	for k := range quadrants {
		part, tie := p.alongPart(w, float64(k)/4, float64(k+1)/4, e)
		quadrants[k], tied = part, tied || tie
	}
	if !tied {
		return p.alongPart(w, 0, 1, e)
	}
	if w.Hole {
		slices.Reverse(quadrants[:])
	}
	x1, x2 := offsets(w.Centre)
	bySign := func(x, negative, positive *formula.Expr) *formula.Expr {
		return formula.Call(formula.Cond, formula.Call(formula.Less, x, formula.Number(0)), negative, positive)
	}
	return bySign(x2, bySign(x1, quadrants[2], quadrants[3]), bySign(x1, quadrants[1], quadrants[0])), true
}

func (p *Problem) alongPart(w geometry.Wall, from, to float64, e *formula.Expr) (*formula.Expr, bool) {
	const points = 9
	curve, fixed, inputs := formula.Curve{}, map[string]float64{}, p.inputs()
	if p.Evolves() && e.Uses(Time) {
		inputs = p.Snapshots().inputs()
	}
	steps := irrationals(1 + len(inputs))
	for k := range points {
		scattered := func(i int) float64 { return math.Mod(float64(k+1)*steps[i], 1) }
		t := from + (to-from)*scattered(0)
		box := boxOn(p.Domain, w, t, t)
		curve["x1"], curve["x2"] = append(curve["x1"], box[0]), append(curve["x2"], box[1])
		for i, input := range inputs {
			if input.Fixed() {
				fixed[input.Name] = input.Low
			}
			v := input.linear(scattered(1 + i))
			curve[input.Name] = append(curve[input.Name], formula.Interval{Low: v, High: v})
		}
	}
	return e.Bind(fixed).Along(curve)
}

// boxOn holds a wall between two values of its parameter, with its rounding. An arc must stay within one quadrant.
func boxOn(d *geometry.Domain, w geometry.Wall, from, to float64) []formula.Interval {
	between := func(a, b float64, typed bool) formula.Interval {
		rounding := d.Rounding()
		if typed && w.Radius == 0 { // not computed, so that x1>1-1e-15 means what it says
			rounding /= 4
		}
		return formula.Interval{Low: min(a, b) - rounding, High: max(a, b) + rounding}
	}
	a, b := w.At(from), w.At(to)
	return []formula.Interval{between(a.X1, b.X1, w.From.X1 == w.To.X1), between(a.X2, b.X2, w.From.X2 == w.To.X2)}
}

// OnWalls returns a formula that equals e, and whose jumps do not depend on
// rounding at points of the boundary. It is for values, and not for finding interfaces.
func (p *Problem) OnWalls(e *formula.Expr) *formula.Expr {
	if e == nil || !e.Jumps() {
		return e
	}
	result := e
	for _, w := range p.Domain.Walls() {
		if along, tied := p.along(w, e); tied {
			on := formula.Call(formula.LessEq, distanceTo(w), formula.Number(4*p.Domain.Rounding()))
			result = formula.Call(formula.Cond, on, along, result)
		}
	}
	return result
}
