package experiment

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/output/figure"
	"pinnoc/internal/train"
)

// pooled returns the entries of each term's last gradient, over all seeds.
func (s *sheet) pooled(gamma float64) (entries [2][]float64) {
	for _, r := range s.survivors(s.unweighted(gamma)) {
		for term, gradient := range s.result(r).Gradients {
			entries[term] = append(entries[term], gradient...)
		}
	}
	return entries
}

// histograms is one panel of figure 3.4.
func (s *sheet) histograms(gamma float64) figure.Chart {
	const bins = 41 // odd, so that zero is in the middle of one
	entries := s.pooled(gamma)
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

// records are those of all seeds of row 2 at one γ.
func (s *sheet) records(gamma float64) []train.Record {
	return slices.Concat(collect(s.survivors(s.unweighted(gamma)), func(r run) []train.Record { return s.result(r).History })...)
}

// varianceQuotient is Var ∇L_state / Var ∇L_adjoint.
func varianceQuotient(r train.Record) float64 {
	return r.Variances[stateTerm] / r.Variances[adjointTerm]
}

// quotient is the variances' quotient over training, as a geometric mean over seeds.
func (s *sheet) quotient(gamma float64) figure.Series {
	byEpoch := map[int][]float64{}
	for _, record := range s.records(gamma) {
		byEpoch[record.Epoch] = append(byEpoch[record.Epoch], varianceQuotient(record))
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
