package experiment

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/output/figure"
	"pinnoc/weights"
)

// schemes are rows 2 and 3a to 3c at one γ.
func (z size) schemes(gamma float64) []run {
	return collect([]string{"2", "3a", "3b", "3c"}, func(id string) run {
		r := z.row(id).at(gamma)
		return r.named(schemeNames[r.settings.Method.Weights.Scheme])
	})
}

// constantTarget is the problem with y_d ≡ 3, without weights and with ReLoBRaLo.
func (z size) constantTarget() []run {
	r := z.row("3a")
	r.settings.Problem.Target = "3"
	return []run{r.weighted(weights.None), r.weighted(weights.ReLoBRaLo)}
}

func (z size) schemeRuns() []run {
	runs := slices.Concat(collect(z.schemes(criticalGamma), z.repeated)...)
	return slices.Concat(runs, tweaks(z.row("3c")), z.schemes(1e-4)[2:], z.schemes(1e-5)[1:], z.constantTarget(),
		z.groundTruths(criticalGamma)[:1])
}

func reportSchemes(s *sheet) {
	runs := s.schemes(criticalGamma)
	none, relobralo, helpful := runs[0], runs[1], runs[2:]
	s.charts("3.6-weighting-schemes",
		fmt.Sprintf("Final errors at γ = 1e-3 under each scheme (rows 2 and 3a to 3c): mean and standard deviation over %d seeds.", s.repetitions),
		"scheme", "error", s.spreadCharts(runs, figure.Chart{Categories: collect(runs, func(r run) string { return r.name })}, figure.Markers,
			func(i, field int) float64 { return float64(i) + 0.16*float64(field-1) }))

	means := func(runs ...run) string {
		return each(runs, func(r run) string { return r.name + ": " + pair(s.mean(r)) })
	}
	s.claim("§3.3", "NTK and inverse Dirichlet weights improve convergence at γ = 1e-3.", "Each at least halves both mean errors.",
		means(none, runs[2], runs[3]), every(helpful, func(r run) bool { return halves(s.mean(r), s.mean(none)) }))
	plain, plainSpread := s.spread(none, stateL2)
	balanced, balancedSpread := s.spread(relobralo, stateL2)
	s.claim("§3.3", "ReLoBRaLo gives no advantage.", "It lowers the mean state error by less than two standard errors of the difference.",
		fmt.Sprintf("%s ± %s against %s ± %s unweighted (± one standard deviation)", brief(balanced), brief(balancedSpread), brief(plain), brief(plainSpread)),
		plain-balanced < 2*math.Hypot(plainSpread, balancedSpread)/math.Sqrt(float64(s.repetitions)))
	const order = 5
	near := func(v, power float64) bool { return power/order < v && v < power*order }
	s.claim("§3.3", "The improved errors are of order 1e-2, and the adjoint's maximum error of order 1e-1.",
		fmt.Sprintf("Under both schemes the means are within a factor %d of those values.", order),
		each(helpful, func(r run) string {
			return fmt.Sprintf("%s: %s, maximum %s", r.name, pair(s.mean(r)), brief(s.mean(r).Adjoint.Max))
		}),
		every(helpful, func(r run) bool {
			e := s.mean(r)
			return near(e.State.L2, 1e-2) && near(e.Control.L2, 1e-2) && near(e.Adjoint.Max, 1e-1)
		}))
	s.mentionedClaims()

	s.explainSchemes()
}

// mentionedClaims are those for which the paper shows no result.
func (s *sheet) mentionedClaims() {
	ntk := s.row("3c").named("row 3c")
	s.claim("§3.3", "More training, a larger network or another learning rate does not lower those errors.",
		"No variant of row 3c halves both its errors.", s.pairs(append([]run{ntk}, tweaks(ntk)...)...),
		every(tweaks(ntk), func(r run) bool { return !halves(s.errors(r), s.errors(ntk)) }))
	small, smallest := s.schemes(1e-4)[2:], s.schemes(1e-5)[1:]
	s.claim("§3.3", "NTK and inverse Dirichlet weights still give reasonable accuracy at γ = 1e-4.",
		"Each works.", s.pairs(small...), every(small, s.works))
	s.claim("§3.3", "No scheme converges to a good solution at γ = 1e-5.", "Each fails.", s.pairs(smallest...), every(smallest, s.fails))
	constant := s.constantTarget()
	s.claim("§3.3", "With the target 3 everywhere, ReLoBRaLo does help.", "It at least halves both errors (a smaller gain could be the luck of one seed).",
		s.pairs(constant...), halves(s.errors(constant[1]), s.errors(constant[0])))
}
