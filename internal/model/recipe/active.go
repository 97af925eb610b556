package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// smoothBounds are those that have free boundary shapes.
func (rec *Recipe) smoothBounds() []*formula.Expr {
	return slices.DeleteFunc([]*formula.Expr{rec.problem.Lower.Formula, rec.problem.Upper.Formula}, func(f *formula.Expr) bool {
		return f == nil || len(f.Interfaces()) > 0
	})
}

// freeBoundaryOutputs is the number of outputs that freeBoundaries takes: one for each bound, and on walls one for their slope.
func (rec *Recipe) freeBoundaryOutputs() int {
	n := len(rec.smoothBounds())
	if n > 0 && rec.problem.WallControl() {
		n++
	}
	return n
}

// freeBoundaries returns the shapes that the state takes where the control reaches a bound. In the cells Δy has a
// kink there, as the Laplacian of |p/γ − bound|³ has. They are made of the model's own p, so they move with the
// active set, and they vanish on the fixed walls with it. size is that of p/γ.
func (rec onGraph) freeBoundaries(p, size *graph.Expr, outputs []*graph.Expr) (shapes []*graph.Expr) {
	kink := func(t *graph.Expr) *graph.Expr { return t.Square().Mul(t.Abs()) }
	if rec.problem.WallControl() && len(outputs) > 0 {
		p, size = p.Times(rec.wallGain()), size.Times(math.Abs(rec.wallGain()))
		kink = fluxKink(rec.depth().Mul(outputs[len(outputs)-1].Exp()))
	}
	var bounds []*graph.Expr
	for _, f := range rec.smoothBounds() {
		bound := rec.Formula(f).Div(size)
		at := func(u *graph.Expr) *graph.Expr { return kink(u.Sub(bound).Tanh()) }
		bounds, shapes = append(bounds, bound), append(shapes, at(p.Div(rec.Gamma().Mul(size))).Sub(at(rec.Constant(0))))
	}
	if len(shapes) == 2 {
		// As the control nears bang-bang the two shapes become alike, and it is their difference that the state needs.
		gain := bounds[1].Sub(bounds[0]).Square().Plus(1e-12).Inverse().Plus(1).Sqrt()
		shapes[1] = shapes[1].Sub(shapes[0]).Mul(gain)
	}
	return shapes
}

// fluxKink is Re z² log z for z = t + i depth, whose flux through the wall has a kink at t = 0.
// It is harmonic once training has given depth the slope of t. It is kept small, as it bends every step that moves p.
func fluxKink(depth *graph.Expr) func(t *graph.Expr) *graph.Expr {
	return func(t *graph.Expr) *graph.Expr {
		logR := t.Square().Add(depth.Square()).Log().Times(0.5)
		return t.Square().Sub(depth.Square()).Mul(logR).Sub(t.Mul(depth).Mul(depth.Atan2(t).Plus(-math.Pi / 2)).Times(2)).Times(0.3)
	}
}

// wallGain is a typical factor of u in the fluxes.
func (rec *Recipe) wallGain() float64 {
	l := rec.cases[0].Lumped()
	return cmp.Or(l.Gain(l.Target)/l.Support, 1)
}

// depth rises from the controlled walls within a layer's width.
func (rec onGraph) depth() *graph.Expr {
	var walls []geometry.Wall
	product := rec.Constant(1)
	for _, a := range rec.problem.Arcs(problem.Condition.Controlled) {
		if w := a.Curve; !slices.Contains(walls, w) {
			distance := rec.WallDistance(w)
			if walls = append(walls, w); !rec.bounds(w) {
				distance = rec.segmentDistance(w)
			}
			product = product.Mul(distance.Div(rec.width).Tanh())
		}
	}
	return product.Plus(1e-9) // lest rounding put a point beyond the wall
}

// nearlyFixed is a factor of the adjoint that is as small as that on a controlled wall which conducts well, as with flux=1e3*(u-y).
func (rec onGraph) nearlyFixed() *graph.Expr {
	in, biot := rec.cases[0], math.Inf(1)
	for _, s := range in.Stretches {
		if in.Conditions[s.Condition].Controlled() {
			biot = min(biot, in.Biot(s, in.BaseState())*rec.middleWidth/rec.domain.Inradius())
		}
	}
	if biot < 3 || !in.WallControl() {
		return rec.Constant(1)
	}
	return rec.depth().Plus(1 / biot)
}
