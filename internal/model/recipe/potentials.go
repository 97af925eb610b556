package recipe

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/problem/geometry"
)

// linePotential is a² arctan(s/a) + a s log r, whose Laplacian is 2 arctan(s/a).
func linePotential(a, s *graph.Expr) *graph.Expr {
	return potentialWith(a, a.Abs(), a.Square(), s)
}

func potentialWith(a, size, square, s *graph.Expr) *graph.Expr {
	logR := square.Add(s.Square()).Plus(1e-30).Log().Times(0.5)
	return a.Mul(size).Mul(s.Atan2(size)).Add(a.Mul(s).Mul(logR))
}

// diffusedPotential is what diffusion makes of it by the time that its spread is w. Far from the end, a|a| becomes
// a times the sixth root below, to 0.1%.
func diffusedPotential(a, s, w *graph.Expr) *graph.Expr {
	aa, ww := a.Square(), w.Square()
	square := aa.Add(ww.Times(3)).Mul(aa.Square()).Add(aa.Times(4.1).Add(ww.Times(2.064)).Mul(ww.Square())).Pow(1.0 / 3)
	return potentialWith(a, square.Sqrt(), square, s)
}

// newtonian is the potential of a zone: ∫ −log r/2π over it, which Gauss's theorem takes to its border.
func (rec onGraph) newtonian(outline []geometry.Arc) *graph.Expr {
	return rec.potentialOf(outline, linePotential, func(square *graph.Expr, _ float64) *graph.Expr {
		return square.Less(rec.Constant(1)).Select(square.Plus(-1), square.Log())
	})
}

// diffused is about what diffusion makes of that, by the time that it has this spread.
func (rec onGraph) diffused(outline []geometry.Arc, spread float64) *graph.Expr {
	line := func(a, s *graph.Expr) *graph.Expr {
		return diffusedPotential(a, s, rec.Constant(spread/rec.unitLength()))
	}
	return rec.potentialOf(outline, line, func(square *graph.Expr, r float64) *graph.Expr {
		e := square.Plus(-1)
		size := e.Square().Plus(4 * spread * spread / (r * r)).Sqrt()
		return e.Add(size).Times(0.5).Plus(1).Log().Add(e.Sub(size).Times(0.5))
	})
}

func (rec *Recipe) unitLength() float64 { return rec.domain.Bounds().Side() / 2 }

// potentialOf sums over an outline, given the potential of a line, and that of a disc in the square of the distance over its radius r.
func (rec onGraph) potentialOf(outline []geometry.Arc, line func(a, s *graph.Expr) *graph.Expr, disc func(square *graph.Expr, r float64) *graph.Expr) *graph.Expr {
	unit, sum := rec.unitLength(), rec.Constant(0)
	for _, a := range outline {
		if r := a.Curve.Radius; r > 0 {
			round := disc(rec.SquaredDistance(a.Curve.Centre).Times(1/(r*r)), r).Plus(2 * math.Log(r/unit)).Smooth()
			sum = sum.Add(round.Times(-r * r / 4 * turn(a)))
			continue
		}
		edge, across, length := rec.edgePotential(a, line)
		sum = sum.Add(edge.Sub(across.Times(1.5 * length)).Times(-unit * unit / (4 * math.Pi)))
	}
	return sum
}

// turn is 1 if an arc of a circle has the disc to its left, and else −1.
func turn(a geometry.Arc) float64 {
	return math.Copysign(1, a.Normal(0).Dot(a.Curve.Centre.Sub(a.At(0))))
}

// edgePotential sums a line's potential over both ends of a straight arc. All lengths are in the unitLength.
func (rec onGraph) edgePotential(a geometry.Arc, line func(a, s *graph.Expr) *graph.Expr) (edge, across *graph.Expr, length float64) {
	unit, along := rec.unitLength(), a.Normal(0).Left().Scale(-1)
	from := func(x, direction geometry.Point) *graph.Expr { return rec.along(x, direction.Scale(1/unit)) }
	across, edge = from(a.At(0), a.Normal(0)), rec.Constant(0)
	for _, end := range [...]float64{0, 1} {
		outwards := along.Scale(2*end - 1)
		x := rec.prolonged(a.At(end), outwards)
		edge, length = edge.Add(line(across, from(x, outwards.Scale(-1)))), length+x.Dot(outwards)/unit
	}
	return edge, across, length
}

// youngPotential is an arc's share of κ times the response to a source to its left, soon after that has set in: the potential less what
// diffusion makes of it.
func (rec onGraph) youngPotential(a geometry.Arc, spread *graph.Expr) *graph.Expr {
	if r := a.Curve.Radius; r > 0 {
		depth := rec.SquaredDistance(a.Curve.Centre).Times(-0.5 / r).Plus(r / 2)
		return sourceProfile(depth.Div(spread)).Plus(1).Mul(spread.Square()).Times(turn(a) / 8)
	}
	unit := rec.unitLength()
	edge, _, _ := rec.edgePotential(a, func(a, s *graph.Expr) *graph.Expr {
		return linePotential(a, s).Sub(diffusedPotential(a, s, spread.Times(1/unit)))
	})
	return edge.Times(-unit * unit / (4 * math.Pi))
}

// prolonged moves a border's end on a wall far out of the domain, if there is room: the state has no corner term of that end's.
func (rec *Recipe) prolonged(end, outwards geometry.Point) geometry.Point {
	const steps = 64
	step := outwards.Scale(rec.domain.Bounds().Side() / steps)
	for k := 1.0; k <= steps; k++ {
		if rec.inside(end) || rec.domain.Distance(end.Add(step.Scale(k))) > -step.Norm()*min(k, 4)/4 {
			return end
		}
	}
	return end.Add(step.Scale(steps / 2))
}
