package sparse

import (
	"context"
	"errors"
	"math"
)

// Preconditioner is a fixed linear map close to a matrix's inverse.
type Preconditioner interface {
	Apply(x, b []Pair)
}

// ErrNotConverged means that GMRES reached its limit of iterations.
var ErrNotConverged = errors.New("the linear solver did not converge")

// restart bounds the vectors that GMRES keeps.
const restart = 24

// Solve solves m·x = b by GMRES. It preconditions from the left, so that the
// tolerance bounds the relative error of x rather than a residual.
func (m *Matrix) Solve(ctx context.Context, p Preconditioner, b []Pair, tolerance float64, limit int) (x []Pair, iterations int, err error) {
	n := m.Rows()
	x, work := Large[Pair](n), Large[Pair](n)
	basis := [][]Pair{Large[Pair](n)}
	p.Apply(basis[0], b)
	size := m.normalise(basis[0])
	for goal := tolerance * size; !(size <= goal); size = m.normalise(basis[0]) {
		least := leastSquares{right: []float64{size}}
		for k := 0; k < restart && !(size <= goal); k++ {
			if iterations++; iterations > limit || math.IsNaN(size) {
				return nil, iterations, ErrNotConverged
			}
			if err := ctx.Err(); err != nil {
				return nil, iterations, err
			}
			if k+1 == len(basis) {
				basis = append(basis, Large[Pair](n))
			}
			m.Multiply(work, basis[k])
			p.Apply(basis[k+1], work)
			column := m.project(basis[k+1], basis[:k+1])
			m.combine(basis[k+1], -1, column, basis)
			size = least.add(append(column, m.normalise(basis[k+1])))
		}
		m.combine(x, 1, least.solve(), basis)
		if size <= goal {
			break
		}
		m.residual(work, b, x)
		p.Apply(basis[0], work)
	}
	return x, iterations, nil
}

// strip is how many rows of a vector stay in the cache while others stream past.
const strip = 1024

// project returns the inner products of v with each vector.
func (m *Matrix) project(v []Pair, vectors [][]Pair) []float64 {
	var sums [maxBands][restart]float64
	eachBand(m.pool, len(v), func(b band) {
		for from := b.from; from < b.to; from += strip {
			part := v[from:min(from+strip, b.to)]
			for k, vector := range vectors {
				var y, q float64
				for i, w := range vector[from:][:len(part)] {
					y, q = y+w.Y*part[i].Y, q+w.Q*part[i].Q
				}
				sums[b.index][k] += y + q
			}
		}
	})
	products := make([]float64, len(vectors))
	for _, sum := range sums {
		for k := range products {
			products[k] += sum[k]
		}
	}
	return products
}

// combine adds sign · Σ weights[k] · vectors[k] to v. Were it inlined, the calls in its loop would not be.
//
//go:noinline
func (m *Matrix) combine(v []Pair, sign float64, weights []float64, vectors [][]Pair) {
	eachBand(m.pool, len(v), func(b band) {
		for from := b.from; from < b.to; from += strip {
			part := v[from:min(from+strip, b.to)]
			for k, weight := range weights {
				for i, w := range vectors[k][from:][:len(part)] {
					part[i] = part[i].Plus(sign*weight, w)
				}
			}
		}
	})
}

// normalise scales v to length 1, and returns the length that it had.
func (m *Matrix) normalise(v []Pair) float64 {
	length := math.Sqrt(m.project(v, [][]Pair{v})[0])
	if length > 0 {
		eachBand(m.pool, len(v), func(b band) {
			for i, scale := b.from, 1/length; i < b.to; i++ {
				v[i] = v[i].Times(scale)
			}
		})
	}
	return length
}

// leastSquares keeps GMRES's Hessenberg matrix triangular by Givens rotations.
type leastSquares struct {
	columns         [][]float64
	cos, sin, right []float64
}

// add appends a column, and returns the least residual.
func (l *leastSquares) add(h []float64) float64 {
	k := len(l.columns)
	for i := range k {
		h[i], h[i+1] = l.cos[i]*h[i]+l.sin[i]*h[i+1], l.cos[i]*h[i+1]-l.sin[i]*h[i]
	}
	length := math.Hypot(h[k], h[k+1])
	l.cos, l.sin = append(l.cos, h[k]/length), append(l.sin, h[k+1]/length)
	h[k] = length
	l.columns = append(l.columns, h)
	l.right = append(l.right[:k], l.cos[k]*l.right[k], -l.sin[k]*l.right[k])
	return math.Abs(l.right[k+1])
}

func (l *leastSquares) solve() []float64 {
	weights := l.right[:len(l.columns)]
	for k := len(weights) - 1; k >= 0; k-- {
		weights[k] /= l.columns[k][k]
		for i := range k {
			weights[i] -= l.columns[k][i] * weights[k]
		}
	}
	return weights
}
