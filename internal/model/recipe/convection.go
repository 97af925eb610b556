package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// The state is carried along b and the adjoint against it. Each has a layer of width κ/|b·n| where it leaves the domain.
var directions = [...]float64{1, -1}

// convects reports whether such layers may be thinner than the others.
func (rec *Recipe) convects() bool {
	return slices.ContainsFunc(rec.cases, func(c sampledCase) bool {
		a := c.Typical()
		return a.Velocity.Norm()*c.LayerWidth() > 2*a.Diffusion
	})
}

// outflowLayers are ∏ (1 − exp(−μᵢdᵢ)) over the walls, for each direction.
func (rec onGraph) outflowLayers() (functions []*graph.Expr) {
	for _, direction := range directions {
		product := rec.Constant(1)
		for _, w := range rec.domain.Walls() {
			d, rate := rec.decay(w, direction)
			factor := d.Mul(rate).Neg().Exp().Neg().Plus(1)
			product = product.Mul(factor)
		}
		functions = append(functions, product)
	}
	return functions
}

// outflowInputs let the network correct the layers' profiles.
func (rec onGraph) outflowInputs() (inputs []*graph.Expr) {
	for _, direction := range directions {
		sum := rec.Constant(0)
		for _, w := range rec.domain.Walls() {
			d, rate := rec.decay(w, direction)
			sum = sum.Add(d.Mul(rate).Times(-0.5).Exp())
		}
		inputs = append(inputs, sum.Plus(-1))
	}
	return inputs
}

// decay returns the distance d from a wall, and the rate μ at which exp(−μd) solves −κv″ + (b·n)v′ + κμ₀²v = 0.
// That is about |b·n|/κ where the flow leaves, μ₀ = 3/w where it runs along the wall, and less where it enters.
func (rec onGraph) decay(w geometry.Wall, direction float64) (distance, rate *graph.Expr) {
	coefficient := func(e *formula.Expr) *graph.Expr {
		if middle := w.At(0.5); !rec.smooth(e) {
			e = e.Bind(map[string]float64{"x1": middle.X1, "x2": middle.X2})
		}
		return rec.Formula(e)
	}
	kappa, b := rec.problem.Coefficients()
	distance, outflow := rec.WallDistance(w), rec.Constant(0)
	for axis, x := range rec.Axes() {
		outflow = outflow.Sub(coefficient(b[axis]).Mul(graph.Grad(distance, x)))
	}
	half := outflow.Div(coefficient(kappa)).Times(direction / 2)
	if w.Radius == 0 && !rec.bounds(w) {
		distance = rec.segmentDistance(w)
	}
	return distance, half.Square().Add(rec.width.Inverse().Times(3).Square()).Sqrt().Add(half)
}

// segmentDistance vanishes on a straight wall, but not on the rest of its line.
func (rec onGraph) segmentDistance(w geometry.Wall) *graph.Expr {
	d, length := rec.WallDistance(w), w.Length()
	inside := rec.SquaredDistance(w.At(0.5)).Neg().Plus(length * length / 4).Times(1 / length)
	beyond := inside.Square().Add(d.Square().Square().Times(1 / (length * length))).Plus(math.Pow(1e-15*length, 2)).Sqrt().Sub(inside).Times(0.5)
	return d.Square().Add(beyond.Square()).Sqrt()
}
