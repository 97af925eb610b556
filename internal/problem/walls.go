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

// offsets are the components of x − centre.
func offsets(centre geometry.Point) (x1, x2 *formula.Expr) {
	offset := func(name string, from float64) *formula.Expr {
		return formula.Call(formula.Sub, &formula.Expr{Op: formula.Var, Name: name}, formula.Number(from))
	}
	return offset("x1", centre.X1), offset("x2", centre.X2)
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

// distanceTo is the distance to a round wall, and for a straight one the larger of those to its line and past its ends.
func distanceTo(w geometry.Wall) *formula.Expr {
	call, number := formula.Call, formula.Number
	centre := w.Centre
	if w.Radius == 0 {
		centre = w.At(0.5)
	}
	x1, x2 := offsets(centre)
	dot := func(a, b *formula.Expr) *formula.Expr {
		return call(formula.Add, call(formula.Mul, a, x1), call(formula.Mul, b, x2))
	}
	if w.Radius > 0 {
		return call(formula.Abs, call(formula.Sub, call(formula.Sqrt, dot(x1, x2)), number(w.Radius)))
	}
	reach := func(v geometry.Point) *formula.Expr { return call(formula.Abs, dot(number(v.X1), number(v.X2))) }
	return call(formula.Max, reach(w.Normal(0)), call(formula.Sub, reach(w.Normal(0).Left()), number(w.Length()/2)))
}

// near is 1 within about a distance of an arc.
func near(a geometry.Arc, distance float64) *formula.Expr {
	within := func(w geometry.Wall) *formula.Expr {
		return formula.Call(formula.LessEq, distanceTo(w), formula.Number(distance))
	}
	switch {
	case a.Curve.Radius == 0:
		return within(geometry.Wall{From: a.At(0), To: a.At(1)})
	case a.Closed():
		return within(a.Curve)
	}
	round := geometry.Wall{Centre: a.At(0.5), Radius: a.At(0.5).Sub(a.At(0)).Norm() + distance}
	return formula.Call(formula.And, within(a.Curve), leftOf(round))
}

// leftOf is 1 to the left of a line, or inside a circle.
func leftOf(curve geometry.Wall) *formula.Expr {
	meanings := map[string]*formula.Expr{"r": formula.Number(curve.Radius)}
	if curve.Radius > 0 {
		meanings["a"], meanings["b"] = offsets(curve.Centre)
		return formula.Template("a^2 + b^2 < r^2", meanings)
	}
	meanings["a"], meanings["b"] = offsets(curve.At(0.5))
	meanings["n1"], meanings["n2"] = formula.Number(curve.Normal(0).X1), formula.Number(curve.Normal(0).X2)
	return formula.Template("n1*a + n2*b > 0", meanings)
}

// nearestFixed returns the index of the fixed stretch that is nearest to x. There must be one.
func (l *Layout) nearestFixed(x geometry.Point) int {
	nearest, least := l.StretchAt(x), math.Inf(1)
	if l.Conditions[l.Stretches[nearest].Condition].Fixed() {
		return nearest
	}
	for i, s := range l.Stretches {
		if distance := l.Arc(s).Distance(x); l.Conditions[s.Condition].Fixed() && distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// BoundaryAt returns g at a point of a fixed wall, as a formula in γ and the parameters.
func (p *Problem) BoundaryAt(x geometry.Point) *formula.Expr {
	s := p.Stretches[p.nearestFixed(x)]
	along, _ := p.along(p.Domain.Walls()[s.Wall], p.Conditions[s.Condition].Value.Formula)
	return along.Bind(map[string]float64{"x1": x.X1, "x2": x.X2})
}

// ConstantValue returns the formula of g if that is the same at all points of the fixed walls, and else nil.
func (l *Layout) ConstantValue() (g *formula.Expr) {
	for _, c := range l.Conditions {
		if e := c.Value.Formula; c.Fixed() && (spatial(e) || g != nil && g.String() != e.String()) {
			return nil
		} else if c.Fixed() {
			g = e
		}
	}
	return g
}
