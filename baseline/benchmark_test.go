package baseline

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func benchmark(b *testing.B, name string, s statement, o Options) {
	b.Run(name, func(b *testing.B) {
		in := instance(b, s)
		for b.Loop() {
			solution, err := Solve(b.Context(), in, o)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(solution.Unknowns), "unknowns")
		}
	})
}

func BenchmarkGivenMesh(b *testing.B) {
	for _, cells := range []int{64, 128, 256, 500} {
		benchmark(b, fmt.Sprint(cells), statement{}, Options{Cells: cells, Order: 2})
	}
}

func BenchmarkAdaptedMesh(b *testing.B) {
	benchmark(b, "paper-1e-4", statement{}, Options{Tolerance: 1e-4})
	benchmark(b, "paper-1e-7", statement{}, Options{Tolerance: 1e-7})
	benchmark(b, "small-gamma", statement{Gamma: "1e-6"}, Options{Tolerance: 1e-5})
	benchmark(b, "bounded", boundedPaper, Options{Tolerance: 1e-5})
	benchmark(b, "semilinear", semilinear, Options{Tolerance: 1e-5})
	benchmark(b, "l-shape", lShaped, Options{Tolerance: 1e-5})
	benchmark(b, "disc-target", discTarget, Options{Tolerance: 1e-5})
}

func BenchmarkEngineering(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(engineering)) {
		benchmark(b, name, engineering[name].statement, Options{})
	}
}
