package kernel

import (
	"fmt"
	"testing"
)

func reportFlops(b *testing.B, flops int, call func()) {
	for b.Loop() {
		call()
	}
	b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func inBothPrecisions(b *testing.B, single func(*testing.B, *Set[float32]), double func(*testing.B, *Set[float64])) {
	b.Run("float32", func(b *testing.B) { single(b, For[float32]()) })
	b.Run("float64", func(b *testing.B) { double(b, For[float64]()) })
}

func filled[T Float](n int) []T {
	s := Aligned[T](n)
	for i := range s {
		s[i] = T(i%7-3) / 8
	}
	return s
}

// BenchmarkPeak measures one core's rate of multiply-adds on registers alone.
func BenchmarkPeak(b *testing.B) { inBothPrecisions(b, benchmarkPeak, benchmarkPeak) }

func benchmarkPeak[T Float](b *testing.B, k *Set[T]) {
	const rounds = 10000
	if k.assembly == nil {
		b.Skip("this CPU has no vector kernels")
	}
	reportFlops(b, rounds*k.assembly.peakFlops, func() { k.assembly.peak(rounds) })
}

// BenchmarkLayer measures the two products of a square layer on a block of jets.
func BenchmarkLayer(b *testing.B) { inBothPrecisions(b, benchmarkLayer, benchmarkLayer) }

func benchmarkLayer[T Float](b *testing.B, k *Set[T]) {
	const width = Channels * Block
	ld := RowStride[T](width)
	for _, n := range []int{16, 17, 33, 40, 50, 128} {
		weights, in, out := filled[T](n*n), filled[T](n*ld), filled[T](n*ld)
		b.Run(fmt.Sprint("Product/", n), func(b *testing.B) {
			reportFlops(b, 2*n*n*width, func() { k.Product(n, width, n, weights, n, 1, in, ld, out, ld) })
		})
		b.Run(fmt.Sprint("AddDots/", n), func(b *testing.B) {
			reportFlops(b, 2*n*n*width, func() { k.AddDots(n, n, Contiguous(width), out, ld, in, ld, weights, n) })
		})
	}
}

func BenchmarkFunctions(b *testing.B) { inBothPrecisions(b, benchmarkFunctions, benchmarkFunctions) }

func benchmarkFunctions[T Float](b *testing.B, k *Set[T]) {
	x, y := filled[T](16*Block), filled[T](16*Block)
	for i, function := range []func(dst, a []T){k.Tanh, k.Exp} {
		b.Run([]string{"Tanh", "Exp"}[i], func(b *testing.B) {
			for b.Loop() {
				function(y, x)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(x)), "ns/value")
		})
	}
}
