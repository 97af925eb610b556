package experiment

import (
	"fmt"
	"math"

	"pinnoc/weights"
)

// overflowRuns try ReLoBRaLo on the family, briefly: with the paper's printed shift
// at the default τ and at a small one, and with the right shift at the small one.
func (z size) overflowRuns() []run {
	const smallTau, shorter = 1e-5, 15
	variant := func(shift string, printed bool, tau float64) run {
		r := z.row("4a").weighted(weights.ReLoBRaLo)
		m := &r.settings.Method
		m.Epochs, m.Weights.PrintedShift, m.Weights.Tau, r.gammas = m.Epochs/shorter, printed, tau, fixedGammas
		return r.named(fmt.Sprintf("%s shift, τ = %s", shift, brief(tau)))
	}
	return []run{variant("printed", true, weights.Defaults(weights.ReLoBRaLo).Tau), variant("printed", true, smallTau), variant("corrected", false, smallTau)}
}

func (s *sheet) reportOverflow() {
	runs := s.overflowRuns()
	usual, printed, corrected := s.result(runs[0]), s.result(runs[1]), s.result(runs[2])
	outcome := func(r run) string {
		if s.result(r).diverged() {
			return fmt.Sprintf("%s: diverged after %d epochs", r.name, s.result(r).Epochs)
		}
		return fmt.Sprintf("%s: finite through %d epochs", r.name, s.result(r).Epochs)
	}
	s.claim("§3.4", "ReLoBRaLo overflows on the family.",
		"With the formula as printed it diverges, at the default τ or at a small one (the paper gives no τ).",
		each(runs[:2], outcome), usual.diverged() || printed.diverged())
	s.claim(ours, "The printed shift explains that overflow.", "At the small τ the printed shift diverges, and the corrected one does not.",
		each(runs[1:], outcome), printed.diverged() && !corrected.diverged())

	// μ is the largest rise of a loss from one record to the next.
	mu := 0.0
	for i := 1; i < len(usual.History); i++ {
		for k, loss := range usual.History[i].Losses {
			mu = max(mu, loss/usual.History[i-1].Losses[k])
		}
	}
	below := func(largest float64) string { return brief(mu / (mu + math.Log(largest))) }
	s.say("**ReLoBRaLo's overflow.** The paper subtracts μ, the largest ratio of a loss to its earlier value, from exponents that are those "+
		"ratios over τ. That leaves μ (1/τ − 1), where subtracting the largest exponent leaves 0. At the default τ = 1 the two agree. "+
		"There the largest ratio between two records was %s, which would overflow for τ below %s in float32, and below %s in the float64 "+
		"that pinnoc uses for weights. These three runs are short: %d epochs, not %d.",
		brief(mu), below(math.MaxFloat32), below(math.MaxFloat64), runs[0].settings.Method.Epochs, s.row("4a").settings.Method.Epochs)
}
