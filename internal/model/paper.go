package model

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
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

// Full is the standard PINN: state, control and adjoint are three free outputs, in each material.
func (d Data) Full() graph.Solution {
	out := d.Network(d.PlainInputs(), 3*len(d.Problem.Materials))
	field := func(k int) *graph.Expr { return d.ByMaterial(func(m int) *graph.Expr { return out[3*m+k] }) }
	s, u := d.WithSources(graph.Solution{State: field(0), Control: field(1), Adjoint: field(2)}, d.Gamma(), nil), formula.Variable(problem.Control)
	if zones := d.ZoneControls(d.Constant(1)); zones != nil {
		return d.zoned(s, zones)
	}
	s.Control = d.At(s, d.Problem.Everywhere(formula.Call(formula.Cond, d.Problem.Acts(), u, formula.Number(0)), func(int) *formula.Expr { return u }))
	return s
}

// Reduced is the paper's figure 2.2: the distance function imposes the fixed walls'
// values, and the γ⁻¹p layer the gradient equation.
func (d Data) Reduced(pool *parallel.Pool) graph.Solution {
	out, distance := d.Network(d.PlainInputs(), 2*len(d.Problem.Materials)), d.Distance(pool)
	field := func(k int) *graph.Expr {
		return distance.Mul(d.ByMaterial(func(m int) *graph.Expr { return out[2*m+k] }))
	}
	s := graph.Solution{State: d.Extension(pool).Add(field(0)), Adjoint: field(1)}
	return d.Controlled(d.WithSources(s, d.Gamma(), nil), d.ZoneControls(d.Constant(1)))
}
