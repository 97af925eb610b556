package harmonic

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/dense"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

const (
	usualAim  = 1e-9  // relative error on the boundary, far below what training reaches
	good      = 1e-5  // an Error that no usual tolerance notices
	ridge     = 1e-13 // keeps the coefficients of a redundant basis small
	maxRounds = 12
	// Work is terms² × samples over all rounds. The first amount, a second or two of factorising, is spent
	// on the aim, and the second on a fit that is not yet good. It keeps a round's matrices under 1 GB.
	usualWork, mostWork = 2e10, 1.6e11
)

// Data are the boundary values of some functions, scaled so that errors count in units of 1.
type Data struct {
	// Values are those of each function or, where a normal is not zero, of its gradient times that.
	Values  func(at, normals []geometry.Point) [][]float64
	Free    []geometry.Arc // the walls on which the normal derivative is given
	Marks   []Mark
	Details []Detail
	Aim     float64 // the relative error on the boundary that is enough; 0 for the usual one
}

// A Mark is a point of the boundary at which the values to fit are not smooth.
type Mark struct {
	At     geometry.Point
	Broken bool // they may even jump
}

// A Detail is a span of wall that the fit must resolve, since the values bend by Height within it.
type Detail struct {
	geometry.Span
	Height float64
}

// Fit returns harmonic functions with those boundary values. It adds poles where the error
// between the fitted points is largest, and says in Error what the values' errors leave in the domain.
func Fit(pool *parallel.Pool, d *geometry.Domain, data Data) (best *Functions) {
	l, neglected := newLayout(d, data)
	spent, aim, least := 0.0, cmp.Or(data.Aim, usualAim), math.Inf(1)
	for range maxRounds {
		f, fitted := l.basis(), l.samples(0.25)
		spent += work(f, fitted)
		if best != nil && (spent > mostWork || spent > usualWork && least < good) {
			break
		}
		columns, values, weights := f.columns(pool, fitted), data.Values(places(fitted)), l.weights(fitted)
		for _, column := range slices.Concat(columns, values) {
			floats.Mul(column, weights)
		}
		f.Coefficients = dense.LeastSquares(pool, columns, values, ridge)
		checked := l.samples(0.75)
		errors, size := f.errors(pool, checked, data.Values(places(checked)))
		shares := l.errorShares(checked, errors)
		misfit, worst := math.Sqrt(floats.Sum(shares)), slices.Max(errors)
		if best == nil || misfit < least {
			best, least, f.Error = f, misfit, errorOfValues(checked, shares)
		}
		if !(worst > aim*size) || misfit < neglected {
			break
		}
		if misfit > good { // the largest error may lie where it does no harm, at the tip of a root
			l = l.refined(checked, shares, slices.Max(shares)/100)
		} else {
			l = l.refined(checked, errors, max(aim*size, worst/10))
		}
	}
	best.Error = math.Hypot(best.Error, neglected)
	return best
}

// errorOfValues leaves out the free walls: what a fit misses of a flux, training mends.
func errorOfValues(samples []sample, shares []float64) float64 {
	sum := 0.0
	for i, s := range samples {
		if !s.free() {
			sum += shares[i]
		}
	}
	return math.Sqrt(sum)
}

// work is that of one round of least squares.
func work(f *Functions, fitted []sample) float64 {
	return math.Pow(float64(f.terms()), 2) * float64(len(fitted))
}

func places(samples []sample) (at, normals []geometry.Point) {
	for _, s := range samples {
		at, normals = append(at, s.at), append(normals, s.normal)
	}
	return at, normals
}

// eachBlock evaluates the basis at the samples, a block at a time.
func (f *Functions) eachBlock(pool *parallel.Pool, samples []sample, use func(first int, basis []float64)) {
	evaluators := make([]*Evaluator, pool.Workers())
	pool.For((len(samples)+block-1)/block, func(worker, b int) {
		if evaluators[worker] == nil {
			evaluators[worker] = f.Evaluator()
		}
		var x1, x2 [block]float64
		own := samples[b*block : min((b+1)*block, len(samples))]
		for i := range block {
			p := own[min(i, len(own)-1)].at
			x1[i], x2[i] = p.X1, p.X2
		}
		evaluators[worker].basis(x1[:], x2[:], slices.ContainsFunc(own, sample.free))
		for i, s := range own {
			if s.free() {
				evaluators[worker].slopesAlong(i, s.normal)
			}
		}
		use(b*block, evaluators[worker].values)
	})
}

// columns is each term of the basis at the samples.
func (f *Functions) columns(pool *parallel.Pool, samples []sample) [][]float64 {
	columns := make([][]float64, f.terms())
	for j := range columns {
		columns[j] = make([]float64, len(samples))
	}
	f.eachBlock(pool, samples, func(first int, basis []float64) {
		for j, c := range columns {
			copy(c[first:], basis[j*block:][:block])
		}
	})
	return columns
}

// errors returns the largest error of any function at each sample, and the largest value.
func (f *Functions) errors(pool *parallel.Pool, samples []sample, values [][]float64) (errors []float64, size float64) {
	for _, v := range values {
		size = max(size, floats.Norm(v, math.Inf(1)))
	}
	errors = make([]float64, len(samples))
	f.eachBlock(pool, samples, func(first int, basis []float64) {
		for k, v := range values {
			misfit := v[first:min(first+block, len(v))]
			for j, c := range f.Coefficients[k] {
				floats.AddScaled(misfit, -c, basis[j*block:][:len(misfit)])
			}
			for i, e := range misfit {
				errors[first+i] = max(errors[first+i], math.Abs(e))
			}
		}
	})
	return errors, size
}
