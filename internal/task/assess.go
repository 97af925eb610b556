package task

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
	"pinnoc/losses"
)

// An assessor reports on a trained model: on the usual cases, and on those in which a family is likeliest to fail.
type assessor struct {
	settings config.Settings
	pool     *parallel.Pool
	stopping *stoppingCases
	state    *train.State
	bounder  train.Bounder
	round    int            // of fresh cases
	added    []problem.Case // failed in an earlier round
	given    []problem.Case // if not nil, the only cases to report on
	queried  []problem.Case // by PINN_AT

	results  []assessment
	measured []measurement   // in a family: the results, and the cases that are measured but not reported
	search   *measure.Search // nil until it is needed
}

// An assessment is the model's result on one reported case.
type assessment struct {
	store.Case
	at        problem.Case
	estimate  float64 // of the baseline's own error
	worst     float64 // the error that the tolerance applies to
	confirmed bool    // the tolerance is shown to be met
	coarse    bool    // the baseline is not accurate enough to train against
}

// checkSuspects returns the cases for which a family's training stopped too soon, of those that are likeliest to fail.
func (a *assessor) checkSuspects(ctx context.Context) (failed []problem.Case, err error) {
	if a.state.Status != train.Converged || a.given != nil || !a.stopping.problem.Family() {
		return nil, nil
	}
	return a.pass(ctx, a.worstStopping, a.suspects, a.measureUncleared)
}

// pass goes through the stages, until one has cases that fail or ctx ends.
func (a *assessor) pass(ctx context.Context, stages ...stage) (failed []problem.Case, err error) {
	for _, stage := range stages {
		cases, err := stage(ctx)
		if err == nil {
			err = a.assessMore(ctx, cases)
		}
		if ctx.Err() != nil {
			return nil, nil
		}
		if failed = a.failures(); err != nil || len(failed) > 0 {
			return failed, err
		}
	}
	return nil, nil
}

// assess reports on the trained model. If training stopped too soon for some of the reported cases,
// it returns those, and the report is not to be used.
func (a *assessor) assess(ctx context.Context) (report store.Report, failed []problem.Case, err error) {
	report = newReport(a.settings, a.state, a.state.Stop)
	if !a.state.HasModel() {
		return report, nil, nil
	}
	if failed, err = a.pass(ctx, a.stages()...); err != nil || len(failed) > 0 {
		return report, failed, err
	}
	results, partial := a.results, false
	if ctx.Err() != nil {
		report.Header, partial = header(a.settings, train.Stopped(ctx)), a.stopping.problem.Family()
	}
	slices.SortFunc(results, func(r, other assessment) int { return measure.CompareCases(r.at, other.at) })
	largest := -1.0
	for _, r := range results {
		if !finite(r.worst, r.Objective, r.StateMin, r.StateMax, r.MaxMisfit, r.Errors.State.L2, r.Errors.Control.L2, r.Errors.Adjoint.L2, r.Between.State.L2, r.Between.Control.L2, r.Between.Adjoint.L2) {
			continue
		}
		if a.stopping.problem.Family() && r.worst > largest {
			report.Worst, largest = new(len(report.Cases)), r.worst
		}
		report.Cases = append(report.Cases, r.Case)
	}
	a.explain(&report.Header, results, partial)
	return report, nil, nil
}

// newReport has all but the cases.
func newReport(s config.Settings, state *train.State, end train.Stop) store.Report {
	return store.Report{Header: header(s, end), Epochs: state.Epochs, NewtonSteps: state.NewtonSteps, Hidden: append([]int{}, state.Best.Hidden...),
		Points: state.Points, MsPerEpoch: 1000 * state.AdamSeconds / float64(max(state.Epochs, 1)), Cases: []store.Case{}}
}

func header(s config.Settings, end train.Stop) store.Header {
	return store.Header{Status: string(end.Status), Reason: Reason(end), Settings: s.Environment()}
}

// A stage chooses some of the cases to report on.
type stage func(context.Context) ([]problem.Case, error)

// stages begin with what needs no solve, in case the time runs out, and go on with what is likeliest to fail.
func (a *assessor) stages() []stage {
	given := func(cases []problem.Case) stage {
		return func(context.Context) ([]problem.Case, error) { return cases, nil }
	}
	usual := given(measure.ReportedCases(a.stopping.problem, a.round))
	switch {
	case a.given != nil:
		return []stage{given(a.given)}
	case !a.stopping.problem.Family() || a.state.Status == train.Diverged:
		return []stage{usual}
	}
	return []stage{a.worstStopping, a.suspects, usual, a.measureUncleared}
}

