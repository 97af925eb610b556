package train

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/compute/parallel"
)

// The explicit Jacobians here are finite differences of the plain residuals.
func TestTracesAndGradientsMatchAnExplicitJacobian(t *testing.T) {
	for id, terms := range map[string]int{"1b": 5, "1d": 2, "4c": 6} {
		job := presetJob(t, id)
		job.Method.Hidden, job.Method.Points, job.Method.BoundaryPoints, job.Method.GammaSamples = []int{5, 3}, 70, 9, 3
		checkTerms(t, job, terms)
	}
}

func checkTerms(t *testing.T, job Job, count int) {
	r := newTrainer(t.Context(), job, nil)
	if err := r.begin(); err != nil {
		t.Fatal(err)
	}
	s, groups := r.state, r.system.collocate(r.state, pointStream)
	now := terms[float64]{objectiveOn[float64](r, groups), s.Theta}
	var losses, traces, variances []float64
	for _, g := range groups {
		m := g.points.Len()
		g.points.Weight = slices.Repeat([]float64{1}, m)
		for k := range g.terms {
			residual := func(dst, theta []float64) {
				copy(dst, r.system.parts[g.part].program.Evaluate(r.Pool, g.points, s.Hidden, theta)[k])
			}
			values, jacobian := make([]float64, m), mat.NewDense(m, len(s.Theta), nil)
			residual(values, s.Theta)
			fd.Jacobian(jacobian, residual, s.Theta, &fd.JacobianSettings{Formula: fd.Central})
			var kernel mat.Dense
			var gradient mat.VecDense
			kernel.Mul(jacobian, jacobian.T())
			gradient.MulVec(jacobian.T(), mat.NewVecDense(m, values))
			losses, traces = append(losses, floats.Dot(values, values)/float64(2*m)), append(traces, kernel.Trace())
			variances = append(variances, stat.PopVariance(gradient.RawVector().Data, nil)/float64(m*m))
		}
	}
	if len(losses) != count || len(s.Terms) != count {
		t.Fatalf("the terms are %q, want %d", s.Terms, count)
	}
	for what, pair := range map[string][2][]float64{"losses": {now.Losses(), losses}, "traces": {now.Traces(), traces}, "variances": {now.GradientVariances(), variances}} {
		if !slices.EqualFunc(pair[0], pair[1], func(got, want float64) bool { return math.Abs(got/want-1) < 1e-6 }) {
			t.Errorf("%s of %q: got %v, want %v", what, s.Terms, pair[0], pair[1])
		}
	}
}

func TestAnEpochAllocatesLittle(t *testing.T) {
	allocated := func(epochs int) float64 {
		job := presetJob(t, "1d")
		job.Method.Epochs = epochs
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		// On a clock that stands still, a busy machine takes no more snapshots than an idle one.
		synctest.Test(t, func(t *testing.T) { mustRun(t, job, nil) })
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	allocated(1)
	// θ alone is 10 kB, and one block's activations are 200 kB.
	if perEpoch := (allocated(101) - allocated(1)) / 100; perEpoch > 20_000 {
		t.Errorf("an epoch allocates %.0f bytes", perEpoch)
	} else {
		t.Logf("an epoch allocates %.0f bytes", perEpoch)
	}
}

func BenchmarkEpoch(b *testing.B) {
	s := preset("1d")
	job := jobFor(b, s)
	job.Method.Epochs, job.Pool = b.N, parallel.NewPool(runtime.GOMAXPROCS(0))
	defer job.Pool.Close()
	b.ReportAllocs()
	mustRun(b, job, nil)
}
