package train

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// settings are a problem and a method.
type settings struct {
	Problem problem.Statement
	Method  Method
}

func defaults() settings { return settings{problem.Paper(), DefaultMethod()} }

func preset(id string) settings {
	row := Presets[slices.IndexFunc(Presets, func(p Preset) bool { return p.ID == id })]
	return settings{row.Problem(), row.Method()}
}

func presetJob(t *testing.T, id string) Job { return jobFor(t, preset(id)) }

func jobFor(t testing.TB, s settings) Job {
	p, err := problem.New(s.Problem)
	if err != nil {
		t.Fatal(err)
	}
	return Job{Problem: p, Method: s.Method, Pool: parallel.NewPool(1), Judge: func(graph.Model) (Verdict, error) { return Verdict{}, nil }}
}

func mustRun(t testing.TB, job Job, resume *State) *State {
	t.Helper()
	s, err := Run(context.Background(), job, resume)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// requireConverges trains until the model has these values at the points.
func requireConverges(t *testing.T, job Job, tolerance float64, points graph.Points, want []exact.Values) {
	probe := graph.NewProbe(job.Pool, points)
	job.Tolerance, job.Judge = tolerance, func(m graph.Model) (v Verdict, err error) {
		f, err := probe.Fields(m)
		var size Verdict
		for i, w := range want {
			v.State, v.Control = math.Hypot(v.State, f.State[i]-w.State), math.Hypot(v.Control, f.Control[i]-w.Control)
			size.State, size.Control = math.Hypot(size.State, w.State), math.Hypot(size.Control, w.Control)
		}
		v.State, v.Control = v.State/size.State, v.Control/size.Control
		v.Met = max(v.State, v.Control) < tolerance
		return v, err
	}
	if state := mustRun(t, job, nil); state.Status != Converged {
		t.Errorf("%s with an error of %.1e after %d steps", state.Status, state.BestError, state.NewtonSteps)
	}
}

// midpoints are those of an n × n grid on the paper's square.
func midpoints(n int) (ticks []float64, at []geometry.Point) {
	ticks = floats.Span(make([]float64, n), -1+1/float64(n), 1-1/float64(n))
	for i := range n * n {
		at = append(at, geometry.Point{X1: ticks[i/n], X2: ticks[i%n]})
	}
	return ticks, at
}

// seriesJudge judges by the exact solution of the paper's problem.
func seriesJudge(job Job, tolerance float64) func(graph.Model) (Verdict, error) {
	ticks, at := midpoints(60)
	state, control := exact.Paper(job.Problem.Gamma.Low, ticks, ticks)
	probe := graph.NewProbe(job.Pool, graph.PointsAt(at, job.Problem.Middle()))
	return func(m graph.Model) (v Verdict, err error) {
		f, err := probe.Fields(m)
		v.State, v.Control = floats.Distance(f.State, state, 2)/floats.Norm(state, 2), floats.Distance(f.Control, control, 2)/floats.Norm(control, 2)
		v.Met = max(v.State, v.Control) < tolerance
		return v, err
	}
}

func TestPresetsFailAndSucceedAsInThePaper(t *testing.T) {
	if testing.Short() {
		t.Skip("40 000 epochs")
	}
	// Adam's error spikes now and then, and the last epoch may fall on a spike. One kernel set gives every x86 CPU the same run.
	if slices.Contains(kernel.Available(), "avx2") {
		t.Cleanup(kernel.Use("avx2"))
	}
	for id, succeeds := range map[string]bool{"1a": false, "1c": false, "1d": true, "3b": true} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			job := presetJob(t, id)
			v, err := seriesJudge(job, 0)(mustRun(t, job, nil).Best)
			t.Logf("state %.3f, control %.3f", v.State, v.Control)
			if err != nil || succeeds && !(v.State < 0.03 && v.Control < 0.06) || !succeeds && !(v.State > 0.1) {
				t.Errorf("unlike the paper (error: %v)", err)
			}
		})
	}
}

func TestDefaultSolverMeetsItsToleranceAndItsBound(t *testing.T) {
	job := jobFor(t, defaults())
	job.Tolerance, job.Judge, job.Method.NewtonSteps = 1e-5, seriesJudge(job, 1e-5), 60
	s := mustRun(t, job, nil)
	if s.Status != Converged {
		t.Fatalf("%s at %.1e", s.Status, s.BestError)
	}
	// The error in the bound's norm lies between the state's and the control's.
	last := s.History[len(s.History)-1]
	_, at := midpoints(120)
	bound, ok, err := NewBounder(job.Problem, Balanced, s.Best).Bound(job.Pool, job.Problem.Middle(), at, slices.Repeat([]float64{1}, len(at)))
	if err != nil || !ok || bound < max(last.State, last.Control) || bound > 50*max(last.State, last.Control) {
		t.Errorf("bound %.1e (%t, %v) for errors of %.1e and %.1e", bound, ok, err, last.State, last.Control)
	}
}

