package network

import (
	"fmt"
	"testing"

	"pinnoc/internal/compute/kernel"
)

// BenchmarkSweep measures a forward and a backward sweep of one block on one
// core. Only the operations of the matrix products are counted.
func BenchmarkSweep(b *testing.B) {
	b.Run("float32", benchmarkSweep[float32])
	b.Run("float64", benchmarkSweep[float64])
}

func benchmarkSweep[T kernel.Float](b *testing.B) {
	for _, shape := range []Shape{
		{2, []int{40, 40, 20}, 2}, {3, []int{40, 40, 40, 40}, 2}, {2, []int{128, 128, 128}, 2},
		{2, []int{16, 16}, 2}, {2, []int{17, 33, 50}, 2},
	} {
		b.Run(fmt.Sprint(shape.Hidden), func(b *testing.B) {
			e, s := newExample(shape), NewSweep[T](shape, Channels)
			theta, inputs, cotangent := convert[T](e.theta), convert[T](e.inputs), convert[T](e.cotangent)
			gradient := make([]T, len(theta))
			for b.Loop() {
				s.Forward(theta, inputs)
				s.Backward(theta, cotangent, gradient)
			}
			products := -shape.Inputs * shape.Hidden[0] // the inputs need no cotangent
			for _, l := range s.layers {
				products += 3 * l.in * l.out
			}
			b.ReportMetric(float64(2*products*Channels*Block)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
