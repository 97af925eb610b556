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
	ranked, err := estimator.Rank(ctx, evenly(queried, rankedQueried))
	if err != nil {
		return nil, err
	}
	for _, s := range ranked[:worstQueried] {
		peaks = append(peaks, s.Case)
	}
	return append(peaks, evenly(queried, fewQueried-worstQueried)...), nil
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
