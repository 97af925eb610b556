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
)

// suspects returns the cases in which a family's model is likeliest to fail, and those that the user asks for.
func (r *run) suspects(ctx context.Context) ([]problem.Case, error) {
	p := r.problem
	r.fem.bar.Phase("searching for the worst case")
	estimator, err := train.NewEstimator(r.job.Pool, p, r.State.Best, func(gamma float64) (state, control float64) {
		least := r.survey.floor.At(gamma)
		return least.State.L2, least.Control.L2
	})
	if err != nil {
		return nil, err
	}
	starts, spacing := measure.SearchCases(p, r.Round)
	peaks, err := estimator.Suspects(ctx, starts, spacing, min(2+p.NumVarying(), mostSuspects))
	if err != nil {
		return nil, err
	}
	starts, spacing = r.nearTransitions()
	more, err := estimator.Suspects(ctx, starts, spacing, mostSuspects)
	if err != nil {
		return nil, err
	}
	peaks = append(peaks, more...)
	queried := r.queriedCases()
	if len(queried) <= fewQueried {
		return append(peaks, queried...), nil
	}
	ranked, err := estimator.Rank(ctx, evenly(queried, rankedQueried))
	if err != nil {
		return nil, err
	}
	for _, s := range ranked[:worstQueried] {
		peaks = append(peaks, s.Case)
	}
	return append(peaks, evenly(queried, fewQueried-worstQueried)...), nil
}

// nearTransitions returns where to search what is too narrow for evenly spread cases, and with what step.
// A transition may show only at a corner of the other inputs, as when a bound is active only there.
func (r *run) nearTransitions() (starts []problem.Case, spacing float64) {
	corners, spacing := evenly(measure.Corners(r.problem), 16), 1.0/256
	for i, t := range r.survey.transitions {
		starts, spacing = append(starts, t.Cases[:]...), max(spacing, 2*t.Step)
		if i < mostTransitions {
			for _, corner := range corners {
				moved := r.problem.Moved(t, corner)
				starts = append(starts, moved.Cases[1:4]...)
			}
		}
	}
	return measure.Distinct(starts), spacing
}

// queriedCases returns the distinct cases of PINN_AT in a family.
func (r *run) queriedCases() (cases []problem.Case) {
	if r.query == nil || !r.problem.Family() {
		return nil
	}
	for row := range r.query.X1 {
		if c := r.query.caseOf(row); row == 0 || measure.CompareCases(c, cases[len(cases)-1]) != 0 {
			cases = append(cases, c)
		}
	}
	return measure.Distinct(cases)
}

// evenly returns at most n of the cases, the first and the last among them.
func evenly(cases []problem.Case, n int) (some []problem.Case) {
	if len(cases) <= n {
		return slices.Clone(cases)
	}
	for i := range n {
		some = append(some, cases[i*(len(cases)-1)/(n-1)])
	}
	return some
}

// worstStoppingCase returns the stopping case with the largest error, of those that there is time to measure.
func (r *run) worstStoppingCase(ctx context.Context) (problem.Case, error) {
	worst, largest := r.fem.shownCase, 0.0
	r.fem.bar.Phase("measuring the stopping cases")
	for _, reference := range slices.Backward(r.references) { // the latest are the hardest
		if ctx.Err() != nil {
			break
		}
		comparison, err := reference.Compare(r.job.Pool, r.State.Best)
		if err != nil {
			return worst, err
		}
		if comparison.Worst() > largest {
			worst, largest = reference.Case, comparison.Worst()
		}
	}
	return worst, nil
}
