package baseline

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pinnoc/internal/measure/exact"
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

func BenchmarkMany(b *testing.B) {
	for _, n := range []int{6, 64} {
		benchmark(b, fmt.Sprint(n, "-zones"), tiled(n), Options{Tolerance: 1e-4})
	}
	for _, n := range []int{20, 200, 2000} {
		benchmark(b, fmt.Sprint(n, "-sensors"), scattered(n, "1e-4"), Options{Tolerance: 1e-4})
	}
}

// BenchmarkFit reports its time in solves at the γ that it finds.
func BenchmarkFit(b *testing.B) {
	positive := scattered(20, "")
	positive.Lower = "0"
	for _, c := range []struct {
		name string
		statement
		misfit float64
	}{
		{"64-zones", tiled(64), 0.1}, {"thermocouples", thermocouples, 0.3}, {"200-sensors", scattered(200, ""), 0.08}, {"heaters", heaters, 3},
		{"positive", positive, 0.1}, {"paper", statement{}, 1}, {"sparse", stadler, 0.17}, {"plate", cooledPlate, 3}, {"radiating", engineering["radiating"].statement, 50},
	} {
		b.Run(c.name, func(b *testing.B) {
			var fitting, solving time.Duration
			for b.Loop() {
				in, start := instance(b, c.statement), time.Now()
				f, err := Fit(b.Context(), in, c.misfit, Options{Tolerance: 1e-4})
				if err != nil {
					b.Fatal(err)
				}
				fitting, c.Gamma = fitting+time.Since(start), fmt.Sprint(f.Gamma)
				in, start = instance(b, c.statement), time.Now()
				if _, err := Solve(b.Context(), in, Options{Tolerance: 1e-4}); err != nil {
					b.Fatal(err)
				}
				solving += time.Since(start)
			}
			b.ReportMetric(float64(fitting)/float64(solving), "solves")
		})
	}
}

// BenchmarkOverTime reports the true error too, where that is known.
func BenchmarkOverTime(b *testing.B) {
	step, decay := exact.StepInTime().Solve(), exact.Decay()
	clash := stepInTime(func(h *exact.Heating) { h.Initial = 1 })
	final := stepInTime(func(h *exact.Heating) { h.Target, h.FinalTarget = nil, h.Target })
	for _, c := range []struct {
		name       string
		truth      exact.Evolution
		tolerances []float64
	}{
		{"step", step, []float64{1e-2, 1e-3, 1e-4, 1e-5}}, {"decay", decay, []float64{1e-3, 1e-5}}, {"clash", clash, []float64{1e-3, 1e-4}},
		{"final", final, []float64{1e-3}}, {"warm-up", exact.Evolution{Statement: warmUp}, []float64{1e-3, 1e-4}},
	} {
		for _, tolerance := range c.tolerances {
			b.Run(fmt.Sprintf("%s/%.0e", c.name, tolerance), func(b *testing.B) {
				var s *Solution
				var err error
				for in := instance(b, c.truth.Statement); b.Loop(); {
					if s, err = Solve(b.Context(), in, Options{Tolerance: tolerance}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(s.Unknowns), "unknowns")
				b.ReportMetric(float64(len(s.Steps)-1), "steps")
				b.ReportMetric(s.Estimate, "estimate")
				if c.truth.At != nil {
					e := errorsOverTime(s, c.truth, 5)
					b.ReportMetric(max(e.State, e.Control), "error")
				}
			})
		}
	}
}
