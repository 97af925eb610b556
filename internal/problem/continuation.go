package problem

import "pinnoc/internal/problem/formula"

// WithGamma returns the instance with another weight on the control. Data that depend on γ keep their values.
func (in *Instance) WithGamma(gamma float64) *Instance {
	other, bound := *in, *in.bound
	bound.Gamma = Range{gamma, gamma}
	other.Gamma, other.bound = gamma, &bound
	other.Lagrangian, other.law = bound.Lagrangian(), bound.ControlLaw().Compile("x1", "x2", Adjoint)
	if e := in.Evolution; e != nil {
		other.Evolution = &Evolution{new(*e.Problem), e.Breaks}
		other.Evolution.Gamma = bound.Gamma
	}
	return &other
}

// ControlLaw is Control as a formula.
func (in *Instance) ControlLaw() *formula.Expr { return in.bound.ControlLaw() }
