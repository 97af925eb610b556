// Package losses declares the optimality systems: their residuals, each
// derived from the problem's Lagrangian as a graph, and the loss terms made of them.
//
// The problem is to minimise ½‖y − y_d‖² + γ/2 ‖u‖² subject to
// −∇·(κ∇y) + b·∇y + c(x, y) = u + f in Ω, y = g on ∂Ω and u_a ≤ u ≤ u_b.
// The paper has κ = 1 and b = c = f = g = 0.
package losses

import (
	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
)

// stateEquation is ∂L/∂p = −∇·(κ∇y) + b·∇y + c − u − f. The paper's is −Δy − u.
func stateEquation(d model.Data, s graph.Solution) *graph.Expr {
	return eulerLagrange(d, s, problem.Adjoint)
}

// adjointEquation is ∂L/∂y = −∇·(κ∇p + bp) + c_y p + y − y_d. The paper's is −Δp + y − y_d.
func adjointEquation(d model.Data, s graph.Solution) *graph.Expr {
	return eulerLagrange(d, s, problem.State)
}

// gradientEquation is ∂L/∂u = γu − p, projected: γ (u − clip(p/γ, u_a, u_b)).
func gradientEquation(d model.Data, s graph.Solution) *graph.Expr {
	curvature := d.Lagrangian.Variation(problem.Control).Value.Derivative(problem.Control)
	return d.At(s, curvature).Mul(s.Control.Sub(d.Control(s.Adjoint)))
}

// eulerLagrange is f₀ − ∇·f₁, where ∫ f₀v + f₁·∇v is the Lagrangian's variation by a field.
func eulerLagrange(d model.Data, s graph.Solution, field string) *graph.Expr {
	form := d.Lagrangian.Variation(field)
	var flux []*graph.Expr
	for _, component := range form.Flux {
		flux = append(flux, d.At(s, component))
	}
	residual := graph.Divergence(flux).Neg()
	for _, term := range form.Value.Terms() {
		residual = residual.Add(d.At(s, term))
	}
	return residual
}
