package task

import (
	"context"
	"fmt"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// An assessment is the model's result on one reported case.
type assessment struct {
	store.Case
	confirmed bool    // the tolerance is shown to be met
	coarse    bool    // the baseline is not accurate enough to train against
	estimate  float64 // the baseline's own error
}

// assess reports on the trained model. If training stopped too soon for some of the reported cases,
// it returns those, and the report is not to be used.
func (r *run) assess(ctx context.Context) (report store.Report, failed []problem.Case, err error) {
	state := r.State
	report = store.Report{
		Header: store.Header{Status: string(state.Status), Reason: state.Reason, Settings: r.settings.Environment()},
		Epochs: state.Epochs, NewtonSteps: state.NewtonSteps, Hidden: state.Best.Hidden, Points: state.Points,
		MsPerEpoch: 1000 * state.AdamSeconds / float64(max(state.Epochs, 1)), Cases: []store.Case{}}
	if !r.hasModel() {
		return report, nil, nil
	}
	cases := r.options.Cases
	if cases == nil {
		cases = measure.ReportedCases(r.problem, r.Round)
	}
	results := make([]assessment, len(cases))
	err = r.fem.each(ctx, cases, func(i int, s solved) (err error) {
		results[i], err = r.assessCase(ctx, s)
		return err
	})
	if ctx.Err() != nil {
		report.Status, report.Reason = string(train.Interrupted), ""
		if err != nil {
			return report, nil, nil
		}
	}
	if err != nil {
		return report, nil, err
	}
	for i, a := range results {
		if finite(a.Objective, a.Errors.State.L2, a.Errors.Control.L2, a.Errors.Adjoint.L2, a.Between.State.L2, a.Between.Control.L2, a.Between.Adjoint.L2) {
			report.Cases = append(report.Cases, a.Case)
		}
		if report.Status == string(train.Converged) && !a.confirmed && !a.coarse && !r.judged(cases[i]) {
			failed = append(failed, cases[i])
		}
	}
	if reason := r.objection(results); reason != "" && report.Status == string(train.Converged) {
		report.Status, report.Reason = string(train.Missed), reason
	}
	if report.Status == string(train.Missed) && narrowly(results, r.settings.Tolerance) {
		report.Reason = "the reported errors are under the tolerance, but not by the margin that the baseline's own error and unchecked points need; " + report.Reason
	}
	return report, failed, nil
}

// narrowly reports whether all the reported errors are under the tolerance, by a baseline fine enough to tell.
func narrowly(results []assessment, tolerance float64) bool {
	return !slices.ContainsFunc(results, func(a assessment) bool {
		return a.coarse || notAMinimum(a.Baseline) != "" || !(max(a.Errors.State.L2, a.Errors.Control.L2) <= tolerance)
	})
}

// judged reports whether the case has been added to the stopping cases already, so that the rounds end.
func (r *run) judged(c problem.Case) bool {
	return slices.ContainsFunc(r.Added, func(added problem.Case) bool { return measure.CompareCases(added, c) == 0 })
}

func (r *run) assessCase(ctx context.Context, s solved) (assessment, error) {
	pool := parallel.NewPool(s.workers)
	defer pool.Close()
	model := r.State.Best
	reference := r.reference(s.Case)
	if reference == nil {
		reference = measure.NewReference(s.instance, s.Case, s.solution)
	}
	comparison, err := reference.Compare(pool, model)
	if err != nil {
		return assessment{}, err
	}
	cost := comparison.Cost
	fem := r.fem.describe(ctx, s, reference.Estimate)
	c := store.Case{Gamma: s.Gamma, Params: fem.Params, Objective: cost.Objective, Misfit: cost.Misfit, ControlNorm: cost.ControlNorm,
		BaselineObjective: fem.Objective, Errors: comparison.Errors, Between: comparison.Between, Vertices: comparison.Vertices, ZeroFields: reference.Zero, Baseline: fem}
	if ctx.Err() == nil {
		bound, holds, err := train.Bound(pool, r.problem, r.settings.Method.System, model, s.Case)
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
	return assessment{c, reference.Confirms(comparison, tolerance), !reference.CanCertify(tolerance), reference.Estimate}, nil
}

// objection says why a model on which training stopped cannot be called converged, or is "".
func (r *run) objection(results []assessment) string {
	for _, a := range results {
		where := describeCase(a.Gamma, a.Params)
		switch {
		case !a.confirmed && a.coarse:
			return r.tooCoarse(where, a.estimate)
		case !a.confirmed:
			return fmt.Sprintf("at %s the error is not safely below the tolerance: try another PINN_SEED", where)
		case notAMinimum(a.Baseline) != "":
			return notAMinimum(a.Baseline)
		}
	}
	if r.problem.Family() { // the claim covers the stopping cases too
		for _, reference := range r.references {
			if !reference.CanCertify(r.settings.Tolerance) {
				return r.tooCoarse(describeCase(reference.Case.Gamma, paramValues(r.problem, reference.Case)), reference.Estimate)
			}
		}
	}
	return ""
}

func (r *run) tooCoarse(where string, estimate float64) string {
	remedy := "set a finer PINN_MESH"
	if r.settings.Mesh > 0 || r.settings.Order > 0 {
		remedy = "raise or unset PINN_MESH and PINN_ORDER"
	}
	if within := 5 * estimate; within < 0.5 {
		remedy += fmt.Sprintf(", or ask for PINN_TOLERANCE=%.0e", within)
	}
	return fmt.Sprintf("at %s the baseline's own error is about %.1e, so it cannot certify %g, and training stopped at what it can: %s",
		where, estimate, r.settings.Tolerance, remedy)
}
