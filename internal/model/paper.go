package model

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// PlainInputs are the coordinates and, in a family, log γ and the parameters, and time, each mapped to [−1, 1].
func (d Data) PlainInputs() []*graph.Expr {
	x1, x2 := d.Coordinates()
	inputs := []*graph.Expr{x1, x2}
	if r := d.Problem.Gamma; !r.Fixed() {
		inputs = append(inputs, Centred(d.Gamma().Log(), problem.Range{Low: math.Log(r.Low), High: math.Log(r.High)}))
	}
	for k, param := range d.Problem.Params {
		if !param.Fixed() {
			inputs = append(inputs, Centred(d.Param(k), param.Range))
		}
	}
	return inputs
}

// Centred maps a range to [−1, 1].
func Centred(e *graph.Expr, r problem.Range) *graph.Expr {
	return e.Plus(-(r.Low + r.High) / 2).Times(2 / (r.High - r.Low))
}

// Full is the standard PINN: state, control and adjoint are three free outputs, in each material.
func (d Data) Full() graph.Solution {
	out := d.Network(d.PlainInputs(), 3*len(d.Problem.Materials))
	field := func(k int) *graph.Expr { return d.ByMaterial(func(m int) *graph.Expr { return out[3*m+k] }) }
	s, u := d.WithSources(graph.Solution{State: field(0), Control: field(1), Adjoint: field(2)}, d.Gamma(), nil), formula.Variable(problem.Control)
	if zones := d.plainZones(); zones != nil {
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
	base, tau := d.Extension(pool), d.Constant(d.Problem.Duration/2)
	if d.Problem.Evolves() {
		base = d.Started(base, tau)
	}
	rise, fall := d.Envelopes(tau)
	s := graph.Solution{State: base.Add(field(0).Mul(rise)), Adjoint: field(1).Mul(fall)}
	return d.Controlled(d.WithSources(s, d.Gamma(), nil), d.plainZones())
}

func (d Data) plainZones() []ZoneControl {
	return d.ZoneControls(d.Constant(1), d.CaseNetwork(d.PlainInputs()[problem.Dimensions:], d.ZoneUnknowns()))
}
