package dense

import (
	"pinnoc/internal/kernel"
	"pinnoc/internal/parallel"
)

const (
	// panelsPerSum is the depth of one pass over a tile: enough to outweigh the
	// sums across lanes, and little enough for its rows to stay in cache.
	panelsPerSum = 4
	// batchBlocks is the least number of blocks that are filled at a time.
	batchBlocks = 2 * panelsPerSum
	// diagonalStep is the width of the stairs that cover a diagonal tile's upper half.
	diagonalStep = 8
)

// Normal holds the matrix JᵀJ of the normal equations, and a Cholesky factor.
// It sees J a few blocks of rows at a time. Its methods use the pool, so they
// must not be called from one of the pool's loops.
type Normal struct {
	pool    *parallel.Pool
	kernels *kernel.Set[float64]
	n       int
	gram    triangle // JᵀJ
	factor  triangle // U, where UᵀU = JᵀJ + diag(shift)
	tiles   [][2]int // the diagonal's come last, as they are half the work
	batch   []float64
	unknown []float64 // Solve's vector, padded to whole tiles
	partial []float64 // Solve's sums, side for each chunk
}

// NewNormal returns the normal equations for n unknowns.
func NewNormal(pool *parallel.Pool, n int) *Normal {
	m := &Normal{pool: pool, kernels: kernel.For[float64](), n: n, gram: newTriangle(n), factor: newTriangle(n)}
	for i := range m.gram {
		for j := i + 1; j < len(m.gram); j++ {
			m.tiles = append(m.tiles, [2]int{i, j})
		}
	}
	for i := range m.gram {
		m.tiles = append(m.tiles, [2]int{i, i})
	}
	m.unknown = kernel.Aligned[float64](len(m.gram) * side)
	m.partial = kernel.Aligned[float64](pieces(n, solveChunk) * side)
	return m
}

// Build computes JᵀJ. For each block, fill must write all of dst: that many
// consecutive panels [n][kernel.Block] of Jᵀ. It is called in parallel.
func (m *Normal) Build(blocks, panels int, fill func(worker, block int, dst []float64)) {
	// A batch is a whole number of sums, so its size has no effect on rounding.
	perBatch := pieces(m.pool.Workers(), batchBlocks) * batchBlocks
	blockSize := panels * m.n * kernel.Block
	if size := min(perBatch, blocks) * blockSize; len(m.batch) < size {
		m.batch = kernel.Aligned[float64](size)
	}
	m.pool.For(len(m.gram), func(_, j int) { clear(m.gram[j]) })

	var first, count int
	fillBlock := func(worker, i int) { fill(worker, first+i, m.batch[i*blockSize:(i+1)*blockSize]) }
	addTile := func(_, t int) { m.addPanels(m.tiles[t][0], m.tiles[t][1], count*panels) }
	for ; first < blocks; first += perBatch {
		count = min(perBatch, blocks-first)
		m.pool.For(count, fillBlock)
		m.pool.For(len(m.tiles), addTile)
	}
}

// addPanels adds the batch's share to tile (i, j) of JᵀJ.
func (m *Normal) addPanels(i, j, panels int) {
	const block = kernel.Block
	rows, columns, tile := extent(m.n, side, i), extent(m.n, side, j), m.gram.tile(i, j)
	for sum := range pieces(panels, panelsPerSum) {
		depth := kernel.Depth{Length: block, Runs: extent(panels, panelsPerSum, sum), Stride: m.n * block}
		jt := m.batch[sum*panelsPerSum*depth.Stride:]
		a, b := jt[i*side*block:], jt[j*side*block:]
		if i < j {
			m.kernels.AddDots(rows, columns, depth, a, block, b, block, tile, ld)
			continue
		}
		for c := 0; c < columns; c += diagonalStep {
			end := min(c+diagonalStep, columns)
			m.kernels.AddDots(end, end-c, depth, a, block, b[c*block:], block, tile[c:], ld)
		}
	}
}

// Diagonal returns the diagonal of JᵀJ.
func (m *Normal) Diagonal() []float64 {
	diagonal := make([]float64, m.n)
	for i := range diagonal {
		diagonal[i] = m.gram[i/side][i*ld+i%side]
	}
	return diagonal
}
