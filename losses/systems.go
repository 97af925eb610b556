package losses

import (
	"pinnoc/graph"
	"pinnoc/internal/model"
)

// A Term is the loss ½ ∫ r² of one residual r.
type Term struct {
	Name     string
	Residual *graph.Expr
}

// A System is the terms taken over the domain, and those taken over its boundary.
type System struct{ Interior, Boundary []Term }

// Full is the paper's five terms (2.1).
func Full(d model.Data, s graph.Solution) System {
	return System{
		Interior: []Term{
			{"state", stateEquation(d, s)},
			{"gradient", gradientEquation(d, s)},
			{"adjoint", adjointEquation(d, s)},
		},
		Boundary: []Term{
			{"state boundary", s.State.Sub(d.Formula(d.Problem.OnWalls(d.Problem.Boundary.Formula)))},
			{"adjoint boundary", s.Adjoint},
		},
	}
}

// Reduced is the two terms that remain when the model meets the boundary conditions and the gradient equation.
func Reduced(d model.Data, s graph.Solution) System {
	return System{Interior: []Term{
		{"state", stateEquation(d, s)},
		{"adjoint", adjointEquation(d, s)},
	}}
}

// Balanced is the reduced system in y and q = p/√γ:
//
//	r₁ = √γ (−∇·(κ∇y) + b·∇y + c − u − f),  r₂ = √γ (−∇·(κ∇q + bq) + c_y q) + y − y_d.
//
// Both have the unit of y, so they need no weights.
func Balanced(d model.Data, s graph.Solution) System {
	return System{Interior: []Term{
		{"state", d.Gamma().Sqrt().Mul(stateEquation(d, s))},
		{"adjoint", adjointEquation(d, s)},
	}}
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
