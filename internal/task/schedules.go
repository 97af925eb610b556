package task

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// A scheduler gives the zones' values in one case, by time and zone. The times ascend.
type scheduler func(times []float64) ([][]float64, error)

func modelScheduler(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case) scheduler {
	return func(times []float64) ([][]float64, error) {
		t, err := zoneTable{cases: slices.Repeat([]problem.Case{c}, len(times)), times: times}.lookedUp(pool, p, m)
		return t.values, err
	}
}

func baselineScheduler(p *problem.Problem, s *baseline.Solution) scheduler {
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

// trace returns a case's schedules, with rows added until straight lines between them follow every zone.
func (look scheduler) trace(c problem.Case, e *problem.Evolution) (t zoneTable, err error) {
	const (
		parts, halvings, mostRows = 200, 12, 5000
		straying                  = 1e-4 // of the largest value
	)
	// A row at a jump would have either side's value.
	times := slices.DeleteFunc(slices.Concat(evenTimes(e.Duration, parts), e.Knots()), func(t float64) bool { return measure.AfterJump(e, t) != t })
	for _, at := range slices.Sorted(slices.Values(append(times, measure.BesideBreaks(e)...))) {
		if len(t.times) == 0 || at-t.times[len(t.times)-1] > measure.Hair(e.Duration)/2 {
			t.times = append(t.times, at)
		}
	}
	if t.values, err = look(t.times); err != nil {
		return t, err
	}
	var largest float64
	var middles []float64
	for j, at := range t.times {
		if largest = max(largest, floats.Norm(t.values[j], math.Inf(1))); j > 0 && at-t.times[j-1] > 3*measure.Hair(e.Duration) {
			middles = append(middles, tidy((t.times[j-1]+at)/2))
		}
	}
	for round := 0; round < halvings && len(middles) > 0 && len(t.times) < mostRows; round++ {
		values, err := look(middles)
		if err != nil {
			return t, err
		}
		var next []float64
		for i, at := range middles {
			j, known := slices.BinarySearch(t.times, at)
			if known {
				continue
			}
			line := floats.AddTo(make([]float64, len(values[i])), t.values[j-1], t.values[j])
			if floats.Scale(0.5, line); floats.Distance(line, values[i], math.Inf(1)) > straying*largest {
				next = append(next, tidy((t.times[j-1]+at)/2), tidy((at+t.times[j])/2))
				t.times, t.values = slices.Insert(t.times, j, at), slices.Insert(t.values, j, values[i])
			}
		}
		middles = next
	}
	t.cases = slices.Repeat([]problem.Case{c}, len(t.times))
	return t, nil
}

// evenTimes cuts the duration into equal parts.
func evenTimes(duration float64, parts int) (times []float64) {
	for k := range parts {
		times = append(times, tidy(duration*float64(k)/float64(parts)))
	}
	return append(times, duration)
}

// tidy takes off the rounding error of a time, which would fill a table with digits.
func tidy(t float64) float64 {
	t, _ = strconv.ParseFloat(strconv.FormatFloat(t, 'g', 14, 64), 64) // it is a number
	return t
}

// drawSchedules writes zones.png.
func (c *chronicle) drawSchedules(folder *store.Folder) error {
	in, solution := c.reference.Solved()
	look := baselineScheduler(c.problem, solution)
	if c.model != nil {
		look = modelScheduler(parallel.NewPool(1), c.problem, *c.model, c.Case)
	}
	t, err := look.trace(c.Case, in.Evolution)
	if err != nil {
		return err
	}
	limit := func(bound *formula.Expr) (values []float64) {
		if bound == nil {
			return nil
		}
		program := bound.Compile(problem.Time)
		for _, at := range t.times {
			values = append(values, program.At(at))
		}
		return values
	}
	plot, fem := figure.Schedules{Title: c.title, Times: t.times}, measure.BaselineZones(solution, in.Zones, t.times)
	for i, z := range in.Evolution.Zones {
		s := figure.Schedule{Name: z.Name, Values: t.column(i), Lower: limit(z.Lower), Upper: limit(z.Upper)}
		if c.model != nil {
			s.Baseline = fem[i]
		}
		plot.Zones = append(plot.Zones, s)
	}
	return store.WriteFile(folder.Path(store.ZonesPlot), plot.Draw)
}
