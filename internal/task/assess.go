package task

import (
	"context"
	"slices"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// An assessment is the model's result on one reported case.
type assessment struct {
	store.Case
	reference *measure.Reference
	worst     float64 // the error that the tolerance applies to
	confirmed bool    // the tolerance is shown to be met
	coarse    bool    // the baseline is not accurate enough to train against
}

// assess reports on the trained model. If training stopped too soon for some of the reported cases,
// it returns those, and the report is not to be used.
func (r *run) assess(ctx context.Context) (report store.Report, failed []*measure.Reference, err error) {
	state := r.State
	report = store.Report{
		Header: store.Header{Status: string(state.Status), Reason: state.Reason, Settings: r.settings.Environment()},
		Epochs: state.Epochs, NewtonSteps: state.NewtonSteps, Hidden: state.Best.Hidden, Points: state.Points,
		MsPerEpoch: 1000 * state.AdamSeconds / float64(max(state.Epochs, 1)), Cases: []store.Case{}}
	if !r.hasModel() {
		return report, nil, nil
	}
	var results []assessment
	for _, stage := range r.stages() {
		cases, err := stage(ctx)
		if err == nil {
			results, err = r.assessMore(ctx, results, cases)
		}
		if ctx.Err() != nil {
			status, reason := train.Stopped(ctx)
			report.Status, report.Reason = string(status), reason
			break
		}
		if err != nil {
			return report, nil, err
		}
		if failed = r.failures(results); len(failed) > 0 {
			return report, failed, nil
		}
	}
	slices.SortFunc(results, func(a, b assessment) int { return measure.CompareCases(a.reference.Case, b.reference.Case) })
	largest := -1.0
	for _, a := range results {
		if !finite(a.Objective, a.Errors.State.L2, a.Errors.Control.L2, a.Errors.Adjoint.L2, a.Between.State.L2, a.Between.Control.L2, a.Between.Adjoint.L2) {
			continue
		}
		if r.problem.Family() && a.worst > largest {
			report.Worst, largest = new(len(report.Cases)), a.worst
		}
		report.Cases = append(report.Cases, a.Case)
	}
	r.explain(&report.Header, results)
	return report, nil, nil
}

// A stage chooses some of the cases to report on.
type stage func(context.Context) ([]problem.Case, error)

// stages begin with what needs no solve, in case the time runs out, and go on with what is likeliest to fail.
func (r *run) stages() []stage {
	given := func(cases []problem.Case) stage {
		return func(context.Context) ([]problem.Case, error) { return cases, nil }
	}
	usual := given(measure.ReportedCases(r.problem, r.Round))
	switch {
	case r.options.Cases != nil:
		return []stage{given(r.options.Cases)}
	case !r.problem.Family() || r.State.Status == train.Diverged:
		return []stage{usual}
	}
	stopping := func(ctx context.Context) ([]problem.Case, error) {
		worst, err := r.worstStoppingCase(ctx)
		return []problem.Case{worst}, err
	}
	return []stage{stopping, r.suspects, usual}
}

// assessMore adds the cases that have no result yet. If ctx ends, it adds the first stopping case and those that it finished.
func (r *run) assessMore(ctx context.Context, results []assessment, cases []problem.Case) ([]assessment, error) {
	var unsolved []problem.Case
	for _, c := range measure.Distinct(cases) {
		reference := find(r.references, c)
		switch {
		case slices.ContainsFunc(results, func(a assessment) bool { return measure.CompareCases(a.reference.Case, c) == 0 }):
		case reference == nil:
			unsolved = append(unsolved, c)
		case ctx.Err() == nil || len(results) == 0:
			a, err := r.assessCase(ctx, r.job.Pool, reference)
			if err != nil {
				return results, err
			}
			results = append(results, a)
		}
	}
	more := make([]assessment, len(unsolved))
	err := r.fem.each(ctx, unsolved, func(i int, s solved) (err error) {
		pool := parallel.NewPool(s.workers)
		defer pool.Close()
		more[i], err = r.assessCase(ctx, pool, r.newReference(s))
		return err
	})
	return append(results, slices.DeleteFunc(more, func(a assessment) bool { return a.reference == nil })...), err
}

// failures returns the cases on which training should go on. None is added twice, so that the rounds end.
func (r *run) failures(results []assessment) (failed []*measure.Reference) {
	for _, a := range results {
		added := slices.ContainsFunc(r.Added, func(c problem.Case) bool { return measure.CompareCases(c, a.reference.Case) == 0 })
		if r.State.Status == train.Converged && !a.confirmed && !a.coarse && !added {
			failed = append(failed, a.reference)
		}
	}
	return failed
}

func (r *run) assessCase(ctx context.Context, pool *parallel.Pool, reference *measure.Reference) (assessment, error) {
	s, model := solved{Case: reference.Case}, r.State.Best
	s.instance, s.solution = reference.Solved()
	comparison, err := reference.Compare(pool, model)
	if err != nil {
		return assessment{}, err
	}
	cost := comparison.Cost
	fem := r.fem.describe(ctx, s, reference.Estimate)
	c := store.Case{Gamma: s.Gamma, Params: fem.Params, Objective: cost.Objective, Misfit: cost.Misfit, ControlNorm: cost.ControlNorm,
		BaselineObjective: fem.Objective, Errors: comparison.Errors, Between: comparison.Between, Vertices: comparison.Vertices,
		ZeroFields: reference.Zero, FlooredFields: reference.Floored, Baseline: fem}
	if ctx.Err() == nil {
		points, weights := s.solution.Quadrature()
		bound, holds, err := train.BoundOn(pool, r.problem, r.settings.Method.System, model, s.Case, points, weights)
		if err != nil {
			return assessment{}, err
		}
		// The bound is relative to the solution, so it says nothing of one that vanishes.
		vanishes := slices.Contains(reference.Zero, "state") && slices.Contains(reference.Zero, "control")
		if holds && finite(bound) && !vanishes {
			c.Bound = &bound
		}
	}
	tolerance := r.settings.Tolerance
	return assessment{c, reference, comparison.Worst(), reference.Confirms(comparison, tolerance), !reference.CanCertify(tolerance)}, nil
}
