package task

import (
	"context"
	"slices"
	"sync"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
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
	reference *measure.Reference // without its solution, which may be large
	worst     float64            // the error that the tolerance applies to
	confirmed bool               // the tolerance is shown to be met
	coarse    bool               // the baseline is not accurate enough to train against
}

// challenge returns the cases for which a family's training stopped too soon, of those that are likeliest to fail.
func (j *assessor) challenge(ctx context.Context) (failed []problem.Case, err error) {
	if j.state.Status != train.Converged || j.given != nil || !j.stopping.problem.Family() {
		return nil, nil
	}
	return j.pass(ctx, j.worstStopping, j.suspects, j.doubtful)
}

// pass goes through the stages, until one has cases that fail or ctx ends.
func (j *assessor) pass(ctx context.Context, stages ...stage) (failed []problem.Case, err error) {
	for _, stage := range stages {
		cases, err := stage(ctx)
		if err == nil {
			err = j.assessMore(ctx, cases)
		}
		if ctx.Err() != nil {
			return nil, nil
		}
		if failed = j.failures(j.results); err != nil || len(failed) > 0 {
			return failed, err
		}
	}
	return nil, nil
}

// assess reports on the trained model. If training stopped too soon for some of the reported cases,
// it returns those, and the report is not to be used.
func (j *assessor) assess(ctx context.Context) (report store.Report, failed []problem.Case, err error) {
	report = newReport(j.settings, j.state, j.state.Stop)
	if !j.state.HasModel() {
		return report, nil, nil
	}
	if failed, err = j.pass(ctx, j.stages()...); err != nil || len(failed) > 0 {
		return report, failed, err
	}
	results, partial := j.results, false
	if ctx.Err() != nil {
		report.Header, partial = header(j.settings, train.Stopped(ctx)), j.stopping.problem.Family()
	}
	slices.SortFunc(results, func(a, b assessment) int { return measure.CompareCases(a.reference.Case, b.reference.Case) })
	largest := -1.0
	for _, a := range results {
		if !finite(a.worst, a.Objective, a.StateMin, a.StateMax, a.MaxMisfit, a.Errors.State.L2, a.Errors.Control.L2, a.Errors.Adjoint.L2, a.Between.State.L2, a.Between.Control.L2, a.Between.Adjoint.L2) {
			continue
		}
		if j.stopping.problem.Family() && a.worst > largest {
			report.Worst, largest = new(len(report.Cases)), a.worst
		}
		report.Cases = append(report.Cases, a.Case)
	}
	j.explain(&report.Header, results, partial)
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
func (j *assessor) stages() []stage {
	given := func(cases []problem.Case) stage {
		return func(context.Context) ([]problem.Case, error) { return cases, nil }
	}
	usual := given(measure.ReportedCases(j.stopping.problem, j.round))
	switch {
	case j.given != nil:
		return []stage{given(j.given)}
	case !j.stopping.problem.Family() || j.state.Status == train.Diverged:
		return []stage{usual}
	}
	return []stage{j.worstStopping, j.suspects, usual, j.doubtful}
}

// assessMore adds the cases that have no result yet. If ctx ends, it adds the first stopping case and those that it finished.
func (j *assessor) assessMore(ctx context.Context, cases []problem.Case) error {
	var unsolved []problem.Case
	for _, c := range measure.Distinct(cases) {
		reference := j.stopping.atHand(c)
		switch {
		case slices.ContainsFunc(j.results, func(a assessment) bool { return measure.CompareCases(a.reference.Case, c) == 0 }):
		case reference == nil:
			unsolved = append(unsolved, c)
		case ctx.Err() == nil || len(j.results) == 0:
			a, err := j.assessCase(ctx, j.pool, reference)
			if err != nil {
				return err
			}
			j.add(a)
		}
	}
	more, keeping := make([]assessment, len(unsolved)), new(sync.Mutex)
	err := j.stopping.fem.each(ctx, unsolved, func(i int, s solved) (err error) {
		pool := parallel.NewPool(s.workers)
		defer pool.Close()
		reference := j.stopping.newReference(s)
		if more[i], err = j.assessCase(ctx, pool, reference); err == nil && j.failures(more[i:i+1]) != nil {
			keeping.Lock()
			defer keeping.Unlock()
			j.stopping.keep(reference)
		}
		return err
	})
	for _, a := range more {
		if a.reference != nil {
			j.add(a)
		}
	}
	return err
}

func (j *assessor) add(a assessment) {
	j.results = append(j.results, a)
	j.note(measurement{a.reference.Case, a.Errors, a.worst})
}

// failures returns the cases on which training should go on. None is added twice, so that the rounds end.
func (j *assessor) failures(results []assessment) (failed []problem.Case) {
	for _, a := range results {
		if j.state.Status == train.Converged && !a.confirmed && !a.coarse && !among(j.added)(a.reference.Case) {
			failed = append(failed, a.reference.Case)
		}
	}
	return failed
}

func (j *assessor) assessCase(ctx context.Context, pool *parallel.Pool, reference *measure.Reference) (assessment, error) {
	s, model := solved{Case: reference.Case}, j.state.Best
	s.instance, s.solution = reference.Solved()
	comparison, err := reference.Compare(pool, model)
	if err != nil {
		return assessment{}, err
	}
	fem := j.stopping.fem.describe(ctx, reference)
	c := store.Case{Result: store.Result{Gamma: s.Gamma, Params: fem.Params, Cost: comparison.Cost, Readings: comparison.Readings},
		BaselineObjective: fem.Objective, Errors: comparison.Errors, Between: comparison.Between, Vertices: comparison.Vertices,
		ZeroFields: reference.Zero, FlooredFields: reference.Floored, Baseline: fem}
	if j.stopping.problem.TracksEnd() {
		c.FinalError = &comparison.Final
	}
	if ctx.Err() == nil && losses.HasBound(s.instance) {
		points, weights := s.solution.Quadrature()
		bound, holds, err := j.bounder.Bound(pool, s.Case, points, weights)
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
	tolerance := j.settings.Tolerance
	return assessment{c, &measure.Reference{Case: reference.Case, Scale: reference.Scale}, comparison.Worst(), reference.Confirms(comparison, tolerance), !reference.CanCertify(tolerance)}, nil
}
