package dense

import (
	"context"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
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
	strips  []strip
	batch   []float64
	rough   rough
	unknown []float64 // Solve's vector, padded to whole tiles
	partial []float64 // Solve's sums, side for each chunk
}

// NewNormal returns the normal equations for n unknowns.
func NewNormal(pool *parallel.Pool, n int) *Normal {
	m := &Normal{pool: pool, kernels: kernel.For[float64](), n: n, gram: newTriangle(n), factor: newTriangle(n)}
	m.strips = strips(len(m.gram), pool.Workers())
	m.unknown = kernel.Aligned[float64](len(m.gram) * side)
	m.partial = kernel.Aligned[float64](pieces(n, solveChunk) * side)
	return m
}

// Build computes JᵀJ. For each block, fill must write all of dst: that many
// consecutive panels [n][kernel.Block] of Jᵀ. It is called in parallel. If ctx
// is cancelled, Build returns soon and leaves JᵀJ incomplete.
func (m *Normal) Build(ctx context.Context, blocks, panels int, fill func(worker, block int, dst []float64)) {
	// A batch is a whole number of sums, so its size has no effect on rounding.
	perBatch := pieces(m.pool.Workers(), batchBlocks) * batchBlocks
	blockSize := panels * m.n * kernel.Block
	if size := min(perBatch, blocks) * blockSize; len(m.batch) < size {
		m.batch = kernel.Aligned[float64](size)
	}
	m.pool.For(len(m.gram), func(_, j int) { clear(m.gram[j]) })

	var first, count int
	fillBlock := func(worker, i int) { fill(worker, first+i, m.batch[i*blockSize:(i+1)*blockSize]) }
	addStrip := func(_, i int) { m.addPanels(m.strips[i], count*panels) }
	for ; first < blocks && ctx.Err() == nil; first += perBatch {
		count = min(perBatch, blocks-first)
		m.pool.For(count, fillBlock)
		m.pool.For(len(m.strips), addStrip)
	}
}

// addPanels adds the batch's share to a strip of JᵀJ.
func (m *Normal) addPanels(s strip, panels int) {
	for sum := range pieces(panels, panelsPerSum) {
		depth := kernel.Depth{Length: kernel.Block, Runs: extent(panels, panelsPerSum, sum), Stride: m.n * kernel.Block}
		for j := s.columns.start; j < s.columns.end; j++ {
			addTile(m.kernels, m.n, s.row, j, depth, m.batch[sum*panelsPerSum*depth.Stride:], m.gram.tile(s.row, j))
		}
	}
}

// addTile adds to the tile (i, j) of a matrix of order n.
func addTile[T kernel.Float](k *kernel.Set[T], n, i, j int, depth kernel.Depth, panels, tile []T) {
	const block = kernel.Block
	rows, columns := extent(n, side, i), extent(n, side, j)
	a, b := panels[i*side*block:], panels[j*side*block:]
	if i < j {
		k.AddDots(rows, columns, depth, a, block, b, block, tile, ld)
		return
	}
	for c := 0; c < columns; c += diagonalStep {
		end := min(c+diagonalStep, columns)
		k.AddDots(end, end-c, depth, a, block, b[c*block:], block, tile[c:], ld)
	}
}
