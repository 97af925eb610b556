package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
)

const (
	// reflectorGroup is the number of reflectors that are applied together.
	reflectorGroup = 48
	// columnGroup is the number of columns that a worker applies them to.
	columnGroup = 24
	// rowChunk is the number of rows that one product takes.
	rowChunk = 4 * kernel.Block
)

// LeastSquares returns, for each right side b, the x that minimises
// ‖Ax − b‖² + ridge²‖x‖², where A has the given columns. It is backward stable,
// so A may be singular to working precision if ridge is positive.
func LeastSquares(pool *parallel.Pool, columns, rightSides [][]float64, ridge float64) [][]float64 {
	if len(rightSides) == 0 {
		return nil
	}
	n, all := len(columns), slices.Concat(columns, rightSides)
	q := &householder{kernels: kernel.For[float64](), ridge: ridge, tau: make([]float64, n)}
	q.rows = pieces(len(all[0]), kernel.Block) * kernel.Block
	q.ld = kernel.RowStride[float64](q.rows)
	q.lower = kernel.Aligned[float64](len(all) * q.ld)
	for c, column := range all {
		copy(q.column(c), column)
		q.upper = append(q.upper, make([]float64, min(c+1, n)))
	}

	for first := 0; first < n; first += reflectorGroup {
		group := span{first, min(first+reflectorGroup, n)}
		q.factor(group)
		gram := q.dots(group, group)
		pool.For(pieces(len(all)-group.end, columnGroup), func(_, i int) {
			start := group.end + i*columnGroup
			q.reflect(group, gram, span{start, min(start+columnGroup, len(all))})
		})
	}

	solutions := slices.Clone(q.upper[n:])
	pool.For(len(solutions), func(_, i int) { q.substitute(solutions[i]) })
	return solutions
}

// householder is the QR factorisation of [ridge·I 0; A B]. With the ridge on
// top, reflector j is I − τvvᵀ with v = (e_j, w_j): it touches one upper row and
// all the lower ones, so that every product has the same length.
type householder struct {
	kernels  *kernel.Set[float64]
	ridge    float64
	rows, ld int
	lower    []float64   // by columns: A and B, where w_j takes the place of column j
	upper    [][]float64 // by columns: R and QᵀB
	tau      []float64
}

func (q *householder) column(c int) []float64 { return q.lower[c*q.ld:][:q.rows] }

// factor turns columns into reflectors, by halves.
func (q *householder) factor(s span) {
	if s.size() > 1 {
		left := span{s.start, s.start + s.size()/2}
		right := span{left.end, s.end}
		q.factor(left)
		q.reflect(left, q.dots(left, left), right)
		q.factor(right)
		return
	}
	j, w, top := s.start, q.column(s.start), math.Abs(q.ridge)
	if norm := math.Hypot(top, floats.Norm(w, 2)); norm != 0 {
		q.upper[j][j], q.tau[j] = -norm, 1+top/norm
		floats.Scale(1/(top+norm), w)
	}
}

// dots returns the dot products of the lower parts of two spans of columns.
func (q *householder) dots(a, b span) []float64 {
	dots := make([]float64, a.size()*b.size())
	for top := 0; top < q.rows; top += rowChunk {
		q.kernels.AddDots(a.size(), b.size(), kernel.Contiguous(min(rowChunk, q.rows-top)),
			q.lower[a.start*q.ld+top:], q.ld, q.lower[b.start*q.ld+top:], q.ld, dots, b.size())
	}
	return dots
}

// reflect applies reflectors in turn to later columns; gram holds their w_i·w_j.
// A column's upper row j is zero until reflector j adds z_j·v_j to it, where
// z_j = −τ_j w_j·(column + Σ_{l<j} z_l w_l).
func (q *householder) reflect(reflectors span, gram []float64, columns span) {
	k, steps := reflectors.size(), q.dots(columns, reflectors)
	for c := range columns.size() {
		z := steps[c*k:][:k]
		for j := range z {
			z[j] = -q.tau[reflectors.start+j] * (z[j] + floats.Dot(gram[j*k:][:j], z[:j]))
		}
		copy(q.upper[columns.start+c][reflectors.start:], z)
	}
	q.kernels.AddProduct(columns.size(), q.rows, k, steps, k, 1,
		q.lower[reflectors.start*q.ld:], q.ld, q.lower[columns.start*q.ld:], q.ld)
}

// substitute replaces x by R⁻¹x. The unknown of a zero column stays zero.
func (q *householder) substitute(x []float64) {
	for j := len(x) - 1; j >= 0; j-- {
		if r := q.upper[j]; r[j] != 0 {
			x[j] /= r[j]
			floats.AddScaled(x[:j], -x[j], r[:j])
		}
	}
}
