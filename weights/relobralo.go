package weights

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// relobralo is relative loss balancing with random lookback, which favours the
// terms that have made the least progress:
//
//	λ_hist = ρ λ(t−1) + (1 − ρ) λ_bal(t, 0),   λ(t) = α λ_hist + (1 − α) λ_bal(t, t−1).
//
// ρ is 0 or 1, and t counts updates.
func (s Settings) relobralo(state *State, losses []float64, seed uint64) {
	if state.First == nil {
		state.First, state.Previous = slices.Clone(losses), slices.Clone(losses)
	}
	history := state.Weights
	if s.looksBack(seed, state.Updates) {
		history = s.balance(losses, state.First)
	}
	recent := s.balance(losses, state.Previous)
	for k := range state.Weights {
		state.Weights[k] = s.Alpha*history[k] + (1-s.Alpha)*recent[k]
	}
	copy(state.Previous, losses)
}

// looksBack draws ρ and reports whether it is 0. Each update has a stream of its
// own, so that a checkpoint needs no generator state.
func (s Settings) looksBack(seed uint64, update int) bool {
	return rand.New(rand.NewPCG(seed, uint64(update))).Float64() >= s.Rho
}

// balance is λ_bal = N softmax(L_k / (τ L'_k + ε)) over the N terms.
func (s Settings) balance(now, then []float64) []float64 {
	exponents, ratios := make([]float64, len(now)), make([]float64, len(now))
	for k := range now {
		if now[k] != 0 {
			exponents[k], ratios[k] = now[k]/(s.Tau*then[k]+s.Epsilon), now[k]/then[k]
		}
	}
	// The paper's μ omits τ and ε, so it leaves a largest exponent of about
	// μ (1/τ − 1), where the right shift leaves 0.
	shift := slices.Max(exponents)
	if s.PrintedShift {
		shift = slices.Max(ratios)
	}
	balanced := make([]float64, len(now))
	for k, exponent := range exponents {
		balanced[k] = math.Exp(exponent - shift)
	}
	floats.Scale(float64(len(now))/floats.Sum(balanced), balanced)
	return balanced
}
