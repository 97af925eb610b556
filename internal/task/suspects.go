package task

import (
	"context"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

const (
	// All the cases of PINN_AT are judged if they are few. Of more, so many are ranked by their residuals,
	// and the worst of those are judged, with others spread over the rest.
	fewQueried, rankedQueried, worstQueried = 32, 1024, 16
	mostSuspects                            = 5
	unclearedAtOnce                         = 6
)

// A measurement is the model's errors in one case, by finite elements.
type measurement struct {
	problem.Case
	errors measure.Errors
	worst  float64 // the error that the tolerance applies to
}

func (a *assessor) isMeasured(c problem.Case) bool {
	return slices.ContainsFunc(a.measured, func(m measurement) bool { return measure.CompareCases(m.Case, c) == 0 })
}

func (a *assessor) note(m measurement) {
	if !a.isMeasured(m.Case) {
		a.measured = append(a.measured, m)
	}
}

// measure compares the model with a reference, which costs less than to report on it.
func (a *assessor) measure(reference *measure.Reference) (measure.Comparison, error) {
	comparison, err := reference.Compare(a.pool, a.state.Best)
	if err == nil {
		a.note(measurement{reference.Case, comparison.Errors, comparison.Worst()})
	}
	return comparison, err
}

// worstMeasured returns the case with the largest error so far.
func (a *assessor) worstMeasured() problem.Case {
	worst := measurement{Case: a.stopping.fem.shownCase}
	for _, m := range a.measured {
		if m.worst > worst.worst {
			worst = m
		}
	}
	return worst.Case
}

// worstStopping returns the stopping case with the largest error, of those that there is time to measure.
func (a *assessor) worstStopping(ctx context.Context) ([]problem.Case, error) {
	a.stopping.fem.bar.Phase("measuring the stopping cases")
	for _, reference := range slices.Backward(a.stopping.references) { // the latest are the hardest
		if ctx.Err() != nil {
			break
		}
		if _, err := a.measure(reference); err != nil {
			return nil, err
		}
	}
	return []problem.Case{a.worstMeasured()}, nil
}

// calibration holds the estimates from the model's residuals against all the errors that have been measured.
func (a *assessor) calibration(ctx context.Context) (measure.Calibration, error) {
	if p := a.stopping.problem; a.search == nil {
		estimator, err := train.NewEstimator(a.pool, p, a.state.Best, func(gamma float64) (state, control float64) {
			least := a.stopping.floor.At(gamma)
			return least.State.L2, least.Control.L2
		})
		if err != nil {
			return measure.Calibration{}, err
		}
		a.search = measure.NewSearch(p, estimator.Errors)
	}
	var cases []problem.Case
	var errors []float64
	for _, m := range a.measured {
		cases, errors = append(cases, m.Case), append(errors, m.worst)
	}
	estimates, err := a.search.Errors(ctx, cases)
	if err != nil {
		return measure.Calibration{}, err
	}
	return measure.Calibrate(errors, estimates), nil
}

// suspects returns the cases in which a family's model is likeliest to fail, and those that the user asks for.
func (a *assessor) suspects(ctx context.Context) (cases []problem.Case, err error) {
	p := a.stopping.problem
	a.stopping.fem.bar.Phase("searching for the worst case")
	calibration, err := a.calibration(ctx)
	if err != nil {
		return nil, err
	}
	climb := func(starts []problem.Case, spacing float64, n int) error {
		peaks, err := a.search.Peaks(ctx, starts, spacing, n)
		for i, peak := range peaks {
			if i == 0 || !calibration.Clears(peak.Error, a.settings.Tolerance) {
				cases = append(cases, peak.Case)
			}
		}
		return err
	}
	corners, err := a.search.WorstCorners(ctx)
	if err != nil {
		return nil, err
	}
	starts, spacing := measure.SearchCases(p, a.round)
	if err := climb(append(corners, starts...), spacing, min(2+p.NumVarying(), mostSuspects)); err != nil {
		return nil, err
	}
	starts, spacing = a.stopping.nearTransitions()
	if err := climb(starts, spacing, mostSuspects); err != nil {
		return nil, err
	}
	if len(a.queried) <= fewQueried {
		return append(cases, a.queried...), nil
	}
	ranked, err := a.search.Rank(ctx, measure.SomeOf(a.queried, rankedQueried))
	if err != nil {
		return nil, err
	}
	for _, s := range ranked[:worstQueried] {
		cases = append(cases, s.Case)
	}
	return append(cases, measure.SomeOf(a.queried, fewQueried-worstQueried)...), nil
}

// measureUncleared measures the corners and the cases between them that the residuals do not clear, and the stopping
// cases for which there was no room, the worst first. It returns some that fail or, if none does, the worst case of all.
func (a *assessor) measureUncleared(ctx context.Context) (failed []problem.Case, err error) {
	for a.state.Status == train.Converged && failed == nil {
		cases, err := a.uncleared(ctx)
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 {
			break
		}
		references, err := a.stopping.referencesFor(ctx, cases[:min(len(cases), unclearedAtOnce, a.stopping.room/3)])
		if err != nil {
			return nil, err
		}
		a.stopping.keep(references...)
		for _, reference := range references {
			comparison, err := a.measure(reference)
			if err != nil {
				return nil, err
			}
			if !reference.Confirms(comparison, a.settings.Tolerance) {
				failed = append(failed, reference.Case)
			}
		}
	}
	return append(failed, a.worstMeasured()), nil
}

func (a *assessor) uncleared(ctx context.Context) (cases []problem.Case, err error) {
	calibration, err := a.calibration(ctx)
	if err != nil {
		return nil, err
	}
	corners, err := a.search.WorstCorners(ctx)
	if err != nil {
		return nil, err
	}
	ranked, err := a.search.Rank(ctx, measure.Distinct(slices.Concat(corners, measure.Between(a.stopping.problem), a.stopping.cases)))
	for _, s := range ranked {
		if !a.isMeasured(s.Case) && (among(a.stopping.cases)(s.Case) || !calibration.Clears(s.Error, a.settings.Tolerance)) {
			cases = append(cases, s.Case)
		}
	}
	return cases, err
}
