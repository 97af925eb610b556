// Package losses declares the optimality systems: their residuals, each
// written once as a graph, and the loss terms made of them.
//
// The problem is to minimise ½‖y − y_d‖² + γ/2 ‖u‖² subject to
// −Δy + c(x, y) = u + f in Ω, y = g on ∂Ω and a ≤ u ≤ b.
package losses

import "pinnoc/graph"

// stateEquation is −Δy + c(x, y) − u − f.
func stateEquation(d graph.Data, s graph.Solution) *graph.Expr {
	y, u := s.State, s.Control
	return graph.Laplacian(y).Neg().Add(d.Reaction(y)).Sub(u).Sub(d.Source())
}

// adjointEquation is −Δp + c_y(x, y) p + y − y_d.
func adjointEquation(d graph.Data, s graph.Solution) *graph.Expr {
	y, p := s.State, s.Adjoint
	return graph.Laplacian(p).Neg().Add(d.ReactionSlope(y).Mul(p)).Add(y).Sub(d.Target())
}

// gradientEquation is γu − γ clip(p/γ, a, b), which is γu − p without bounds.
func gradientEquation(d graph.Data, s graph.Solution) *graph.Expr {
	return d.Gamma().Mul(s.Control.Sub(d.Control(s.Adjoint)))
}
