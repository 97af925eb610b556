package task

import (
	"cmp"
	"context"
	"sync"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// A chronicle is the shown case of a problem over time, as the model has it or, if there is none, as the baseline has.
type chronicle struct {
	problem.Case
	problem   *problem.Problem
	reference *measure.Reference
	model     *graph.Model
	title     string

	whole  *view // with the interfaces of all times, and the cells that all snapshots share
	curves func() (curves, error)
}

// curves are the baseline's, and the model's if there is one.
type curves struct{ model, baseline *measure.Curves }

// chronicle returns the jobs that write the shown case over time. The model may be nil.
func (e *elements) chronicle(ctx context.Context, folder *store.Folder, model *graph.Model, r *measure.Reference) []func() error {
	c := &chronicle{Case: r.Case, problem: e.problem, reference: r, model: model, title: describeCase(r.Case.Gamma, paramValues(e.problem, r.Case))}
	in, solution := r.Solved()
	c.whole = e.newView(ctx, in, r.Case.At(e.problem.Duration/2), solution.AtTime(e.problem.Duration/2).Uncut(), model, r.Size())
	c.whole.watched, c.curves = c.watched, sync.OnceValues(c.measure)
	jobs := []func() error{
		func() error { return c.draw(folder.Path(store.SolutionPlot)) },
		func() error { return c.writeSeries(folder) },
		func() error { return c.writeCurves(folder) }}
	if e.problem.Zones != nil {
		jobs = append(jobs, func() error { return c.drawSchedules(folder) })
	}
	return jobs
}

// at returns the snapshot at a time. At a jump of the data it is the one just after.
func (c *chronicle) at(t float64) *view { return c.snapshot(t, true) }

// frame is the same, but has no baseline beside a model.
func (c *chronicle) frame(t float64) *view { return c.snapshot(t, c.model == nil) }

func (c *chronicle) snapshot(t float64, withBaseline bool) *view {
	v, t := *c.whole, measure.AfterJump(c.whole.Evolution, t)
	v.Instance, v.Case, v.solution = c.whole.Evolution.Snapshot(t), c.At(t), nil
	if _, solution := c.reference.Solved(); withBaseline {
		v.solution = solution.AtTime(t)
	}
	return &v
}

func (c *chronicle) measure() (curves, error) {
	both := curves{baseline: new(c.reference.Curves())}
	if c.model == nil {
		return both, nil
	}
	own, err := c.reference.ModelCurves(parallel.NewPool(1), *c.model)
	both.model = &own
	return both, err
}

// writeCurves writes their table and their figure.
func (c *chronicle) writeCurves(folder *store.Folder) error {
	both, err := c.curves()
	if err != nil {
		return err
	}
	own, fem := cmp.Or(both.model, both.baseline), both.baseline
	names, columns := []string{problem.Time}, [][]float64{fem.Times}
	add := func(prefix string, of *measure.Curves) {
		names = append(names, prefix+"rms_misfit", prefix+"state_min", prefix+"state_max", prefix+"power")
		columns = append(columns, of.RMSMisfit, of.StateMin, of.StateMax, of.Power)
	}
	if add("", own); both.model != nil {
		add("baseline_", fem)
	}
	course := func(of *measure.Curves) *figure.Course {
		if of == nil {
			return nil
		}
		return &figure.Course{Times: of.Times, Misfit: of.RMSMisfit, Coldest: of.StateMin, Hottest: of.StateMax, Power: of.Power}
	}
	plot := figure.History{Title: c.title, Model: course(both.model), Baseline: course(fem), PowerLabel: "power ∫u"}
	if scalesControl(c.problem) {
		plot.PowerLabel = "∫u"
	}
	if !c.problem.TracksOnlyEnd() {
		plot.Target = &figure.Course{Times: fem.Times, Coldest: fem.TargetMin, Hottest: fem.TargetMax}
	}
	if c.problem.TracksEnd() {
		plot.FinalTarget, plot.FinalMisfit = fem.FinalTarget[:], own.FinalMisfit
	}
	return cmp.Or(writeTable(folder.Path(store.CurvesFile), names, columns), store.WriteFile(folder.Path(store.CurvesPlot), plot.Draw))
}