// growing is a cheap run of the default solver that adds both points and width.
func growing(t *testing.T) Job {
	s := defaults()
	s.Problem.Gamma, s.Problem.Target, s.Method.Epochs, s.Method.NewtonSteps = "0.1", "sin(60*x1*x2)", 5, 17
	job := jobFor(t, s)
	job.Tolerance = 1e-9
	return job
}

func TestBitsDependOnNeitherThreadsNorInterruptions(t *testing.T) {
	jobs := map[string]Job{}
	if !testing.Short() {
		jobs["growing"] = growing(t)
	}
	linear := defaults()
	linear.Problem.Params, linear.Problem.Target, linear.Method.NewtonSteps = "a=0..1,b=0..1", "x1<0 ? a : b", 9
	jobs["superposed"] = jobFor(t, linear)
	for i, id := range []string{"3a", "1b", "3b", "4c"} {
		job := presetJob(t, id)
		job.Method.Hidden, job.Method.Points, job.Method.Epochs, job.Method.NewtonSteps = []int{7, 5}, 150, 28, 3*(i%2)
		job.Method.GammaSamples, job.Method.Weights.Interval = 3, 7
		jobs[id] = job
	}
	for name, job := range jobs {
		straight := mustRun(t, job, nil)
		if name == "growing" && (straight.Round.Draw < 2 || straight.Hidden[0] == straight.Best.Hidden[0]) {
			t.Error("the run never grew")
		}
		job.Pool = parallel.NewPool(3)
		var s *State
		for s == nil || s.Status == Interrupted {
			ctx, cancel := context.WithCancel(t.Context())
			ticks := 0
			job.Progress = func(p Progress) {
				if p.Phase == Preparing {
					return
				}
				if ticks++; ticks == 7 { // which also falls on the last epoch
					cancel()
				}
			}
			next, err := Run(ctx, job, s)
			cancel()
			stored, storeErr := json.Marshal(next)
			s = new(State)
			if err := errors.Join(err, storeErr, json.Unmarshal(stored, s)); err != nil {
				t.Fatal(err)
			}
		}
		job.Pool.Close()
		if !slices.Equal(s.Theta, straight.Theta) || !slices.Equal(s.Best.Theta, straight.Best.Theta) || len(s.History) != len(straight.History) {
			t.Errorf("%s: another result", name)
		}
	}
}

func TestDivergenceStopsAtOnceAndNamesTheTerm(t *testing.T) {
	for _, c := range []struct {
		spoil  func(*settings)
		reason string
	}{
		{func(s *settings) { s.Method.LearningRate = 1e30 }, `the loss of the term "state"`},
		{func(s *settings) { s.Problem.Domain, s.Problem.Target = "rect(-1e-5,1e-5,-1e-5,1e-5)", "1" }, `the squared gradient of the term "state"`},
	} {
		spoilt := preset("1c")
		c.spoil(&spoilt)
		s := mustRun(t, jobFor(t, spoilt), nil)
		if _, err := json.Marshal(s); err != nil || s.Status != Diverged || s.Epochs != 1 || !strings.HasPrefix(s.Reason, c.reason) {
			t.Errorf("%s after %d epochs: %s (%v); want %s after 1", s.Status, s.Epochs, s.Reason, err, c.reason)
		}
	}
}

func TestNetworkThatCannotGrowRestartsAndThenGivesUp(t *testing.T) {
	job := jobFor(t, defaults())
	job.Tolerance, job.Method.Hidden, job.Method.Points = 1e-6, []int{1}, 128
	if s := mustRun(t, job, nil); s.Status != Missed || s.Round.Restarts != mostRestarts || len(s.Hidden) != 1 || s.Hidden[0] != 1 || s.Points != 128 {
		t.Errorf("%s after %d restarts, with %v on %d points", s.Status, s.Round.Restarts, s.Hidden, s.Points)
	}
}

func TestGradedPointsIntegrate(t *testing.T) {
	s := defaults()
	s.Problem.Domain, s.Problem.Gamma = "disc(0,0,2) - disc(0,0,1)", "1e-5"
	p := jobFor(t, s).Problem
	// The guide is large on one side, which must move points there and leave the integral alone.
	points := graded(allCases(p), nil, 4000, func(at graph.Points) (sizes []float64) {
		for _, x := range at.X2 {
			sizes = append(sizes, math.Exp(3*x))
		}
		return sizes
	}, random(1, 0, 0))
	mean, above := 0.0, 0
	for i, w := range points.Weight {
		mean += w * (points.X1[i]*points.X1[i] + points.X2[i]*points.X2[i] + points.X2[i])
		if points.X2[i] > 0 {
			above++
		}
	}
	if math.Abs(mean-2.5) > 0.02 || above < 2400 || points.Len() > 4001 {
		t.Errorf("the mean of r² + x₂ is %v, want 2.5; %d of %d points are above", mean, above, points.Len())
	}
}
