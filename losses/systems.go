package losses

import (
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

// A Term is the loss ½ ∫ r² of one residual r.
type Term struct {
	Name     string
	OfState  bool // whether r is a part of the state equation, with its conditions
	Residual *graph.Expr
	// Source, if set, takes the mean of a scaled residual to that of the source in the cells with the same effect.
	Source *graph.Expr
}

// A System is the terms taken over the domain, over the walls of each condition, and over the seams between materials.
type System struct {
	Interior              []Term
	Walls                 [][]Term
	FluxJumps, ValueJumps []Term
	Sensors               []Term
	Initial, Final        []Term // over the domain, at the ends of time
	// Moments are the weights with which the first terms are tested too: see Tests. With none, that of the first is 1.
	Moments []float64
	Zones   []Term // whose residuals are means over each zone
}

// Full is the paper's five terms (2.1), with those of the reduced system on other walls and on seams.
func Full(d model.Data, s graph.Solution) System {
	p, all := d.Problem, Reduced(d, s)
	if !p.WallControl() && p.Zones == nil {
		all.Interior = slices.Insert(all.Interior, 1, Term{Name: "gradient", Residual: gradientEquation(d, s, d.Lagrangian, p.ControlLaw())})
	}
	if p.Evolves() {
		all.Initial, all.Final = initialTerm(d, s), finalTerm(d, s)
	}
	for k, c := range p.Conditions {
		if c.Fixed() {
			all.Walls[k] = wallValues(d, s, c)
		} else if c.Controlled() && p.Zones == nil {
			all.Walls[k] = append(all.Walls[k], Term{Name: "gradient" + on(p, c), Residual: gradientEquation(d, s, p.WallLagrangian(k), p.WallLaw(k))})
		}
	}
	return all
}

// Reduced is the terms that remain when the model meets the fixed walls' values and the gradient equation. The paper's problem has two.
func Reduced(d model.Data, s graph.Solution) System {
	p := d.Problem
	if p.Zones != nil {
		s.Control = s.Auxiliary[model.Relaxed]
	}
	all := System{Walls: make([][]Term, len(p.Conditions)), Interior: []Term{
		{Name: "state", OfState: true, Residual: stateEquation(d, s)},
		{Name: "adjoint", Residual: adjointEquation(d, s)},
	}}
	for k, c := range p.Conditions {
		if wall := p.WallLagrangian(k); !c.Fixed() {
			all.Walls[k] = []Term{
				{Name: "state flux" + on(p, c), OfState: true, Residual: stateFlux(d, s, wall)},
				{Name: "adjoint flux" + on(p, c), Residual: adjointFlux(d, s, wall)},
			}
		} else if !d.MeetsValues() {
			all.Walls[k] = wallValues(d, s, c)
		}
	}
	if p.Zones != nil {
		all.Zones = []Term{{Name: "gradient in zones", Residual: zoneGradient(d, s)}}
	}
	if p.Zones != nil && p.Kinked() && !d.ProjectsZones() {
		all.Zones = append(all.Zones, Term{Name: "limits of zones", Residual: complementarity(d, s)})
	}
	if p.Evolves() && !d.MeetsStart() {
		all.Initial = initialTerm(d, s)
	}
	if p.TracksEnd() {
		all.Final = finalTerm(d, s)
	}
	if p.Sensors != nil {
		all.Sensors = []Term{{Name: "sensors", Residual: sensorEquation(d, s)}}
	}
	if p.Seams != nil {
		all.FluxJumps = []Term{
			{Name: "state flux jump", OfState: true, Residual: jump(d, outflow(d, s, problem.Adjoint))},
			{Name: "adjoint flux jump", Residual: jump(d, outflow(d, s, problem.State))},
		}
		all.ValueJumps = []Term{
			{Name: "state jump", OfState: true, Residual: jump(d, s.State)},
			{Name: "adjoint jump", Residual: jump(d, s.Adjoint)},
		}
	}
	return all
}

func initialTerm(d model.Data, s graph.Solution) []Term {
	return []Term{{Name: "initial state", OfState: true, Residual: initialCondition(d, s)}}
}

func finalTerm(d model.Data, s graph.Solution) []Term {
	return []Term{{Name: "final adjoint", Residual: finalCondition(d, s)}}
}

func wallValues(d model.Data, s graph.Solution, c problem.Condition) []Term {
	p := d.Problem
	return []Term{
		{Name: "state boundary" + on(p, c), OfState: true, Residual: s.State.Sub(d.Formula(p.OnWalls(c.Value.Formula)))},
		{Name: "adjoint boundary" + on(p, c), Residual: s.Adjoint},
	}
}

func on(p *problem.Problem, c problem.Condition) string {
	if len(p.Conditions) == 1 {
		return ""
	}
	return " on " + c.Name
}

// Balanced is the reduced system in y and q = p/√γ:
//
//	r₁ = √γ (−∇·(κ∇y) + b·∇y + c − u − f),  r₂ = √γ (−∇·(κ∇q + bq) + c_y q) + w (y − y_d),
//
// and likewise on walls and seams. Both have the unit of y, so they need no weights.
func Balanced(d model.Data, s graph.Solution) System {
	all := Reduced(d, s)
	for _, terms := range append([][]Term{all.Interior, all.FluxJumps, all.ValueJumps, all.Initial}, all.Walls...) {
		for k, t := range terms {
			if t.OfState {
				terms[k].Residual = d.Gamma().Sqrt().Mul(t.Residual)
			}
		}
	}
	return all
}

// Weighted returns each residual times the root of its point's quadrature
// weight, so that a term is half the sum of their squares.
func Weighted(terms []Term) []*graph.Expr {
	residuals := make([]*graph.Expr, len(terms))
	for k, t := range terms {
		residuals[k] = t.Residual.Graph().Weight().Sqrt().Mul(t.Residual)
	}
	return residuals
}
