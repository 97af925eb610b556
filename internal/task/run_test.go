package task

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/samples"
	"pinnoc/internal/train"
)

func TestFamilyStoppedTooSoonTrainsOnAndReportsOnFreshCases(t *testing.T) {
	s := config.Default()
	s.Problem.Gamma, s.Tolerance = "0.1..1", 2e-2
	r, err := openRun(Request{Settings: s}, t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.close()
	// Stopping cases whose baselines claim to be poor let any model pass.
	if err := r.stopping.choose(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, reference := range r.stopping.references {
		reference.Estimate = 10
	}
	if err := r.complete(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if r.Round == 0 || r.Report.Status != "missed" || !strings.Contains(r.Report.Reason, "cannot certify") {
		t.Fatalf("round %d, %+v", r.Round, r.Report.Header)
	}
	fresh := 0
	for _, c := range r.Report.Cases {
		if find(r.stopping.references, problem.Case{Gamma: c.Gamma}) != nil {
			continue
		}
		if fresh++; c.Errors.Control.L2 > s.Tolerance {
			t.Errorf("γ = %v has an error of %v", c.Gamma, c.Errors.Control.L2)
		}
	}
	if fresh < 5 {
		t.Errorf("only %d reported cases played no part in stopping", fresh)
	}
}

func TestCasesAreSolvedUnlessTheResidualsClearThem(t *testing.T) {
	s := config.Default()
	s.Problem.Domain, s.Problem.Params, s.Problem.Target = "rect(0,1,0,1)", "a=0..1,b=0..1,c=0..1,d=0..1", "(4+a+b+c+d)*sin(pi*x1)*sin(pi*x2)"
	s.Tolerance, s.Mesh, s.Order, s.Method.Hidden, s.Method.Points = 2e-2, 4, 3, []int{8, 8}, 512
	r, err := openRun(Request{Settings: s}, t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.close()
	r.stopping.room = 6
	if err := r.complete(t.Context(), nil); err != nil || r.Report.Status != "converged" {
		t.Fatal(err, r.Report)
	}
	all := append(measure.Corners(r.problem), measure.Between(r.problem)...)
	unmeasured := func(j *assessor, cases []problem.Case) int {
		return len(slices.DeleteFunc(slices.Clone(cases), j.isMeasured))
	}
	if held, left := len(r.stopping.references), unmeasured(r.assessor, r.stopping.cases); held > 7 || left > 0 || unmeasured(r.assessor, all) < len(all)/2 {
		t.Errorf("%d solutions are held; %d stopping cases and %d of %d others were not measured", held, left, unmeasured(r.assessor, all), len(all))
	}

	blind := &assessor{settings: s, pool: r.job.Pool, stopping: r.stopping, state: r.State, bounder: r.assessor.bounder,
		search: measure.NewSearch(r.problem, func(_ context.Context, cases []problem.Case) (errors []float64, _ error) {
			for _, c := range cases {
				errors = append(errors, math.Pow(100, c.Params[0]))
			}
			return errors, nil
		})}
	if _, err := blind.checkSuspects(t.Context()); err != nil || unmeasured(blind, all) > len(all)/4 {
		t.Errorf("estimates that mean nothing cleared %d of %d cases (%v)", unmeasured(blind, all), len(all), err)
	}
}

func TestIdentityIsTheProblemAndTheMethod(t *testing.T) {
	with := func(change func(*config.Settings)) string {
		s := config.Default()
		change(&s)
		return Identity(s)
	}
	seen := []string{"", Identity(config.Default())}
	if same := with(func(s *config.Settings) {
		s.Problem.Gamma, s.Problem.Target, s.Tolerance, s.Mesh, s.At = "0.001", "3 * (x1 >= 0.0)", 1e-5, 32, "at.csv"
	}); same != seen[1] {
		t.Error("spelling or the tolerance changed the identity")
	}
	for i, change := range []func(*config.Settings){
		func(s *config.Settings) { s.Method.Seed++ },
		func(s *config.Settings) { s.Method.Without.Layers = true },
		func(s *config.Settings) { s.Problem.Gamma = "0.0010000000000001" },
		func(s *config.Settings) { s.Problem.Target = "3.0000000000001*(x1>=0)" },
		func(s *config.Settings) { s.Problem.Domain = "rect(-1,1,-1,1.0000000000001)" },
		func(s *config.Settings) { s.Problem.Lower = "1" },
		func(s *config.Settings) { s.Problem.Upper = "1" },
		func(s *config.Settings) { s.Problem.Source = "1" },
		func(s *config.Settings) { s.Problem.Boundary = "1" },
		func(s *config.Settings) { s.Problem.Reaction = "y" },
		func(s *config.Settings) { s.Problem.Params, s.Problem.Target = "a=1..2", "a" },
		func(s *config.Settings) { s.Problem.Params, s.Problem.Target = "a=1..3", "a" },
	} {
		id := with(change)
		if slices.Contains(seen, id) {
			t.Errorf("change %d gave no new identity", i)
		}
		seen = append(seen, id)
	}
}

func TestIdentityCoversTheDataOverTime(t *testing.T) {
	level := func(v float64) *samples.Data {
		return &samples.Data{X1: []float64{-1, 1, -1, 1}, X2: []float64{-1, -1, 1, 1}, Values: []float64{v, v, v, 2 * v}}
	}
	seen := []string{"", Identity(config.Default())}
	for i, change := range []func(*problem.Statement){
		func(*problem.Statement) {},
		func(s *problem.Statement) { s.Duration = "1.0000000000001" },
		func(s *problem.Statement) { s.Initial = "1" },
		func(s *problem.Statement) { s.Capacity = "2" },
		func(s *problem.Statement) { s.FinalTarget = "1" },
		func(s *problem.Statement) { s.FinalTarget, s.FinalObserve = "1", "2" },
		func(s *problem.Statement) { s.Initial, s.InitialSamples = "y.csv", level(1) },
		func(s *problem.Statement) { s.Initial, s.InitialSamples = "y.csv", level(2) },
		func(s *problem.Statement) { s.FinalTarget, s.FinalSamples = "y.csv", level(1) },
		func(s *problem.Statement) { s.FinalTarget, s.FinalSamples = "y.csv", level(2) },
	} {
		s := config.Default()
		s.Problem.Duration, s.Problem.Initial = "1", "0"
		if change(&s.Problem); slices.Contains(seen, Identity(s)) {
			t.Errorf("change %d gave no new identity", i)
		}
		seen = append(seen, Identity(s))
	}
}

func TestPanicOnAnotherGoroutineBecomesAnError(t *testing.T) {
	err := together(func() error { return nil }, func() error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}

func TestBoundBelowTheMeasuredErrorIsLeftOut(t *testing.T) {
	s := config.Default()
	s.Problem.Gamma, s.Tolerance = "0.1", 1e-2
	outcome, err := Train(t.Context(), s, t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	own, err := problem.New(s.Problem)
	if err != nil {
		t.Fatal(err)
	}
	// Against the baseline of another target, the model has an error that its residuals do not show.
	for target, kept := range map[string]bool{s.Problem.Target: true, "4*(x1>=0)": false} {
		s.Problem.Target = target
		p, err := problem.New(s.Problem)
		if err != nil {
			t.Fatal(err)
		}
		j := assessor{settings: s, state: outcome.State, bounder: train.NewBounder(own, s.Method.System, outcome.State.Best), stopping: &stoppingCases{problem: own, fem: newElements(p, s, 1)}}
		references, err := j.stopping.referencesFor(t.Context(), []problem.Case{p.Middle()})
		if err != nil {
			t.Fatal(err)
		}
		if a, err := j.assessCase(t.Context(), parallel.NewPool(1), references[0]); err != nil || (a.Bound != nil) != kept {
			t.Errorf("%s: bound %v for an error of %v (%v)", target, a.Bound, a.worst, err)
		}
	}
}
