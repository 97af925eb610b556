package model

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
)

// PlainInputs are the coordinates and, in a family, log γ and the parameters, each mapped to [−1, 1].
func (d Data) PlainInputs() []*graph.Expr {
	x1, x2 := d.Coordinates()
	inputs := []*graph.Expr{x1, x2}
	centred := func(v *graph.Expr, low, high float64) *graph.Expr {
		return v.Plus(-(low + high) / 2).Times(2 / (high - low))
	}
	if r := d.Problem.Gamma; !r.Fixed() {
		inputs = append(inputs, centred(d.Gamma().Log(), math.Log(r.Low), math.Log(r.High)))
	}
	for k, param := range d.Problem.Params {
		if !param.Fixed() {
			inputs = append(inputs, centred(d.Param(k), param.Low, param.High))
		}
	}
	return inputs
}

// Full is the standard PINN: state, control and adjoint are three free outputs.
func (d Data) Full() graph.Solution {
	out := d.Network(d.PlainInputs(), 3)
	return graph.Solution{State: out[0], Control: out[1], Adjoint: out[2]}
}

// Reduced is the paper's figure 2.2: the distance function imposes the boundary
// conditions, and the γ⁻¹p layer the gradient equation.
func (d Data) Reduced(pool *parallel.Pool) graph.Solution {
	out, distance := d.Network(d.PlainInputs(), 2), d.Distance(pool)
	y, p := d.Extension(pool).Add(distance.Mul(out[0])), distance.Mul(out[1])
	return graph.Solution{State: y, Control: d.Control(p), Adjoint: p}
}
