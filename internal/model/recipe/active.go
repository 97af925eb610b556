package recipe

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// mostShapedSensors is the number beyond which a model has no free boundary shapes, as they would make its graph too large.
const mostShapedSensors = 256

// kinks are the values of p/γ at which the control law has one, in ascending order, but for those of bounds that are not smooth.
func (rec *Recipe) kinks() (kinks []*formula.Expr) {
	p := rec.problem
	if p.Zones != nil || len(p.Sensors) > mostShapedSensors {
		return nil
	}
	lower, upper := p.Lower.Formula, p.Upper.Formula
	negative, positive := lower == nil || p.Enclose(lower).Low < 0, upper == nil || p.Enclose(upper).High > 0
	// The threshold lies between p/γ and any control but 0.
	add := func(u *formula.Expr, above bool) {
		threshold := formula.Call(formula.Div, p.Sparsity.Formula, formula.Variable("gamma"))
		if !above {
			threshold = threshold.Times(-1)
		}
		if u != nil && len(u.Interfaces()) == 0 && (!p.Evolves() || !u.Jumps()) {
			kinks = append(kinks, formula.Call(formula.Add, u, threshold))
		}
	}
	add(lower, !negative)
	if p.Sparse() && negative && positive {
		add(formula.Number(0), false)
		add(formula.Number(0), true)
	}
	add(upper, positive)
	return kinks
}

// freeBoundaryOutputs is the number of outputs that freeBoundaries takes: one for each bound, and on walls one for their slope.
func (rec *Recipe) freeBoundaryOutputs() int {
	n := len(rec.kinks())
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
	switch {
	case len(outputs) == 0:
	case rec.problem.WallControl():
		p, size = p.Times(rec.wallGain()), size.Times(math.Abs(rec.wallGain()))
		kink = fluxKink(rec.depth().Mul(outputs[len(outputs)-1].Exp()))
	case rec.problem.Sparse(): // the kinks are many and near each other, so each shape keeps to its own
		size = size.Times(0.25)
		kink = func(t *graph.Expr) *graph.Expr {
			return t.Square().Mul(t.Abs()).Mul(t.Square().Neg().Plus(1)).Times(0.12)
		}
	}
	var bounds []*graph.Expr
	for _, f := range rec.kinks() {
		bound := rec.Formula(f).Div(size)
		at := func(u *graph.Expr) *graph.Expr { return kink(u.Sub(bound).Tanh()) }
		bounds, shapes = append(bounds, bound), append(shapes, at(p.Div(rec.Gamma().Mul(size))).Sub(at(rec.Constant(0))))
	}
	for k := 1; k < len(shapes); k += 2 {
		// As the control nears bang-bang two shapes become alike, and it is their difference that the state needs.
		gain := bounds[k].Sub(bounds[k-1]).Square().Plus(1e-12).Inverse().Plus(1).Sqrt()
		shapes[k] = shapes[k].Sub(shapes[k-1]).Mul(gain)
	}
	if shapes == nil {
		return nil
	}
	off := rec.offSensors()
	for k := range shapes {
		shapes[k] = shapes[k].Mul(off)
	}
	return shapes
}

// offSensors vanishes as r² at each sensor, where |∇p|² grows as 1/r², and would enter a shape's Laplacian.
func (rec onGraph) offSensors() *graph.Expr {
	sum := rec.Constant(0)
	for _, s := range rec.problem.Sensors {
		reach := model.SensorSpacing(rec.cases[0].Instance) * 0.3
		sum = sum.Add(rec.SquaredDistance(s.At).Times(1 / (reach * reach)).Plus(1e-12).Inverse())
	}
	return sum.Plus(1).Inverse()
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
			walls = append(walls, w)
			product = product.Mul(rec.ArcDistance(geometry.Arc{Curve: w, To: 1}).Div(rec.width).Tanh())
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
