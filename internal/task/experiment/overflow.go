package experiment

import (
	"fmt"
	"math"
	"strconv"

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

// spared is row 3a, on which ReLoBRaLo did not overflow for the authors.
func (z size) spared() run { return z.row("3a").weighted(weights.ReLoBRaLo) }

// largestRise is the paper's μ at its largest, up to an epoch: the ratio of a loss to
// its value at the update before, which is 1 at the first.
func (r result) largestRise(epochs int) float64 {
	mu := 1.0
	for i := 1; i < len(r.History) && r.History[i].Epoch <= epochs; i++ {
		for k, loss := range r.History[i].Losses {
			mu = max(mu, loss/r.History[i-1].Losses[k])
		}
	}
	return mu
}

func (s *sheet) reportOverflow() {
	runs := s.overflowRuns()
	usual, printed, corrected, fixed := s.result(runs[0]), s.result(runs[1]), s.result(runs[2]), s.result(s.spared())
	outcome := func(r run) string {
		if s.result(r).diverged() {
			return fmt.Sprintf("%s: diverged after %d epochs", r.name, s.result(r).Epochs)
		}
		return fmt.Sprintf("%s: finite through %d epochs", r.name, s.result(r).Epochs)
	}
	s.claim("§3.4", "ReLoBRaLo overflows on the family.", "With the formula as printed and the default τ (the paper gives none), a short run diverges.",
		outcome(runs[0]), usual.diverged())
	s.claim(ours, "The printed shift can cause an overflow.", "At a small τ the printed shift diverges, and the corrected one does not.",
		each(runs[1:], outcome), printed.diverged() && !corrected.diverged())
	muFamily, muFixed := usual.largestRise(usual.Epochs), fixed.largestRise(usual.Epochs)
	s.claim(ours, "The printed shift can strike the family and spare row 3a, as the authors saw.",
		"Over the same epochs the family's largest μ is at least twice row 3a's, so that a range of τ overflows on it alone.",
		fmt.Sprintf("μ = %s against %s", brief(muFamily), brief(muFixed)), muFamily >= 2*muFixed)

	s.say("**ReLoBRaLo's overflow.** The paper subtracts μ, the largest ratio of a loss to its earlier value, from exponents that are those " +
		"ratios over τ. That leaves μ (1/τ − 1), where subtracting the largest exponent leaves 0. At the default τ = 1 the two agree, and " +
		"a τ as small as 1e-5 overflows at the first update on any problem. In between, it depends on how far a loss rises between " +
		"updates. The table has the largest such rise in some runs, and the τ below which it would overflow; pinnoc keeps weights in " +
		"float64. ReLoBRaLo's runs on the family are short, so the table also has the other schemes' full ones.")
	t := table{{"run", "epochs", "largest μ", "τ for float32", "τ for float64"}}
	for _, r := range []run{s.spared().named("row 3a"), runs[0].named("family, ReLoBRaLo"), s.row("4a").named("row 4a"), s.row("4c").named("row 4c")} {
		kept := s.result(r)
		mu := kept.largestRise(kept.Epochs)
		below := func(largest float64) string { return brief(mu / (mu + math.Log(largest))) }
		t = append(t, []string{r.name, strconv.Itoa(kept.Epochs), brief(mu), below(math.MaxFloat32), below(math.MaxFloat64)})
	}
	s.show("table-relobralo-overflow", t)
}
