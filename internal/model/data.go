// Package model declares a problem on a graph: its data, its Lagrangian's parts, the boundary
// functions, and the paper's two forms of a solution. Its folder holds the default solver's form too.
package model

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// Data declares a problem's data as nodes. Whatever is fixed is a constant; γ
// and the parameters of a family are values of each point.
type Data struct {
	*graph.Graph
	Problem    *problem.Problem
	Lagrangian problem.Lagrangian
}

// For starts a graph for the problem. Time, if it has any, is the last parameter.
func For(p *problem.Problem) Data {
	p = p.Snapshots()
	d := Data{graph.New(), p, p.Lagrangian()}
	if p.Evolves() {
		d.SetTime(len(p.Params) - 1)
	}
	return d
}

// Gamma is the control cost γ.
func (d Data) Gamma() *graph.Expr {
	if r := d.Problem.Gamma; r.Fixed() {
		return d.Constant(r.Low)
	}
	return d.Graph.Gamma()
}

// Stiffening is the factor by which zones raise γ in the rules of thumb.
func (d Data) Stiffening() *graph.Expr { return d.Formula(d.Problem.Equivalent.Stiffening()) }

// Param is the k-th parameter.
func (d Data) Param(k int) *graph.Expr {
	if r := d.Problem.Params[k]; r.Fixed() {
		return d.Constant(r.Low)
	}
	return d.Graph.Param(k)
}

// Formula is a formula in the coordinates, γ and the parameters.
func (d Data) Formula(f *formula.Expr) *graph.Expr { return d.At(graph.Solution{}, f) }

// Controlled adds the γ⁻¹p layer, which solves the gradient equation where the control acts: u = clip(p/γ, u_a, u_b).
// Zones have controls of their own instead.
func (d Data) Controlled(s graph.Solution, zones []ZoneControl) graph.Solution {
	if zones != nil {
		return d.zoned(s, zones)
	}
	s.Control = d.At(s, d.Problem.Everywhere(d.Problem.ControlLaw(), d.Problem.WallLaw))
	return s
}

// At is a part of the Lagrangian, at a solution.
func (d Data) At(s graph.Solution, f *formula.Expr) *graph.Expr {
	return d.Translate(f, func(name string) *graph.Expr { return d.named(s, name) })
}

func (d Data) named(s graph.Solution, name string) *graph.Expr {
	coordinates := d.Axes()
	for field, e := range map[string]*graph.Expr{problem.State: s.State, problem.Control: s.Control, problem.Adjoint: s.Adjoint} {
		for axis, x := range coordinates {
			if name == problem.Slope(field, axis) {
				return graph.Grad(e, x)
			}
		}
		if name == problem.Rate(field) {
			return graph.Grad(e, d.Time())
		} else if name == field {
			return e
		}
	}
	switch datum, isDatum := d.Lagrangian.Symbols[name]; {
	case datum.Samples != nil:
		return d.Samples(datum.Samples)
	case isDatum && datum == d.Problem.Diffusion:
		return d.Diffusion()
	case isDatum:
		return d.Formula(datum.Formula)
	case name == "gamma":
		return d.Gamma()
	case name == problem.Reading: // see AtSensor
		return d.Graph.Param(len(d.Problem.Params))
	case name == problem.Weight:
		return d.Graph.Param(len(d.Problem.Params) + 1)
	}
	if k := slices.IndexFunc(d.Problem.Params, func(p problem.Param) bool { return p.Name == name }); k >= 0 {
		return d.Param(k)
	}
	return coordinates[slices.Index([]string{"x1", "x2"}, name)]
}
