package task

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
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
	cases := measure.StoppingCases(r.problem)
	r.references = make([]*measure.Reference, len(cases))
	err = r.fem.each(t.Context(), cases, func(i int, one solved) error {
		r.references[i] = measure.NewReference(one.instance, one.Case, one.solution)
		r.references[i].Estimate = 10
		return nil
	})
	if err := errors.Join(err, r.complete(t.Context(), nil)); err != nil {
		t.Fatal(err)
	}
	if r.Round == 0 || r.Report.Status != "missed" || !strings.Contains(r.Report.Reason, "cannot certify") {
		t.Fatalf("round %d, %+v", r.Round, r.Report.Header)
	}
	for _, c := range r.Report.Cases[1 : len(r.Report.Cases)-1] {
		if c.Errors.Control.L2 > s.Tolerance || slices.ContainsFunc(r.Added, func(a problem.Case) bool { return a.Gamma == c.Gamma }) {
			t.Errorf("γ = %v has an error of %v, or played a part in stopping", c.Gamma, c.Errors.Control.L2)
		}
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

func TestPanicOnAnotherGoroutineBecomesAnError(t *testing.T) {
	err := together(func() error { return nil }, func() error { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}
