package harmonic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/dense"
	"pinnoc/internal/geometry"
	"pinnoc/internal/parallel"
)

const (
	aim       = 1e-9  // relative error on the boundary, far below what training reaches
	ridge     = 1e-13 // keeps the coefficients of a redundant basis small
	maxRounds = 8
	// maxWork bounds terms² × samples over all rounds, a few seconds of factorising.
	maxWork = 2e10
)

// A Mark is a point of the boundary at which the values to fit are not smooth.
type Mark struct {
	At     geometry.Point
	Broken bool // they may even jump
}

// Values gives each function's values at points of the boundary.
type Values func(at []geometry.Point) [][]float64

// Fit returns harmonic functions with those boundary values, and their largest
// error between the fitted points, relative to each function's largest value.
// By the maximum principle the error is no larger inside.
func Fit(pool *parallel.Pool, d *geometry.Domain, marks []Mark, values Values) (best *Functions, least float64) {
	l, work := newLayout(d, marks), 0.0
	least = math.Inf(1)
	for range maxRounds {
		f, fitted := l.basis(), l.samples(0.25)
		work += math.Pow(float64(f.terms()), 2) * float64(len(fitted))
		if best != nil && work > maxWork {
			break
		}
		f.Coefficients = dense.LeastSquares(pool, f.columns(pool, fitted), values(places(fitted)), ridge)
		checked := l.samples(0.75)
		errors := f.errors(pool, checked, values(places(checked)))
		worst := slices.Max(errors)
		if worst < least || best == nil {
			best, least = f, worst
		}
		if !(worst > aim) {
			break
		}
		l = l.refined(checked, errors, max(aim, worst/10))
	}
	return best, least
}

func places(samples []sample) []geometry.Point {
	at := make([]geometry.Point, len(samples))
	for i, s := range samples {
		at[i] = s.at
	}
	return at
}

// columns is each term of the basis at the samples.
func (f *Functions) columns(pool *parallel.Pool, samples []sample) [][]float64 {
	columns := make([][]float64, f.terms())
	for j := range columns {
		columns[j] = make([]float64, len(samples))
	}
	evaluators := make([]*Evaluator, pool.Workers())
	pool.For((len(samples)+block-1)/block, func(worker, b int) {
		if evaluators[worker] == nil {
			evaluators[worker] = f.Evaluator()
		}
		var x1, x2 [block]float64
		for i := range block {
			p := samples[min(b*block+i, len(samples)-1)].at
			x1[i], x2[i] = p.X1, p.X2
		}
		evaluators[worker].basis(x1[:], x2[:], false)
		for j, c := range columns {
			copy(c[b*block:], evaluators[worker].values[j*block:][:block])
		}
	})
	return columns
}

// errors is the largest relative error of any function at each sample.
func (f *Functions) errors(pool *parallel.Pool, samples []sample, values [][]float64) []float64 {
	columns, errors := f.columns(pool, samples), make([]float64, len(samples))
	for k, misfit := range values {
		size := max(floats.Norm(misfit, math.Inf(1)), math.SmallestNonzeroFloat64)
		for j, c := range columns {
			floats.AddScaled(misfit, -f.Coefficients[k][j], c)
		}
		for i, v := range misfit {
			errors[i] = max(errors[i], math.Abs(v)/size)
		}
	}
	return errors
}
