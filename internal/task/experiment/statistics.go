package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
)

// errorMeasure is one of the paper's six.
type errorMeasure struct {
	field int // of fieldNames
	norm  string
	of    func(measure.Errors) float64
}

const l2, largest = "L² norm", "maximum norm"

var (
	stateL2    = errorMeasure{0, l2, func(e measure.Errors) float64 { return e.State.L2 }}
	controlL2  = errorMeasure{1, l2, func(e measure.Errors) float64 { return e.Control.L2 }}
	adjointL2  = errorMeasure{2, l2, func(e measure.Errors) float64 { return e.Adjoint.L2 }}
	stateMax   = errorMeasure{0, largest, func(e measure.Errors) float64 { return e.State.Max }}
	controlMax = errorMeasure{1, largest, func(e measure.Errors) float64 { return e.Control.Max }}
	adjointMax = errorMeasure{2, largest, func(e measure.Errors) float64 { return e.Adjoint.Max }}
	measures   = []errorMeasure{stateL2, controlL2, adjointL2, stateMax, controlMax, adjointMax}
)

// survivors are the seeds of a run that did not diverge.
func (s *sheet) survivors(r run) []run {
	return slices.DeleteFunc(s.repeated(r), func(r run) bool { return s.result(r).diverged() })
}

// spread returns an error's mean and standard deviation over the surviving seeds.
func (s *sheet) spread(r run, m errorMeasure) (mean, deviation float64) {
	values := collect(s.survivors(r), func(r run) float64 { return m.of(s.errors(r)) })
	switch len(values) {
	case 0:
		return math.Inf(1), 0
	case 1:
		return values[0], 0
	}
	return stat.MeanStdDev(values, nil)
}

// mean returns the mean errors over the surviving seeds.
func (s *sheet) mean(r run) measure.Errors {
	mean := func(m errorMeasure) float64 {
		mean, _ := s.spread(r, m)
		return mean
	}
	return measure.Errors{
		State:   measure.Norms{L2: mean(stateL2), Max: mean(stateMax)},
		Control: measure.Norms{L2: mean(controlL2), Max: mean(controlMax)},
		Adjoint: measure.Norms{L2: mean(adjointL2), Max: mean(adjointMax)},
	}
}

// spreadCharts draws the six errors of repeated runs, in a panel for each norm. x
// places the i-th run's marker for a field.
func (s *sheet) spreadCharts(runs []run, like figure.Chart, style figure.Style, x func(i, field int) float64) figure.Charts {
	charts := []figure.Chart{like, like}
	for k, m := range measures {
		curve := figure.Curve{Series: figure.Series{Name: fieldNames[m.field]}, Style: style, Ink: m.field}
		if m.field == controlL2.field {
			curve.Style |= figure.Hollow // larger, since the adjoint's error hides it where u = p/γ
		}
		for i, r := range runs {
			mean, deviation := s.spread(r, m)
			curve.X, curve.Y, curve.Spread = append(curve.X, x(i, m.field)), append(curve.Y, mean), append(curve.Spread, deviation)
		}
		chart := &charts[k/len(fieldNames)]
		chart.Title, chart.YLabel, chart.LogY, chart.Curves = m.norm, "relative error", true, append(chart.Curves, curve)
	}
	return figure.Charts{Rows: [][]figure.Chart{charts}, ShareY: true}
}

// geometricMean is NaN for no values.
func geometricMean(values []float64) float64 { return stat.GeometricMean(values, nil) }

// rankCorrelation is Spearman's.
func rankCorrelation(a, b []float64) float64 {
	ranks := func(values []float64) []float64 {
		sorted := slices.Sorted(slices.Values(values))
		return collect(values, func(v float64) float64 { return float64(slices.Index(sorted, v)) })
	}
	return stat.Correlation(ranks(a), ranks(b), nil)
}
