// Package losses declares the optimality systems: their residuals, each
// derived from the problem's Lagrangian as a graph, and the loss terms made of them.
//
// The problem is to minimise ½ ∫ w (y − y_d)² + γ/2 ‖u‖² subject to
// −∇·(κ∇y) + b·∇y + c(x, y) = u + f in Ω, y = g or κ ∂y/∂n = flux(x, y, u) on ∂Ω, and u_a ≤ u ≤ u_b.
// Over time the state equation gains ρ ∂y/∂t, and the adjoint equation −ρ ∂p/∂t.
// The paper has w = κ = 1, b = c = f = 0 and y = 0 on all walls.
package losses

import (
	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// stateEquation is ∂L/∂p = −∇·(κ∇y) + b·∇y + c − u − f. The paper's is −Δy − u.
func stateEquation(d model.Data, s graph.Solution) *graph.Expr {
	if d.Problem.WallControl() {
		s.Control = d.Constant(0)
	}
	return eulerLagrange(d, s, problem.Adjoint)
}

// adjointEquation is ∂L/∂y = −∇·(κ∇p + bp) + c_y p + w (y − y_d). The paper's is −Δp + y − y_d.
func adjointEquation(d model.Data, s graph.Solution) *graph.Expr {
	return eulerLagrange(d, s, problem.State)
}

// gradientEquation is ∂L/∂u = γu − p, projected: γ (u − clip(p/γ, u_a, u_b)).
func gradientEquation(d model.Data, s graph.Solution, l problem.Lagrangian, law *formula.Expr) *graph.Expr {
	curvature := l.Variation(problem.Control).Value.Derivative(problem.Control)
	return d.At(s, curvature).Mul(s.Control.Sub(d.At(s, law)))
}

// zoneGradient is ∂L/∂u with the multiplier of the bounds and of β|u|. Its mean over each zone vanishes.
func zoneGradient(d model.Data, s graph.Solution) *graph.Expr {
	gradient := func(l problem.Lagrangian) *formula.Expr { return l.Variation(problem.Control).Value }
	return d.At(s, d.Problem.Everywhere(gradient(d.Lagrangian), func(k int) *formula.Expr { return gradient(d.Problem.WallLagrangian(k)) })).Add(s.Auxiliary[model.Multiplier])
}

// complementarity vanishes just where a zone's multiplier m lies in the subdifferential of β|u| and the bounds. That is
// max(u − u_b, min(u − u_a, max(−m − β, min(u, β − m)))) = 0, with Fischer and Burmeister's function for min: it has the
// same sign and a smooth square, whereas Gauss–Newton steps stall at a kink. Curvature converts between the units of u and m.
func complementarity(d model.Data, s graph.Solution) *graph.Expr {
	p := d.Problem
	lesser := func(a, b *graph.Expr) *graph.Expr { return a.Add(b).Sub(a.Square().Add(b.Square()).Plus(1e-36).Sqrt()) }
	greater := func(a, b *graph.Expr) *graph.Expr { return lesser(a.Neg(), b.Neg()).Neg() }
	above := func(bound func(problem.Zone) *formula.Expr) *graph.Expr {
		return s.Control.Sub(d.ByZone(func(i int) *graph.Expr { return d.Formula(bound(p.Zones[i])) }))
	}
	r := s.Auxiliary[model.Multiplier].Neg().Div(d.ZoneCurvature())
	if beta := d.Formula(p.Sparsity.Formula).Div(d.ZoneCurvature()); p.Sparse() {
		r = greater(r.Sub(beta), lesser(s.Control, r.Add(beta)))
	}
	if p.Lower.Formula != nil {
		r = lesser(above(func(z problem.Zone) *formula.Expr { return z.Lower }), r)
	}
	if p.Upper.Formula != nil {
		r = greater(above(func(z problem.Zone) *formula.Expr { return z.Upper }), r)
	}
	return r.Mul(d.ZoneCurvature())
}

// sensorEquation is the adjoint equation's point source at a sensor: c + (y − yᵢ)/σᵢ², where p = c G + a smoother part.
func sensorEquation(d model.Data, s graph.Solution) *graph.Expr {
	return s.Auxiliary[model.Strength].Add(d.At(s, problem.SensorTracking().Derivative(problem.State)))
}

// stateFlux is ∂L/∂p on a wall, κ ∂y/∂n − flux.
func stateFlux(d model.Data, s graph.Solution, wall problem.Lagrangian) *graph.Expr {
	return naturalCondition(d, s, wall, problem.Adjoint)
}

// adjointFlux is ∂L/∂y on a wall, (κ∇p + bp)·n − flux_y p + y − target.
func adjointFlux(d model.Data, s graph.Solution, wall problem.Lagrangian) *graph.Expr {
	return naturalCondition(d, s, wall, problem.State)
}

// eulerLagrange is f₀ − ∇·f₁ − ∂f₂/∂t, where ∫ f₀v + f₁·∇v + f₂ ∂v/∂t is the Lagrangian's variation by a field.
func eulerLagrange(d model.Data, s graph.Solution, field string) *graph.Expr {
	residual := graph.Divergence(flux(d, s, field)).Neg()
	for _, term := range d.Lagrangian.Variation(field).Value.Terms() {
		residual = residual.Add(d.At(s, term))
	}
	if d.Problem.Evolves() {
		residual = residual.Sub(graph.Grad(d.At(s, d.Lagrangian.Variation(field).Store), d.Time()))
	}
	return residual
}

// initialCondition is ∂L/∂p at t = 0, ρ (y − y₀).
func initialCondition(d model.Data, s graph.Solution) *graph.Expr {
	return d.At(s, d.Lagrangian.Initial.Derivative(problem.Adjoint))
}

// finalCondition is ∂L/∂y at t = T, ρp + w_T (y − y_T).
func finalCondition(d model.Data, s graph.Solution) *graph.Expr {
	return d.At(s, d.Lagrangian.Variation(problem.State).Store).Add(d.At(s, d.Lagrangian.Final.Derivative(problem.State)))
}

// naturalCondition is f₁·n, and the variation of the wall's own terms.
func naturalCondition(d model.Data, s graph.Solution, wall problem.Lagrangian, field string) *graph.Expr {
	return outflow(d, s, field).Add(d.At(s, wall.Variation(field).Value))
}

// outflow is f₁·n.
func outflow(d model.Data, s graph.Solution, field string) *graph.Expr {
	sum := d.Constant(0)
	for axis, component := range flux(d, s, field) {
		sum = sum.Add(component.Mul(d.Normal(axis)))
	}
	return sum
}

// flux is f₁.
func flux(d model.Data, s graph.Solution, field string) (components []*graph.Expr) {
	for _, component := range d.Lagrangian.Variation(field).Flux {
		components = append(components, d.At(s, component))
	}
	return components
}

// jump is [e], on a seam.
func jump(d model.Data, e *graph.Expr) *graph.Expr {
	left, right := d.Sides(e)
	return left.Sub(right)
}

// RelaxedFlux vanishes just where the balanced state flux of a controlled wall does. Its control is clip(c p/γ + (1 − c) φ), where φ is
// the one that the state's flux implies. For a small share c, a step in p then moves the edge of the active set much less.
func RelaxedFlux(d model.Data, s graph.Solution, condition int, share *graph.Expr) *graph.Expr {
	wall := d.Problem.WallLagrangian(condition)
	s.Control = d.Constant(0)
	gain := d.At(s, d.Problem.Conditions[condition].Flux.Formula.Derivative(problem.Control))
	implied := stateFlux(d, s, wall).Mul(d.Gamma()).Div(gain.Square().Plus(1e-200)) // as an adjoint
	law := d.Problem.RelaxedWallLaw(condition, formula.Variable(problem.Control))   // which stands for the share
	s.Control = d.At(graph.Solution{State: s.State, Control: share, Adjoint: implied.Add(share.Mul(s.Adjoint.Sub(implied)))}, law)
	return d.Gamma().Sqrt().Mul(stateFlux(d, s, wall))
}
