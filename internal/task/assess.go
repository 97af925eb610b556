package task

import (
	"context"
	"slices"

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
	round    int            // of fresh cases
	added    []problem.Case // failed in an earlier round
	given    []problem.Case // if not nil, the only cases to report on
	queried  []problem.Case // by PINN_AT
}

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
func (j *assessor) assess(ctx context.Context) (report store.Report, failed []*measure.Reference, err error) {
	report = newReport(j.settings, j.state, j.state.Stop)
	if !j.state.HasModel() {
		return report, nil, nil
	}
	var results []assessment
	partial := false
	for _, stage := range j.stages() {
		cases, err := stage(ctx)
		if err == nil {
			results, err = j.assessMore(ctx, results, cases)
		}
		if ctx.Err() != nil {
			report.Header, partial = header(j.settings, train.Stopped(ctx)), j.stopping.problem.Family()
			break
		}
		if err != nil {
			return report, nil, err
		}
		if failed = j.failures(results); len(failed) > 0 {
			return report, failed, nil
		}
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
	stopping := func(ctx context.Context) ([]problem.Case, error) {
		worst, err := j.stopping.worst(ctx, j.pool, j.state.Best)
		return []problem.Case{worst}, err
	}
	return []stage{stopping, j.suspects, usual}
}

// assessMore adds the cases that have no result yet. If ctx ends, it adds the first stopping case and those that it finished.
func (j *assessor) assessMore(ctx context.Context, results []assessment, cases []problem.Case) ([]assessment, error) {
	var unsolved []problem.Case
	for _, c := range measure.Distinct(cases) {
		reference := find(j.stopping.references, c)
		switch {
		case slices.ContainsFunc(results, func(a assessment) bool { return measure.CompareCases(a.reference.Case, c) == 0 }):
		case reference == nil:
			unsolved = append(unsolved, c)
		case ctx.Err() == nil || len(results) == 0:
			a, err := j.assessCase(ctx, j.pool, reference)
			if err != nil {
				return results, err
			}
			results = append(results, a)
		}
	}
	more := make([]assessment, len(unsolved))
	err := j.stopping.fem.each(ctx, unsolved, func(i int, s solved) (err error) {
		pool := parallel.NewPool(s.workers)
		defer pool.Close()
		more[i], err = j.assessCase(ctx, pool, j.stopping.newReference(s))
		if a := &more[i]; err == nil && len(j.failures(more[i:i+1])) == 0 { // its solution may be large, and is done with
			a.reference = &measure.Reference{Case: a.reference.Case, Scale: a.reference.Scale}
		}
		return err
	})
	return append(results, slices.DeleteFunc(more, func(a assessment) bool { return a.reference == nil })...), err
}

// failures returns the cases on which training should go on. None is added twice, so that the rounds end.
func (j *assessor) failures(results []assessment) (failed []*measure.Reference) {
	for _, a := range results {
		added := slices.ContainsFunc(j.added, func(c problem.Case) bool { return measure.CompareCases(c, a.reference.Case) == 0 })
		if j.state.Status == train.Converged && !a.confirmed && !a.coarse && !added {
			failed = append(failed, a.reference)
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
		bound, holds, err := train.Bound(pool, j.stopping.problem, j.settings.Method.System, model, s.Case, points, weights)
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
	return assessment{c, reference, comparison.Worst(), reference.Confirms(comparison, tolerance), !reference.CanCertify(tolerance)}, nil
}

const (
	// All the cases of PINN_AT are judged if they are few. Of more, so many are ranked by their residuals,
	// and the worst of those are judged, with others spread over the rest.
	fewQueried, rankedQueried, worstQueried = 32, 1024, 16
	mostSuspects                            = 5
)

// suspects returns the cases in which a family's model is likeliest to fail, and those that the user asks for.
func (j *assessor) suspects(ctx context.Context) ([]problem.Case, error) {
	p := j.stopping.problem
	j.stopping.fem.bar.Phase("searching for the worst case")
	estimator, err := train.NewEstimator(j.pool, p, j.state.Best, func(gamma float64) (state, control float64) {
		least := j.stopping.floor.At(gamma)
		return least.State.L2, least.Control.L2
	})
	if err != nil {
		return nil, err
	}
	starts, spacing := measure.SearchCases(p, j.round)
	peaks, err := estimator.Suspects(ctx, starts, spacing, min(2+p.NumVarying(), mostSuspects))
	if err != nil {
		return nil, err
	}
	starts, spacing = j.stopping.nearTransitions()
	more, err := estimator.Suspects(ctx, starts, spacing, mostSuspects)
	if err != nil {
		return nil, err
	}
	peaks = append(peaks, more...)
	queried := j.queried
	if len(queried) <= fewQueried {
		return append(peaks, queried...), nil
	}
	ranked, err := estimator.Rank(ctx, someOf(queried, rankedQueried))
	if err != nil {
		return nil, err
	}
	for _, s := range ranked[:worstQueried] {
		peaks = append(peaks, s.Case)
	}
	return append(peaks, someOf(queried, fewQueried-worstQueried)...), nil
}
