// Package problem says what is to be solved:
//
//	minimise ½ ∫ w (y − y_d)² + ½ ∫_walls (y − target)² + ½ Σᵢ ((y(xᵢ) − yᵢ)/σᵢ)² + γ/2 ‖u‖² + β ‖u‖₁
//	subject to −∇·(κ∇y) + b·∇y + c(x, y) = u + f in Ω,  y = g or κ ∂y/∂n = flux(x, y, u) on ∂Ω,  u_a ≤ u ≤ u_b.
//
// With a duration T, the equation gains ρ ∂y/∂t and an initial state, the integrals run over time too, and ½ ∫ w_T (y(T) − y_T)² is added.
//
// It reads the user's statement, refuses one that is wrong, and gives both solvers
// the same Lagrangian and data, with the places where the data need care.
package problem

import (
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
)

// Statement is a problem as it was typed. A datum that is empty has its default.
// Where samples are given, the datum's text is only the name of their file.
type Statement struct {
	Domain         string        `json:"domain"`
	Gamma          string        `json:"gamma"`
	Target         string        `json:"target"`
	Source         string        `json:"source"`
	Boundary       string        `json:"boundary"`
	Lower          string        `json:"lower,omitempty"`
	Upper          string        `json:"upper,omitempty"`
	Reaction       string        `json:"reaction"`
	Diffusion      string        `json:"diffusion,omitempty"`
	Velocity       string        `json:"velocity,omitempty"`
	Walls          string        `json:"walls,omitempty"`
	Control        string        `json:"control,omitempty"`
	Observe        string        `json:"observe,omitempty"`
	Zones          string        `json:"zones,omitempty"`
	Sensors        string        `json:"sensors,omitempty"` // the name of the table's file
	Sparsity       string        `json:"sparsity,omitempty"`
	Duration       string        `json:"duration,omitempty"`
	Initial        string        `json:"initial,omitempty"`
	Capacity       string        `json:"capacity,omitempty"`
	FinalTarget    string        `json:"final_target,omitempty"`
	FinalObserve   string        `json:"final_observe,omitempty"`
	Define         string        `json:"define,omitempty"`
	Params         string        `json:"params,omitempty"`
	TargetSamples  *samples.Data `json:"target_samples,omitempty"`
	SourceSamples  *samples.Data `json:"source_samples,omitempty"`
	InitialSamples *samples.Data `json:"initial_samples,omitempty"`
	FinalSamples   *samples.Data `json:"final_samples,omitempty"`
	SensorTable    *SensorTable  `json:"sensor_table,omitempty"`
}

// Paper returns the paper's problem, which is the default.
func Paper() Statement {
	return Statement{Domain: "rect(-1,1,-1,1)", Gamma: "1e-3", Target: "3*(x1>=0)", Source: "0", Boundary: "0", Reaction: "0"}
}

// Problem is a statement that has been read and checked. If γ or a parameter
// has a range, it is a family of cases.
type Problem struct {
	Statement Statement
	Domain    *geometry.Domain
	Gamma     Range
	Params    []Param
	Duration  float64 // 0 for a stationary problem

	Target, Source, Boundary, Reaction, Lower, Upper, Diffusion, Control, Observe Field
	Velocity                                                                      [Dimensions]Field
	Sparsity                                                                      Field
	Initial, Capacity, FinalTarget, FinalObserve                                  Field
	Zoning                                                                        Field // if zones divide the cells: the number of the zone, from 1, or 0 outside them
	Layout
	Equivalent Equivalent

	defined     formula.Definitions
	clauses     []clause
	wallSources []wallSource // of each condition
	untargeted  bool         // only walls, sensors or the final state are tracked
	timeIsParam bool         // as in the Snapshots
	restored    bool         // from a saved model, which no later check may refuse
}

// Linear reports whether the state equation is affine in y and u together, which makes the problem convex.
func (p *Problem) Linear() bool {
	affine := func(e *formula.Expr) bool {
		slope := e.Derivative(State)
		return !slope.Uses(State) && !slope.Uses(Control) && len(e.Switches(State)) == 0
	}
	return affine(p.Reaction.Formula) && !slices.ContainsFunc(p.Conditions, func(c Condition) bool { return !c.Fixed() && !affine(c.Flux.Formula) })
}

// Bounded reports whether the control has a bound.
func (p *Problem) Bounded() bool { return p.Lower.Formula != nil || p.Upper.Formula != nil }

// Sparse reports whether the cost has the term β ‖u‖₁.
func (p *Problem) Sparse() bool {
	beta, constant := p.Sparsity.Formula.Constant()
	return !constant || beta > 0
}

// Kinked reports whether the control law has a kink.
func (p *Problem) Kinked() bool { return p.Bounded() || p.Sparse() }

// Uncoupled reports whether the control is absent from a part of the domain, or the target.
func (p *Problem) Uncoupled() bool {
	return p.Zones != nil || !nonzeroConstant(p.Acts()) || !p.TracksEverywhere()
}

// TracksEverywhere reports whether the misfit has one weight in all cells.
func (p *Problem) TracksEverywhere() bool { return nonzeroConstant(p.Observe.Formula) }

func nonzeroConstant(e *formula.Expr) bool {
	v, ok := e.Constant()
	return ok && v != 0
}
