package dense

import (
	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/kernel"
)

// solveChunk is the number of rows in a column of tiles that a worker takes.
const solveChunk = 256

// Solve replaces x by (JᵀJ + diag(shift))⁻¹x, after a successful Factor.
func (m *Normal) Solve(x []float64) {
	clear(m.unknown[copy(m.unknown, x[:m.n]):])
	m.solveLower(m.unknown)
	m.solveUpper(m.unknown)
	copy(x, m.unknown[:m.n])
}

// solveLower replaces x by U⁻ᵀx.
func (m *Normal) solveLower(x []float64) {
	var j int
	sumChunk := func(_, chunk int) {
		top := chunk * solveChunk
		m.kernels.Product(1, side, extent(j*side, solveChunk, chunk), x[top:], 0, 1,
			m.factor[j][top*ld:], ld, m.partial[chunk*side:], side)
	}
	for j = range m.factor {
		part, chunks := x[j*side:][:side], pieces(j*side, solveChunk)
		m.pool.For(chunks, sumChunk)
		for chunk := range chunks {
			m.kernels.Sub(part, part, m.partial[chunk*side:][:side])
		}
		diagonal, size := m.factor.tile(j, j), extent(m.n, side, j)
		for r := range size {
			row := diagonal[r*ld:][:size]
			part[r] /= row[r]
			floats.AddScaled(part[r+1:size], -part[r], row[r+1:])
		}
	}
}

// solveUpper replaces x by U⁻¹x.
func (m *Normal) solveUpper(x []float64) {
	var j int
	negated := m.partial[:side]
	updateChunk := func(_, chunk int) {
		top := chunk * solveChunk
		m.kernels.AddDots(1, extent(j*side, solveChunk, chunk), kernel.Contiguous(side),
			negated, 0, m.factor[j][top*ld:], ld, x[top:], 0)
	}
	for j = len(m.factor) - 1; j >= 0; j-- {
		part, diagonal, size := x[j*side:][:side], m.factor.tile(j, j), extent(m.n, side, j)
		for r := size - 1; r >= 0; r-- {
			row := diagonal[r*ld:][:size]
			part[r] = (part[r] - floats.Dot(row[r+1:], part[r+1:size])) / row[r]
		}
		floats.ScaleTo(negated, -1, part)
		m.pool.For(pieces(j*side, solveChunk), updateChunk)
	}
}
