// Package weights holds the adaptive loss weighting schemes of Wagner, Herberg
// and Herzog (2025), section 2.1. Each chooses the λ_k of the training loss
// Σ λ_k L_k from plain numbers, and knows nothing of networks or graphs.
package weights

import "slices"

// Name identifies a weighting scheme.
type Name string

// The schemes.
const (
	None             Name = "none"
	InverseDirichlet Name = "invdirichlet"
	ReLoBRaLo        Name = "relobralo"
	NTK              Name = "ntk"
)

// Names lists the schemes.
func Names() []Name { return []Name{None, InverseDirichlet, ReLoBRaLo, NTK} }

// Settings are a scheme and its parameters. A scheme ignores those it has no use for.
type Settings struct {
	Scheme Name `json:"scheme"`
	// Interval is the number of epochs between updates: 100 in the paper.
	Interval int `json:"interval"`
	// Alpha, in [0, 1], is the share of the old weight that an update keeps. The
	// paper gives none: 0.5 for inverse Dirichlet is its authors' value, and 0.95
	// for ReLoBRaLo is PhysicsNeMo's.
	Alpha float64 `json:"alpha"`
	// Epsilon ≥ 0 guards a denominator: the paper's 1e-7 for inverse Dirichlet
	// and 1e-15 for ReLoBRaLo.
	Epsilon float64 `json:"epsilon"`
	// Tau > 0 is the temperature of ReLoBRaLo's softmax: 1 in PhysicsNeMo.
	Tau float64 `json:"tau"`
	// Rho, in [0, 1], is E[ρ], the chance that ReLoBRaLo does not look back to
	// the start of training: 0.99 in PhysicsNeMo.
	Rho float64 `json:"rho"`
	// PrintedShift makes ReLoBRaLo subtract the μ that the paper prints, which
	// overflows for small τ. It exists so that the study can show that.
	PrintedShift bool `json:"printed_shift,omitempty"`
}

// Defaults returns the usual settings of a scheme.
func Defaults(n Name) Settings {
	s := Settings{Scheme: n, Interval: 100}
	switch n {
	case InverseDirichlet:
		s.Alpha, s.Epsilon = 0.5, 1e-7
	case ReLoBRaLo:
		s.Alpha, s.Epsilon, s.Tau, s.Rho = 0.95, 1e-15, 1, 0.99
	}
	return s
}

// Terms describes the loss terms L_k = ½ mean r² at the present θ. A scheme asks
// only for what it needs, since gradients and traces cost a sweep each.
type Terms interface {
	// Losses returns each L_k.
	Losses() []float64
	// GradientVariances returns the variance of the entries of each ∇L_k.
	GradientVariances() []float64
	// Traces returns, for each term, the sum of ‖∂r/∂θ‖² over its points.
	Traces() []float64
	// Counts returns each term's number of points.
	Counts() []int
}

// State is all that a scheme carries from one update to the next.
type State struct {
	Weights []float64 `json:"weights"`
	Updates int       `json:"updates"`
	// First and Previous are the losses at ReLoBRaLo's first and latest update.
	First    []float64 `json:"first,omitempty"`
	Previous []float64 `json:"previous,omitempty"`
}

// Start returns the state before any update: all weights are 1.
func Start(terms int) State { return State{Weights: slices.Repeat([]float64{1}, terms)} }

// Update moves the weights of the mean losses in place; call it every Interval
// epochs. The result depends on its arguments alone. Terms that are not finite,
// or an overflow under PrintedShift, leave weights that are not finite.
func (s Settings) Update(state *State, terms Terms, seed uint64) {
	switch s.Scheme {
	case InverseDirichlet:
		s.inverseDirichlet(state.Weights, terms.GradientVariances())
	case ReLoBRaLo:
		s.relobralo(state, terms.Losses(), seed)
	case NTK:
		ntk(state.Weights, terms.Traces(), terms.Counts())
	}
	state.Updates++
}
