package dense

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"pinnoc/internal/compute/kernel"
)

// The benchmarks use as many workers as -cpu says.

func reportFlops(b *testing.B, flops int, call func()) {
	for b.Loop() {
		call()
	}
	b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func BenchmarkNormal(b *testing.B) {
	const blocks, panels = 32, 2
	for _, n := range []int{400, 1000, 2500} {
		block, shift := randomMatrix(panels*n, kernel.Block).RawMatrix().Data, slices.Repeat([]float64{1}, n)
		fill := func(_, _ int, dst []float64) { copy(dst, block) }
		factored := func(b *testing.B) *Normal {
			m := NewNormal(newPool(b, runtime.GOMAXPROCS(0)), n)
			m.Build(context.Background(), batchBlocks, panels, fill)
			m.Factor(shift)
			return m
		}
		b.Run(fmt.Sprint("Build/", n), func(b *testing.B) {
			m := factored(b)
			reportFlops(b, n*(n+1)*blocks*panels*kernel.Block, func() { m.Build(context.Background(), blocks, panels, fill) })
		})
		b.Run(fmt.Sprint("Factor/", n), func(b *testing.B) {
			m := factored(b)
			reportFlops(b, n*n*n/3, func() { m.Factor(shift) })
		})
		b.Run(fmt.Sprint("Solve/", n), func(b *testing.B) {
			m, x := factored(b), make([]float64, n)
			reportFlops(b, 2*n*n, func() { copy(x, shift); m.Solve(x) })
		})
	}
}

func BenchmarkLeastSquares(b *testing.B) {
	const rows, n = 3000, 1000
	pool, columns := newPool(b, runtime.GOMAXPROCS(0)), columnsOf(randomMatrix(rows, n+1))
	reportFlops(b, 2*rows*n*n, func() { LeastSquares(pool, columns[:n], columns[n:], 1e-10) })
}
