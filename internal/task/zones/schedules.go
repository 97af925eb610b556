package zones

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
)

// A Scheduler gives the zones' values in one case, by time and zone. The times ascend.
type Scheduler func(times []float64) ([][]float64, error)

func modelScheduler(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case) Scheduler {
	return func(times []float64) ([][]float64, error) {
		t, err := Table{Cases: slices.Repeat([]problem.Case{c}, len(times)), Times: times}.LookedUp(pool, p, m)
		return t.Values, err
	}
}

// BaselineScheduler never fails.
func BaselineScheduler(p *problem.Problem, s *baseline.Solution) Scheduler {
	return func(times []float64) ([][]float64, error) {
		values := make([][]float64, len(times))
		for _, schedule := range measure.BaselineZones(s, p.Zones, times) {
			for j, u := range schedule {
				values[j] = append(values[j], u)
			}
		}
		return values, nil
	}
}

// Trace returns a case's schedules, with rows added until straight lines between them follow every zone.
func (valuesAt Scheduler) Trace(c problem.Case, e *problem.Evolution) (t Table, err error) {
	const (
		parts, halvings, mostRows = 200, 12, 5000
		straying                  = 1e-4 // of the largest value
	)
	// A row at a jump would have either side's value.
	times := slices.DeleteFunc(slices.Concat(measure.EvenTimes(e.Duration, parts), e.Knots()), func(t float64) bool { return measure.AfterJump(e, t) != t })
	for _, at := range slices.Sorted(slices.Values(append(times, measure.BesideBreaks(e)...))) {
		if len(t.Times) == 0 || at-t.Times[len(t.Times)-1] > measure.TimeEpsilon(e.Duration)/2 {
			t.Times = append(t.Times, at)
		}
	}
	if t.Values, err = valuesAt(t.Times); err != nil {
		return t, err
	}
	var largest float64
	var middles []float64
	for j, at := range t.Times {
		if largest = max(largest, floats.Norm(t.Values[j], math.Inf(1))); j > 0 && at-t.Times[j-1] > 3*measure.TimeEpsilon(e.Duration) {
			middles = append(middles, measure.RoundTime((t.Times[j-1]+at)/2))
		}
	}
	for round := 0; round < halvings && len(middles) > 0 && len(t.Times) < mostRows; round++ {
		values, err := valuesAt(middles)
		if err != nil {
			return t, err
		}
		var next []float64
		for i, at := range middles {
			j, known := slices.BinarySearch(t.Times, at)
			if known {
				continue
			}
			line := floats.AddTo(make([]float64, len(values[i])), t.Values[j-1], t.Values[j])
			if floats.Scale(0.5, line); floats.Distance(line, values[i], math.Inf(1)) > straying*largest {
				next = append(next, measure.RoundTime((t.Times[j-1]+at)/2), measure.RoundTime((at+t.Times[j])/2))
				t.Times, t.Values = slices.Insert(t.Times, j, at), slices.Insert(t.Values, j, values[i])
			}
		}
		middles = next
	}
	t.Cases = slices.Repeat([]problem.Case{c}, len(t.Times))
	return t, nil
}
