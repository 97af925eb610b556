package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

// An Estimator gives a model's errors in some cases, roughly, and with no solve.
type Estimator func(context.Context, []problem.Case) ([]float64, error)

// A Suspect is a case with its estimated error.
type Suspect struct {
	problem.Case
	Error float64
}

// A Search looks for the cases of a family in which one model's estimated error is largest.
type Search struct {
	problem  *problem.Problem
	estimate Estimator
	known    map[string]float64 // by the case
}

// NewSearch returns a search that estimates no case twice.
func NewSearch(p *problem.Problem, e Estimator) *Search { return &Search{p, e, map[string]float64{}} }

// Errors returns the estimate for each case.
func (s *Search) Errors(ctx context.Context, cases []problem.Case) (errors []float64, err error) {
	missing := slices.DeleteFunc(Distinct(cases), func(c problem.Case) bool { _, known := s.known[fmt.Sprint(c)]; return known })
	fresh, err := s.estimate(ctx, missing)
	if err != nil {
		return nil, err
	}
	for i, c := range missing {
		s.known[fmt.Sprint(c)] = fresh[i]
	}
	for _, c := range cases {
		errors = append(errors, s.known[fmt.Sprint(c)])
	}
	return errors, nil
}

// Rank returns the cases with the largest estimated error first.
func (s *Search) Rank(ctx context.Context, cases []problem.Case) (ranked []Suspect, err error) {
	errors, err := s.Errors(ctx, cases)
	for i, e := range errors {
		ranked = append(ranked, Suspect{cases[i], e})
	}
	slices.SortStableFunc(ranked, worseFirst)
	return ranked, err
}

func worseFirst(a, b Suspect) int { return cmp.Compare(b.Error, a.Error) }

// WorstCorners returns the corners, the worst first. Where Corners has only a sample, it walks along the edges from the
// worst of those, for as long as the error rises, and keeps the worst of the corners that it has seen.
func (s *Search) WorstCorners(ctx context.Context) (worst []problem.Case, err error) {
	const walks = 6
	seen := Corners(s.problem)
	ranked, err := s.Rank(ctx, seen)
	if err != nil {
		return nil, err
	}
	for _, at := range ranked[:min(walks, len(ranked))] {
		for from := (Suspect{Error: -1}); at.Error > from.Error; {
			from, seen = at, append(seen, slices.Concat(s.neighbours(at.Case, 1)...)...)
			if at, err = s.move(ctx, at, 1); err != nil {
				return nil, err
			}
		}
	}
	ranked, err = s.Rank(ctx, Distinct(seen))
	for _, corner := range ranked[:min(len(ranked), checkedCorners)] {
		worst = append(worst, corner.Case)
	}
	return worst, err
}

// Peaks returns at most n cases, far from each other, at which the estimated error peaks, the highest first.
// It climbs from the worst of the starts, which are about a spacing apart in the unit cube of cases.
func (s *Search) Peaks(ctx context.Context, starts []problem.Case, spacing float64, n int) (peaks []Suspect, err error) {
	ranked, err := s.Rank(ctx, starts)
	if err != nil {
		return nil, err
	}
	var visited [][]float64
	for _, start := range ranked {
		unit := s.problem.Unit(start.Case)
		if slices.ContainsFunc(visited, func(v []float64) bool { return floats.Distance(v, unit, math.Inf(1)) < min(3*spacing, 0.4) }) {
			continue
		}
		peak, err := s.climb(ctx, start, spacing/2)
		if err != nil {
			return nil, err
		}
		if peaks, visited = append(peaks, peak), append(visited, unit, s.problem.Unit(peak.Case)); len(peaks) == n {
			break
		}
	}
	slices.SortStableFunc(peaks, worseFirst)
	return peaks, nil
}

// climb is a compass search: it moves to a worse case, or halves its step.
func (s *Search) climb(ctx context.Context, at Suspect, step float64) (Suspect, error) {
	const moves, halvings = 7, 3
	for k, shortest := 0, step/(1<<halvings); k < moves && step > shortest; k++ {
		next, err := s.move(ctx, at, step)
		if err != nil {
			return at, err
		}
		if next.Error == at.Error {
			step /= 2
		}
		at = next
	}
	return at, nil
}

// move returns the worst of a case, its neighbours, and the case that takes all the rising steps at once.
func (s *Search) move(ctx context.Context, at Suspect, step float64) (Suspect, error) {
	along := s.neighbours(at.Case, step)
	around := slices.Concat(along...)
	errors, err := s.Errors(ctx, around)
	if err != nil {
		return at, err
	}
	diagonal := at.Case
	for axis := range along {
		if down, up := errors[2*axis], errors[2*axis+1]; max(down, up) > at.Error {
			diagonal = s.problem.Shifted(diagonal, axis, math.Copysign(step, up-down))
		}
	}
	ranked, err := s.Rank(ctx, slices.Concat([]problem.Case{at.Case, diagonal}, around))
	if err != nil {
		return at, err
	}
	return ranked[0], nil
}

// neighbours returns, for each axis, the cases a step down and a step up, within the range.
func (s *Search) neighbours(c problem.Case, step float64) (along [][]problem.Case) {
	for axis := range s.problem.NumVarying() {
		along = append(along, []problem.Case{s.problem.Shifted(c, axis, -step), s.problem.Shifted(c, axis, step)})
	}
	return along
}

// A Calibration is the least, the median and the greatest ratio of a model's measured errors to their estimates.
type Calibration struct{ Low, Median, High float64 }

// Calibrate takes both errors in each of the cases that were solved.
func Calibrate(measured, estimated []float64) Calibration {
	ratios := floats.DivTo(make([]float64, len(measured)), measured, estimated)
	slices.Sort(ratios) // with any NaN first
	return Calibration{ratios[0], ratios[len(ratios)/2], ratios[len(ratios)-1]}
}

// Clears reports whether a case with this estimate is within the tolerance, even if its ratio strays twice as far from
// the middle as any that was measured. So estimates that have proved poor clear nothing, and the cases are solved.
func (c Calibration) Clears(estimate, tolerance float64) bool {
	const leastMargin = 1.2
	return estimate*c.High*max(math.Sqrt(c.High/c.Low), leastMargin) <= tolerance
}

// Tight reports whether the estimates, times the Median, were all right to within a factor of two.
func (c Calibration) Tight() bool { return c.High < 2*c.Median && c.Median < 2*c.Low }
