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
	doubtfulAtOnce                          = 6
)

// A measurement is the model's errors in one case, by finite elements.
type measurement struct {
	problem.Case
	errors measure.Errors
	worst  float64 // the error that the tolerance applies to
}

func (j *assessor) isMeasured(c problem.Case) bool {
	return slices.ContainsFunc(j.measured, func(m measurement) bool { return measure.CompareCases(m.Case, c) == 0 })
}

func (j *assessor) note(m measurement) {
	if !j.isMeasured(m.Case) {
		j.measured = append(j.measured, m)
	}
}

// measure compares the model with a reference, which costs less than to report on it.
func (j *assessor) measure(reference *measure.Reference) (measure.Comparison, error) {
	comparison, err := reference.Compare(j.pool, j.state.Best)
	if err == nil {
		j.note(measurement{reference.Case, comparison.Errors, comparison.Worst()})
	}
	return comparison, err
}

// worstMeasured returns the case with the largest error so far.
func (j *assessor) worstMeasured() problem.Case {
	worst := measurement{Case: j.stopping.fem.shownCase}
	for _, m := range j.measured {
		if m.worst > worst.worst {
			worst = m
		}
	}
	return worst.Case
}

// worstStopping returns the stopping case with the largest error, of those that there is time to measure.
func (j *assessor) worstStopping(ctx context.Context) ([]problem.Case, error) {
	j.stopping.fem.bar.Phase("measuring the stopping cases")
	for _, reference := range slices.Backward(j.stopping.references) { // the latest are the hardest
		if ctx.Err() != nil {
			break
		}
		if _, err := j.measure(reference); err != nil {
			return nil, err
		}
	}
	return []problem.Case{j.worstMeasured()}, nil
}

// calibration holds the estimates from the model's residuals against all the errors that have been measured.
func (j *assessor) calibration(ctx context.Context) (measure.Calibration, error) {
	if p := j.stopping.problem; j.search == nil {
		estimator, err := train.NewEstimator(j.pool, p, j.state.Best, func(gamma float64) (state, control float64) {
			least := j.stopping.floor.At(gamma)
			return least.State.L2, least.Control.L2
		})
		if err != nil {
			return measure.Calibration{}, err
		}
		j.search = measure.NewSearch(p, estimator.Errors)
	}
	var cases []problem.Case
	var errors []float64
	for _, m := range j.measured {
		cases, errors = append(cases, m.Case), append(errors, m.worst)
	}
	estimates, err := j.search.Errors(ctx, cases)
	if err != nil {
		return measure.Calibration{}, err
	}
	return measure.Calibrate(errors, estimates), nil
}

// suspects returns the cases in which a family's model is likeliest to fail, and those that the user asks for.
func (j *assessor) suspects(ctx context.Context) (cases []problem.Case, err error) {
	p := j.stopping.problem
	j.stopping.fem.bar.Phase("searching for the worst case")
	calibration, err := j.calibration(ctx)
	if err != nil {
		return nil, err
	}
	climb := func(starts []problem.Case, spacing float64, n int) error {
		peaks, err := j.search.Peaks(ctx, starts, spacing, n)
		for i, peak := range peaks {
			if i == 0 || !calibration.Clears(peak.Error, j.settings.Tolerance) {
				cases = append(cases, peak.Case)
			}
		}
		return err
	}
	corners, err := j.search.WorstCorners(ctx)
	if err != nil {
		return nil, err
	}
	starts, spacing := measure.SearchCases(p, j.round)
	if err := climb(append(corners, starts...), spacing, min(2+p.NumVarying(), mostSuspects)); err != nil {
		return nil, err
	}
	starts, spacing = j.stopping.nearTransitions()
	if err := climb(starts, spacing, mostSuspects); err != nil {
		return nil, err
	}
	if len(j.queried) <= fewQueried {
		return append(cases, j.queried...), nil
	}
	ranked, err := j.search.Rank(ctx, measure.SomeOf(j.queried, rankedQueried))
	if err != nil {
		return nil, err
	}
	for _, s := range ranked[:worstQueried] {
		cases = append(cases, s.Case)
	}
	return append(cases, measure.SomeOf(j.queried, fewQueried-worstQueried)...), nil
}

// doubtful measures the corners and the cases between them that the residuals do not clear, and the stopping
// cases for which there was no room, the worst first. It returns some that fail or, if none does, the worst case of all.
func (j *assessor) doubtful(ctx context.Context) (failed []problem.Case, err error) {
	for j.state.Status == train.Converged && failed == nil {
		cases, err := j.inDoubt(ctx)
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 {
			break
		}
		references, err := j.stopping.referencesFor(ctx, cases[:min(len(cases), doubtfulAtOnce, j.stopping.room/3)])
		if err != nil {
			return nil, err
		}
		j.stopping.keep(references...)
		for _, reference := range references {
			comparison, err := j.measure(reference)
			if err != nil {
				return nil, err
			}
			if !reference.Confirms(comparison, j.settings.Tolerance) {
				failed = append(failed, reference.Case)
			}
		}
	}
	return append(failed, j.worstMeasured()), nil
}

func (j *assessor) inDoubt(ctx context.Context) (cases []problem.Case, err error) {
	calibration, err := j.calibration(ctx)
	if err != nil {
		return nil, err
	}
	corners, err := j.search.WorstCorners(ctx)
	if err != nil {
		return nil, err
	}
	ranked, err := j.search.Rank(ctx, measure.Distinct(slices.Concat(corners, measure.Between(j.stopping.problem), j.stopping.cases)))
	for _, s := range ranked {
		if !j.isMeasured(s.Case) && (among(j.stopping.cases)(s.Case) || !calibration.Clears(s.Error, j.settings.Tolerance)) {
			cases = append(cases, s.Case)
		}
	}
	return cases, err
}
