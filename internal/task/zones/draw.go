package zones

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/task/describe"
)

// Draw writes zones.png. The baseline's results are nil unless the first are a model's.
func Draw(folder *store.Folder, p *problem.Problem, results, baseline []store.Result) error {
	t := Reported(p, results)
	plot := figure.Zones{Values: t.Values, Baseline: Reported(p, baseline).Values, Inputs: describe.Inputs(p, results)}
	for i, z := range p.At(t.Cases[0]).Zones {
		lower, upper := measure.ZoneBounds(z)
		if varies(p, p.Zones[i].Lower) { // it is no level line then
			lower = math.NaN()
		}
		if varies(p, p.Zones[i].Upper) {
			upper = math.NaN()
		}
		plot.Names, plot.Lower, plot.Upper = append(plot.Names, z.Name), append(plot.Lower, lower), append(plot.Upper, upper)
	}
	return store.WriteFile(folder.Path(store.ZonesPlot), plot.Draw)
}

func varies(p *problem.Problem, e *formula.Expr) bool {
	return e != nil && p.VaryingIn(e) != ""
}

// DrawSchedules writes zones.png for a case over time. The model may be nil.
func DrawSchedules(folder *store.Folder, p *problem.Problem, r *measure.Reference, model *graph.Model) error {
	in, solution := r.Solved()
	valuesAt := BaselineScheduler(p, solution)
	if model != nil {
		valuesAt = modelScheduler(parallel.NewPool(1), p, *model, r.Case)
	}
	t, err := valuesAt.Trace(r.Case, in.Evolution)
	if err != nil {
		return err
	}
	limit := func(bound *formula.Expr) (values []float64) {
		if bound == nil {
			return nil
		}
		program := bound.Compile(problem.Time)
		for _, at := range t.Times {
			values = append(values, program.At(at))
		}
		return values
	}
	plot, fem := figure.Schedules{Title: describe.CaseOf(p, r.Case), Times: t.Times}, measure.BaselineZones(solution, in.Zones, t.Times)
	for i, z := range in.Evolution.Zones {
		s := figure.Schedule{Name: z.Name, Values: t.Column(i), Lower: limit(z.Lower), Upper: limit(z.Upper)}
		if model != nil {
			s.Baseline = fem[i]
		}
		plot.Zones = append(plot.Zones, s)
	}
	return store.WriteFile(folder.Path(store.ZonesPlot), plot.Draw)
}
