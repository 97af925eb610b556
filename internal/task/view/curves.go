package view

import (
	"cmp"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
)

// writeCurves writes curves.csv and curves.png.
func (o *overTime) writeCurves(folder *store.Folder) error {
	var model *measure.Curves
	if o.Model != nil {
		curves, err := o.Reference.ModelCurves(parallel.NewPool(1), *o.Model)
		if err != nil {
			return err
		}
		model = &curves
	}
	fem := new(o.Reference.Curves())
	own := cmp.Or(model, fem)
	names, columns := []string{problem.Time}, [][]float64{fem.Times}
	add := func(prefix string, of *measure.Curves) {
		names = append(names, prefix+"rms_misfit", prefix+"state_min", prefix+"state_max", prefix+"power")
		columns = append(columns, of.RMSMisfit, of.StateMin, of.StateMax, of.Power)
	}
	add("", own)
	if model != nil {
		add("baseline_", fem)
	}
	trajectory := func(of *measure.Curves) *figure.Trajectory {
		if of == nil {
			return nil
		}
		return &figure.Trajectory{Times: of.Times, Misfit: of.RMSMisfit, Coldest: of.StateMin, Hottest: of.StateMax, Power: of.Power}
	}
	plot := figure.OverTime{Title: o.title(), Model: trajectory(model), Baseline: trajectory(fem), PowerLabel: "power ∫u"}
	if describe.ScalesControl(o.Problem) {
		plot.PowerLabel = "∫u"
	}
	if !o.Problem.TracksOnlyEnd() {
		plot.Target = &figure.Trajectory{Times: fem.Times, Coldest: fem.TargetMin, Hottest: fem.TargetMax}
	}
	if o.Problem.TracksEnd() {
		plot.FinalTarget, plot.FinalMisfit = fem.FinalTarget[:], own.FinalMisfit
	}
	return cmp.Or(store.WriteTable(folder.Path(store.CurvesFile), names, columns), store.WriteFile(folder.Path(store.CurvesPlot), plot.Draw))
}
