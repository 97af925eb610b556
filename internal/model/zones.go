package model

import (
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// The names of a solution's auxiliary fields.
const (
	Relaxed    = "relaxed"    // a zone's control as it enters the equations, which may miss the bounds by the model's error
	Multiplier = "multiplier" // of a zone's bounds and of β|u|
	Strength   = "strength"   // of the adjoint's source, at a sensor
)

// A ZoneControl is a zone's unknowns.
type ZoneControl struct{ Relaxed, Multiplier *graph.Expr }

// ZoneCurvature is about the second derivative of the cost by a zone's control, over the zone's size.
func (d Data) ZoneCurvature() *graph.Expr {
	return d.Gamma().Plus(d.Problem.Equivalent.Curvature / d.Problem.Equivalent.Gamma())
}

// ZoneControls are outputs of the case network, times the size that is expected of a control.
func (d Data) ZoneControls(size *graph.Expr) (zones []ZoneControl) {
	n, each := len(d.Problem.Zones), 1
	if n == 0 {
		return nil
	} else if d.Problem.Kinked() {
		each = 2
	}
	outputs := d.CaseNetwork(d.PlainInputs()[problem.Dimensions:], each*n)
	for i := range n {
		zones = append(zones, ZoneControl{outputs[i].Mul(size), d.Constant(0)})
		if each == 2 {
			zones[i].Multiplier = outputs[n+i].Mul(size.Mul(d.ZoneCurvature()))
		}
	}
	return zones
}

// ByZone is a function that has a value for each zone, and is 0 elsewhere.
func (d Data) ByZone(value func(zone int) *graph.Expr) *graph.Expr {
	number, sum := d.Formula(d.Problem.ZoneNumber()), d.Constant(0)
	for i := range d.Problem.Zones {
		sum = sum.Add(d.Constant(1).In(number, i+1).Mul(value(i)))
	}
	return sum
}

// zoned gives a solution the zones' controls. They are projected, so they are admissible and reach their limits exactly.
func (d Data) zoned(s graph.Solution, zones []ZoneControl) graph.Solution {
	s.Control = d.ByZone(func(i int) *graph.Expr {
		z, curvature := d.Problem.Zones[i], d.ZoneCurvature()
		law := d.Problem.Proximal(formula.Variable(problem.Control), formula.Variable(problem.Adjoint), z.Lower, z.Upper)
		return d.At(graph.Solution{Control: zones[i].Relaxed.Add(zones[i].Multiplier.Div(curvature)), Adjoint: curvature}, law)
	})
	return s.With(Relaxed, d.ByZone(func(i int) *graph.Expr { return zones[i].Relaxed })).With(Multiplier, d.ByZone(func(i int) *graph.Expr { return zones[i].Multiplier }))
}
