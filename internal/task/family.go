package task

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// curvePoints is the least number of values of γ on a model's trade-off curve.
const curvePoints = 25

// drawFamily plots the reported errors, and for a range of γ the trade-off between misfit and control.
func (s *solveRun) drawFamily(ctx context.Context) error {
	errors := func() error {
		return store.WriteFile(s.folder.Path(store.ErrorsPlot), errorsPlot(s.problem, s.Report, s.settings.Tolerance).Draw)
	}
	if s.problem.Gamma.Fixed() {
		return errors()
	}
	return together(errors, func() error {
		curve, err := s.tradeoff(ctx)
		if err != nil {
			return err
		}
		return writeTradeoff(s.folder, curve)
	})
}

func errorsPlot(p *problem.Problem, report *store.Report, tolerance float64) figure.Errors {
	plot := figure.Errors{Tolerance: tolerance, Worst: *report.Worst}
	for _, c := range report.Cases { // in the order of γ, then of the parameters
		plot.State, plot.Control = append(plot.State, c.Errors.State.L2), append(plot.Control, c.Errors.Control.L2)
	}
	for _, v := range p.Varying() {
		input, value := figure.Input{Name: v.Name}, func(c store.Case) float64 { return c.Params[v.Name] }
		if v.Name == "gamma" {
			input, value = figure.Input{Name: "γ", Log: true}, func(c store.Case) float64 { return c.Gamma }
		}
		for _, c := range report.Cases {
			input.Values = append(input.Values, value(c))
		}
		plot.Inputs = append(plot.Inputs, input)
	}
	return plot
}

// tradeoff integrates the model at the baseline's values of γ and between them, with the parameters
// in the middle of their ranges.
func (s *solveRun) tradeoff(ctx context.Context) (figure.Tradeoff, error) {
	var checked []store.BaselineCase
	costs := map[float64]measure.Cost{}
	for _, c := range s.Report.Cases {
		if onCurve(s.problem, c.Params) {
			checked, costs[c.Gamma] = append(checked, c.Baseline), measure.Cost{Misfit: c.Misfit, ControlNorm: c.ControlNorm}
		}
	}
	rule := find(s.stopping.references, s.fem.shownCase).Rule()
	for i := range curvePoints {
		c := measure.AlongGamma(s.problem, float64(i)/(curvePoints-1))
		if _, known := costs[c.Gamma]; known {
			continue
		}
		cost, err := measure.ModelCost(s.job.Pool, s.problem, s.State.Best, c, rule)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return figure.Tradeoff{}, err
		}
		costs[c.Gamma] = cost
	}
	curve := baselineCurve(s.problem, checked)
	curve.Gamma = slices.Sorted(maps.Keys(costs))
	for _, gamma := range curve.Gamma {
		curve.Misfit, curve.ControlNorm = append(curve.Misfit, costs[gamma].Misfit), append(curve.ControlNorm, costs[gamma].ControlNorm)
	}
	return curve, nil
}

func onCurve(p *problem.Problem, params map[string]float64) bool {
	return maps.Equal(params, paramValues(p, measure.AlongGamma(p, 0)))
}

func baselineCurve(p *problem.Problem, cases []store.BaselineCase) (t figure.Tradeoff) {
	for _, c := range cases {
		if onCurve(p, c.Params) {
			t.BaselineGamma = append(t.BaselineGamma, c.Gamma)
			t.BaselineMisfit, t.BaselineControlNorm = append(t.BaselineMisfit, c.Misfit), append(t.BaselineControlNorm, c.ControlNorm)
		}
	}
	return t
}

func writeTradeoff(folder *store.Folder, t figure.Tradeoff) error {
	names := []string{"gamma", "misfit", "control_norm"}
	columns := [][]float64{t.BaselineGamma, t.BaselineMisfit, t.BaselineControlNorm}
	if t.Gamma != nil {
		misfit, norm := constant(math.NaN(), len(t.Gamma)), constant(math.NaN(), len(t.Gamma))
		for k, gamma := range t.BaselineGamma {
			i := slices.Index(t.Gamma, gamma)
			misfit[i], norm[i] = t.BaselineMisfit[k], t.BaselineControlNorm[k]
		}
		names = append(names, "baseline_misfit", "baseline_control_norm")
		columns = [][]float64{t.Gamma, t.Misfit, t.ControlNorm, misfit, norm}
	}
	if err := writeTable(folder.Path(store.TradeoffFile), names, columns); err != nil {
		return err
	}
	return store.WriteFile(folder.Path(store.TradeoffPlot), t.Draw)
}
