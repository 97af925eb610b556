package experiment

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/figure"
)

// histograms is one panel of figure 3.4.
func (s *sheet) histograms(gamma float64) figure.Chart {
	const bins = 41 // odd, so that zero is in the middle of one
	var entries [2][]float64
	for _, r := range s.survivors(s.unweighted(gamma)) {
		for term, gradient := range s.result(r).Gradients {
			entries[term] = append(entries[term], gradient...)
		}
	}
	chart := figure.Chart{Title: "γ = " + figure.Number(gamma), XLabel: "∂L/∂θ", YLabel: "count", LogY: true}
	reach := floats.Norm(slices.Concat(entries[:]...), math.Inf(1))
	if reach == 0 {
		return chart
	}
	width := 2 * reach / bins
	for term, name := range []string{stateTerm: "state equation", adjointTerm: "adjoint equation"} {
		counts := figure.Series{Name: name, X: floats.Span(make([]float64, bins), width/2-reach, reach-width/2), Y: make([]float64, bins)}
		for _, v := range entries[term] {
			counts.Y[min(int((v+reach)/width), bins-1)]++
		}
		chart.Curves = append(chart.Curves, figure.Curve{Series: counts, Style: figure.Steps, Ink: term})
	}
	return chart
}

// quotient is Var ∇L_state / Var ∇L_adjoint over training, as a geometric mean over seeds.
func (s *sheet) quotient(gamma float64) figure.Series {
	byEpoch := map[int][]float64{}
	for _, r := range s.survivors(s.unweighted(gamma)) {
		for _, record := range s.result(r).History {
			if v := record.Variances; len(v) > 0 {
				byEpoch[record.Epoch] = append(byEpoch[record.Epoch], v[stateTerm]/v[adjointTerm])
			}
		}
	}
	series := figure.Series{Name: "γ = " + figure.Number(gamma)}
	for _, epoch := range slices.Sorted(maps.Keys(byEpoch)) {
		series.X, series.Y = append(series.X, float64(epoch)), append(series.Y, geometricMean(byEpoch[epoch]))
	}
	return series
}

// alignment is the cosine of the angle between the two terms' final gradients, as
// a mean over seeds.
func (s *sheet) alignment(gamma float64) float64 {
	return stat.Mean(collect(s.survivors(s.unweighted(gamma)), func(r run) float64 {
		g := s.result(r).Gradients
		return floats.Dot(g[stateTerm], g[adjointTerm]) / (floats.Norm(g[stateTerm], 2) * floats.Norm(g[adjointTerm], 2))
	}), nil)
}

// favour is the adjoint term's weight over the state term's, as a geometric mean
// over training.
func (s *sheet) favour(r run) float64 {
	var ratios []float64
	for _, record := range s.result(r).History {
		ratios = append(ratios, record.Weights[adjointTerm]/record.Weights[stateTerm])
	}
	return geometricMean(ratios)
}
