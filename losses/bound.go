package losses

import "pinnoc/graph"

// ErrorBound returns two densities. The integral of the first bounds
// ‖e_y‖² + γ‖e_u‖² from above, where e is the model's error; that of the second
// is ‖y − ȳ‖² + γ‖u‖², for an offset ȳ. It holds for c = 0 and exact boundary
// values, given a lower bound on the domain's first Dirichlet eigenvalue λ₁.
func ErrorBound(d graph.Data, s graph.Solution, eigenvalue, offset float64) (bound, size *graph.Expr) {
	terms := Balanced(d, s).Interior
	r1, r2 := terms[0].Residual.Square(), terms[1].Residual.Square()
	stiffness := d.Gamma().Times(eigenvalue * eigenvalue)
	size = s.State.Plus(-offset).Square().Add(d.Gamma().Mul(s.Control.Square()))
	if d.Problem.Bounded() {
		return r1.Div(stiffness).Add(r2), size
	}
	return r1.Add(r2).Div(stiffness.Plus(1)), size
}
