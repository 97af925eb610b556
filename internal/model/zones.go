package model

import (
	"math"
	"slices"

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
// Shortly before the end, the control has no time left to change the misfit.
func (d Data) ZoneCurvature() *graph.Expr {
	p := d.Problem
	e := p.Equivalent
	if !p.Evolves() || p.TracksEnd() {
		return d.Gamma().Plus(e.Curvature / e.Gamma())
	}
	felt := d.Rise(d.End(), d.Formula(p.MeanOperator().Capacity()).Times(2*math.Sqrt(e.Curvature)))
	return d.Gamma().Add(felt.Square().Times(3 * e.Curvature / e.Gamma()))
}

// MostCoupledZones is the number up to which a family's model knows how each zone's limit moves the others.
const MostCoupledZones = 8

// ProjectsZones reports whether the zones' controls meet their limits by the model's form, and need no term of the loss for that.
func (d Data) ProjectsZones() bool {
	return d.Problem.Family() && !d.Problem.Evolves()
}

// CouplesZones reports whether they do so as the solution of a quadratic programme.
func (d Data) CouplesZones() bool {
	n := len(d.Problem.Zones)
	return 0 < n && n <= MostCoupledZones && d.ProjectsZones() && d.Problem.Kinked()
}

// ZoneUnknowns is the number of outputs that ZoneControls takes.
func (d Data) ZoneUnknowns() int {
	switch p, n := d.Problem, len(d.Problem.Zones); {
	case !p.Kinked() || d.ProjectsZones() && n > MostCoupledZones:
		return n
	case !d.ProjectsZones():
		return 2 * n * (1 + len(d.boundSteps()))
	default:
		return n + 1 + n*(n+1)/2
	}
}

// ZoneControls are made of the case network's outputs, times the size that is expected of a control.
func (d Data) ZoneControls(size *graph.Expr, outputs []*graph.Expr) (zones []ZoneControl) {
	switch p := d.Problem; {
	case p.Zones == nil:
	case !p.Kinked():
		for _, v := range outputs {
			zones = append(zones, ZoneControl{v.Mul(size), d.Constant(0)})
		}
	case !d.ProjectsZones():
		outputs = slices.Clone(outputs)
		for k, step := range d.boundSteps() {
			for i := range 2 * len(p.Zones) {
				outputs[i] = outputs[i].Add(step.Mul(outputs[2*len(p.Zones)*(k+1)+i]))
			}
		}
		for pair := range slices.Chunk(outputs[:2*len(p.Zones)], 2) {
			zones = append(zones, ZoneControl{pair[0].Mul(size), pair[1].Mul(size.Mul(d.ZoneCurvature()))})
		}
	case len(outputs) == len(p.Zones):
		for i, v := range outputs {
			zones = append(zones, d.projected(i, v.Mul(size), d.ZoneCurvature()))
		}
	default:
		return d.programme(outputs, size)
	}
	return zones
}

// boundSteps are the parts of the bounds that jump in time, mapped to [0, 1]. A schedule may jump with them.
func (d Data) boundSteps() (steps []*graph.Expr) {
	p := d.Problem
	if !p.Evolves() {
		return nil
	}
	for _, part := range problem.TimeParts(p.Lower.Formula, p.Upper.Formula) {
		if r := p.Range(part); d.Jumps(part) != nil {
			steps = append(steps, d.Formula(part).Plus(-r.Low).Times(1/(r.High-r.Low)))
		}
	}
	return steps
}

// projected is the admissible control that a zone's law makes of v, with its multiplier.
func (d Data) projected(zone int, v, curvature *graph.Expr) ZoneControl {
	z := d.Problem.Zones[zone]
	law := d.Problem.Proximal(formula.Variable(problem.Control), formula.Variable(problem.Adjoint), z.Lower, z.Upper) // the names are mere places
	u := d.At(graph.Solution{Control: v, Adjoint: curvature}, law)
	return ZoneControl{u, curvature.Mul(v.Sub(u))}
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
		return d.projected(i, zones[i].Relaxed.Add(zones[i].Multiplier.Div(d.ZoneCurvature())), d.ZoneCurvature()).Relaxed
	})
	return s.With(Relaxed, d.ByZone(func(i int) *graph.Expr { return zones[i].Relaxed })).With(Multiplier, d.ByZone(func(i int) *graph.Expr { return zones[i].Multiplier }))
}
