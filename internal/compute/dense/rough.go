package dense

import (
	"context"

	"pinnoc/internal/compute/kernel"
)

// rough is the memory of BuildRoughly.
type rough struct {
	batch  []float32
	blocks [][]float64 // for each worker
	tiles  [][]float32
}

// BuildRoughly is Build with the products in float32, which is twice as fast. Each batch's sum is added in float64,
// so an element is good to about 1e-7 of the root of its two diagonal ones.
func (m *Normal) BuildRoughly(ctx context.Context, blocks, panels int, fill func(worker, block int, dst []float64)) {
	r, blockSize := &m.rough, panels*m.n*kernel.Block
	if len(r.batch) != batchBlocks*blockSize {
		*r = rough{batch: kernel.Aligned[float32](batchBlocks * blockSize)}
		for range m.pool.Workers() {
			r.blocks, r.tiles = append(r.blocks, kernel.Aligned[float64](blockSize)), append(r.tiles, kernel.Aligned[float32](side*ld))
		}
	}
	m.pool.For(len(m.gram), func(_, j int) { clear(m.gram[j]) })
	for first := 0; first < blocks && ctx.Err() == nil; first += batchBlocks {
		count := min(batchBlocks, blocks-first)
		m.pool.For(count, func(worker, i int) {
			fill(worker, first+i, r.blocks[worker])
			dst := r.batch[i*blockSize:][:blockSize]
			for l, v := range r.blocks[worker][:blockSize] {
				dst[l] = float32(v)
			}
		})
		m.pool.For(len(m.strips), func(worker, i int) { m.addPanelsRoughly(m.strips[i], count*panels, r.tiles[worker]) })
	}
}

// addPanelsRoughly adds the batch's share to a strip of JᵀJ, by way of a tile in float32.
func (m *Normal) addPanelsRoughly(s strip, panels int, tile []float32) {
	const perSum = 2 * panelsPerSum // which take as much cache
	kernels := kernel.For[float32]()
	for j := s.columns.start; j < s.columns.end; j++ {
		clear(tile)
		for sum := range pieces(panels, perSum) {
			depth := kernel.Depth{Length: kernel.Block, Runs: extent(panels, perSum, sum), Stride: m.n * kernel.Block}
			addTile(kernels, m.n, s.row, j, depth, m.rough.batch[sum*perSum*depth.Stride:], tile)
		}
		dst := m.gram.tile(s.row, j)[:len(tile)]
		for l, v := range tile {
			dst[l] += float64(v)
		}
	}
}

// Rounding is for each unknown a shift that outweighs the errors of BuildRoughly.
func (m *Normal) Rounding() []float64 {
	shifts := make([]float64, m.n)
	for i := range shifts {
		shifts[i] = 2e-7 * m.gram.tile(i/side, i/side)[i%side*(ld+1)]
	}
	return shifts
}
