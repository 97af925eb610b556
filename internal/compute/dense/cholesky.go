package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// factorChunk is the number of rows of U that one product takes.
	factorChunk = 128
	// eliminationGroup is the number of a tile's rows that are updated together.
	eliminationGroup = 8
)

// Factor computes the Cholesky factor of A = JᵀJ + diag(shift), and keeps JᵀJ.
// It returns false, and leaves no factor, if A is not finite and positive definite.
//
// Row r of U is (A[r,:] − Σ_{l<r} U[l,r]·U[l,:]) / U[r,r]. The bracket is held
// with the opposite sign, so that the kernels need only add.
func (m *Normal) Factor(shift []float64) bool {
	ok := m.n == 0 || m.factorDiagonal(0, shift)
	for i := 0; ok && i+1 < len(m.factor); i++ {
		m.pool.For(len(m.factor)-i-1, func(_, item int) {
			j := i + 1 + item
			m.gather(i, j)
			m.eliminate(i, j)
			// The next diagonal tile needs no other, so it does not wait for them.
			if item == 0 {
				ok = m.factorDiagonal(j, shift)
			}
		})
	}
	return ok
}

func (m *Normal) factorDiagonal(i int, shift []float64) bool {
	m.gather(i, i)
	tile := m.factor.tile(i, i)
	for r := range extent(m.n, side, i) {
		tile[r*ld+r] -= shift[i*side+r]
	}
	return m.eliminate(i, i)
}

// gather sets tile (i, j) to −JᵀJ plus the terms from the rows of U above it.
func (m *Normal) gather(i, j int) {
	tile := m.factor.tile(i, j)
	floats.ScaleTo(tile, -1, m.gram.tile(i, j))
	for l := 0; l < i*side; l += factorChunk {
		m.kernels.AddProduct(extent(m.n, side, i), side, min(factorChunk, i*side-l),
			m.factor[i][l*ld:], 1, ld, m.factor[j][l*ld:], ld, tile, ld)
	}
}

// eliminate finishes a gathered tile by substitution, which unlike a product
// with the diagonal tile's inverse is stable however small the shift. It returns
// false at a pivot that is not positive.
func (m *Normal) eliminate(i, j int) bool {
	diagonal, tile, rows := m.factor.tile(i, i), m.factor.tile(i, j), extent(m.n, side, i)
	for r := range rows {
		group, row := r-r%eliminationGroup, tile[r*ld:][:side]
		if r == group {
			m.kernels.AddProduct(min(eliminationGroup, rows-r), side, r, diagonal[r:], 1, ld, tile, ld, tile[r*ld:], ld)
		}
		m.kernels.AddProduct(1, side, r-group, diagonal[group*ld+r:], 1, ld, tile[group*ld:], ld, row, ld)

		pivot := diagonal[r*ld+r]
		if i == j {
			if pivot = math.Sqrt(-pivot); !(pivot > 0) || math.IsInf(pivot, 0) {
				return false
			}
			clear(row[:r])
		}
		floats.Scale(-1/pivot, row)
	}
	return true
}