// assessMore adds the cases that have no result yet. If ctx ends, it adds the first stopping case and those that it finished.
func (a *assessor) assessMore(ctx context.Context, cases []problem.Case) error {
	var unsolved []problem.Case
	for _, c := range measure.Distinct(cases) {
		reference := a.stopping.atHand(c)
		switch {
		case slices.ContainsFunc(a.results, func(r assessment) bool { return measure.CompareCases(r.at, c) == 0 }):
		case reference == nil:
			unsolved = append(unsolved, c)
		case ctx.Err() == nil || len(a.results) == 0:
			r, err := a.assessCase(ctx, a.pool, reference)
			if err != nil {
				return err
			}
			a.add(r)
		}
	}
	more, keeping := make([]*assessment, len(unsolved)), new(sync.Mutex)
	err := a.stopping.fem.each(ctx, unsolved, func(i int, s solved) error {
		pool := parallel.NewPool(s.workers)
		defer pool.Close()
		reference := a.stopping.newReference(s)
		r, err := a.assessCase(ctx, pool, reference)
		if err != nil {
			return err
		}
		more[i] = &r
		if a.fails(r) {
			keeping.Lock()
			defer keeping.Unlock()
			a.stopping.keep(reference)
		}
		return nil
	})
	for _, r := range more {
		if r != nil {
			a.add(*r)
		}
	}
	return err
}

func (a *assessor) add(r assessment) {
	a.results = append(a.results, r)
	a.note(measurement{r.at, r.Errors, r.worst})
}

// fails reports whether training should go on for this case. None is added twice, so that the rounds end.
func (a *assessor) fails(r assessment) bool {
	return a.state.Status == train.Converged && !r.confirmed && !r.coarse && !among(a.added)(r.at)
}

func (a *assessor) failures() (failed []problem.Case) {
	for _, r := range a.results {
		if a.fails(r) {
			failed = append(failed, r.at)
		}
	}
	return failed
}

func (a *assessor) assessCase(ctx context.Context, pool *parallel.Pool, reference *measure.Reference) (assessment, error) {
	instance, solution := reference.Solved()
	comparison, err := reference.Compare(pool, a.state.Best)
	if err != nil {
		return assessment{}, err
	}
	fem := a.stopping.fem.describe(ctx, reference)
	c := store.Case{Result: store.Result{Gamma: fem.Gamma, Params: fem.Params, Cost: comparison.Cost, Readings: comparison.Readings},
		BaselineObjective: fem.Objective, Errors: comparison.Errors, Between: comparison.Between, Vertices: comparison.Vertices,
		ZeroFields: reference.Zero, FlooredFields: reference.Floored, Baseline: fem}
	if a.stopping.problem.TracksEnd() {
		c.FinalError = &comparison.Final
	}
	if ctx.Err() == nil && losses.HasBound(instance) {
		points, weights := solution.Quadrature()
		bound, holds, err := a.bounder.Bound(pool, reference.Case, points, weights)
		if err != nil {
			return assessment{}, err
		}
		// The bound is relative to the solution, so it says nothing of one that vanishes.
		vanishes := slices.Contains(reference.Zero, "state") && slices.Contains(reference.Zero, "control")
		// Nor does its theorem cover a model whose inputs jump, which only the measured error shows.
		if holds && finite(bound) && !vanishes && bound >= comparison.Energy {
			c.Bound = &bound
		}
	}
	tolerance := a.settings.Tolerance
	return assessment{Case: c, at: reference.Case, estimate: reference.Estimate, worst: comparison.Worst(),
		confirmed: reference.Confirms(comparison, tolerance), coarse: !reference.CanCertify(tolerance)}, nil
}

// explain withdraws a claim of convergence that the results do not bear out, and says what a run that missed can do.
func (a *assessor) explain(h *store.Header, results []assessment, partial bool) {
	if reason := a.objection(results); reason != "" && h.Status == string(train.Converged) {
		h.Status, h.Reason = string(train.Missed), reason
	}
	if h.Status != string(train.Missed) || len(results) == 0 {
		return
	}
	all := func(holds func(assessment) bool) bool {
		return !slices.ContainsFunc(results, func(r assessment) bool { return describe.NotAMinimum(r.Baseline) != "" || !holds(r) })
	}
	tolerance := a.settings.Tolerance
	if partial {
		h.Reason = fmt.Sprintf("there was time to judge only %d of the family's cases, and others may be far worse; %s", len(results), h.Reason)
	} else if all(func(r assessment) bool { return !r.coarse && r.worst <= tolerance }) {
		h.Reason = "the reported errors are under the tolerance, but not by the margin that the baseline's own error and unchecked points need; " + h.Reason
	}
	if all(func(r assessment) bool { return r.estimate <= tolerance }) {
		h.Reason += ". The finite elements did meet the tolerance: for their answer, run with PINN_TASK=baseline and another PINN_OUT, if that is set"
	}
}

// objection says why a model on which training stopped cannot be called converged, or is "".
func (a *assessor) objection(results []assessment) string {
	for _, r := range results {
		where := describe.Case(r.Gamma, r.Params)
		switch {
		case !r.confirmed && r.coarse:
			return a.tooCoarse(where, r.estimate)
		case !r.confirmed:
			return fmt.Sprintf("at %s the error is not safely below the tolerance: try another PINN_SEED", where)
		case describe.NotAMinimum(r.Baseline) != "":
			return describe.NotAMinimum(r.Baseline)
		}
	}
	if a.stopping.problem.Family() { // the claim covers the stopping cases too
		for _, reference := range a.stopping.references {
			if !reference.CanCertify(a.settings.Tolerance) {
				return a.tooCoarse(describe.CaseOf(a.stopping.problem, reference.Case), reference.Estimate)
			}
		}
	}
	return ""
}
