package experiment

import (
	"fmt"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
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

	quotients := figure.Chart{XLabel: "epoch", YLabel: "state's variance / adjoint's variance", LogY: true, Levels: []figure.Level{{At: 1}}}
	for i, gamma := range sweptGammas {
		quotients.Curves = append(quotients.Curves, figure.Curve{Series: s.quotient(gamma), Style: figure.Line, Ink: i})
	}
	s.charts("3.5-variance-quotients",
		fmt.Sprintf("The quotient of the two terms' gradient variances over training: geometric mean over %d seeds.", s.repetitions),
		"epoch", "quotient", figure.Charts{Rows: [][]figure.Chart{{quotients}}, Height: 480})

	s.reportBalance()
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
	typical := func(gamma float64) float64 { return s.balance(gamma).typical }
	s.claim("§3.2", "The terms' gradients are alike at γ = 1.",
		fmt.Sprintf("Their variances' quotient, as a geometric mean over training, is within a factor %d of 1.", similar),
		fmt.Sprintf("%s (at epoch 0: %s)", brief(typical(1)), brief(s.balance(1).first)), alike(typical(1)))
	s.claim("§3.2", "At γ = 1e-3 the state term's gradient has a much larger variance.",
		fmt.Sprintf("That quotient is above %d there.", muchLarger),
		fmt.Sprintf("%s (at epoch 0: %s)", brief(typical(criticalGamma)), brief(s.balance(criticalGamma).first)), typical(criticalGamma) > muchLarger)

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
