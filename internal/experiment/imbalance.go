package experiment

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/figure"
	"pinnoc/internal/measure"
)

// sweptGammas are row 2's.
var sweptGammas = decades(-5, 0)

// The terms of the reduced system, in the order in which training records them.
const stateTerm, adjointTerm = 0, 1

func (z size) unweighted(gamma float64) run { return z.row("2").at(gamma).named("reduced, unweighted") }

func (z size) imbalanceRuns() (runs []run) {
	for _, gamma := range sweptGammas {
		runs = append(runs, z.repeated(z.unweighted(gamma))...)
	}
	return runs
}

func reportImbalance(s *sheet) {
	s.charts("3.3-error-against-gamma",
		fmt.Sprintf("Final errors of the reduced system without weights (row 2): mean and standard deviation over %d seeds. "+
			"Control and adjoint have one relative error, since u = p/γ.", s.repetitions), "gamma", "error",
		s.spreadCharts(collect(sweptGammas, s.unweighted), figure.Chart{XLabel: "γ", LogX: true}, figure.Line|figure.Markers,
			func(i, _ int) float64 { return sweptGammas[i] }))

	histograms := collect(sweptGammas, s.histograms)
	s.charts("3.4-gradient-histograms",
		fmt.Sprintf("The entries of each term's gradient at the end of training, pooled over %d seeds. The two terms of a panel share "+
			"their bins; each panel has its own range.", s.repetitions), "partial_derivative", "count",
		figure.Charts{Rows: slices.Collect(slices.Chunk(histograms, 3)), Height: 280, ShareY: true})

	quotients := figure.Chart{XLabel: "epoch", YLabel: "state's variance / adjoint's variance", LogY: true}
	for i, gamma := range sweptGammas {
		quotients.Curves = append(quotients.Curves, figure.Curve{Series: s.quotient(gamma), Style: figure.Line, Ink: i})
	}
	s.charts("3.5-variance-quotients",
		fmt.Sprintf("The quotient of the two terms' gradient variances over training: geometric mean over %d seeds.", s.repetitions),
		"epoch", "quotient", figure.Charts{Rows: [][]figure.Chart{{quotients}}, Height: 480})

	s.say("The state residual holds p/γ, so at first the quotient grows like 1/γ⁴. It need not stay there: wherever training comes to " +
		"rest, the two gradients cancel. Their cosine is then −1 and the quotient is 1, whatever γ and however wrong the model. " +
		"Adam's oscillation about such a point drives the quotient away from 1 again, by fits and starts.")
	t := table{{"γ", "first quotient", "10th to 90th percentile", "last cosine", "mean errors"}}
	for i, gamma := range sweptGammas {
		if q := quotients.Curves[i].Y; len(q) > 0 {
			percentile := func(p float64) string {
				return brief(stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(q)), nil))
			}
			t = append(t, []string{brief(gamma), brief(q[0]), percentile(0.1) + " to " + percentile(0.9),
				brief(s.alignment(gamma)), pair(s.mean(s.unweighted(gamma)))})
		}
	}
	s.show("table-gradient-balance", t)
	s.imbalanceClaims()
}

func (s *sheet) imbalanceClaims() {
	byGamma := func(text func(float64) string) string {
		return each(sweptGammas, func(gamma float64) string { return brief(gamma) + ": " + text(gamma) })
	}
	mean := func(gamma float64) measure.Errors { return s.mean(s.unweighted(gamma)) }
	s.claim("§3.2", "Without weights the reduced system works for large γ, and fails from 1e-3 down.",
		"The mean errors work for γ above 1e-3, and fail for the others.", byGamma(func(g float64) string { return pair(mean(g)) }),
		every(sweptGammas, func(g float64) bool { return works(mean(g)) == (g > criticalGamma) }))

	const similar, muchLarger = 10, 100
	alike := func(ratio float64) bool { return max(ratio, 1/ratio) < similar }
	typical := func(gamma float64) float64 { return geometricMean(s.quotient(gamma).Y) }
	s.claim("§3.2", "The terms' gradients are alike at γ = 1.",
		fmt.Sprintf("Their variances' quotient, as a geometric mean over training, is within a factor %d of 1.", similar),
		brief(typical(1)), alike(typical(1)))
	s.claim("§3.2", "At γ = 1e-3 the state term's gradient has a much larger variance.",
		fmt.Sprintf("That quotient is above %d there.", muchLarger),
		byGamma(func(g float64) string { return brief(typical(g)) }), typical(criticalGamma) > muchLarger)

	trend := func(gamma float64) float64 {
		q := s.quotient(gamma).Y
		return geometricMean(q[len(q)/2:]) / geometricMean(q[:len(q)/2])
	}
	s.claim("§3.2", "Randomness aside, the quotient stays about constant over training.",
		fmt.Sprintf("For each γ, its geometric mean over the second half is within a factor %d of that over the first.", similar),
		byGamma(func(g float64) string { return brief(trend(g)) }), every(collect(sweptGammas, trend), alike))

	const strong = 0.8
	correlation := rankCorrelation(collect(sweptGammas, typical), collect(sweptGammas, func(g float64) float64 { return mean(g).State.L2 }))
	s.claim("§3.2", "Large quotients go with large errors.",
		fmt.Sprintf("Over γ, the rank correlation of quotient and mean state error is above %g.", strong), brief(correlation), correlation > strong)
}
