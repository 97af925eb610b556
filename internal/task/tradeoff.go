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
	"pinnoc/internal/task/describe"
)

// curvePoints is the least number of values of γ on a model's trade-off curve.
const curvePoints = 25

// A tradeoff is the misfit and the control's norm, by rising γ. A model's curve, if there is one, has the baseline's values of γ too.
type tradeoff struct {
	model, baseline []store.Result
	chosen, asked   float64 // γ and PINN_MISFIT, if that is given
}

// tradeoff integrates the model at the baseline's values of γ and between them.
func (s *solveRun) tradeoff(ctx context.Context) (tradeoff, error) {
	own, fem := s.Report.Results()
	t, shown := tradeoff{model: onCurve(s.problem, own), baseline: onCurve(s.problem, fem)}, find(s.stopping.references, s.fem.shownCase)
	rule := shown.Rule()
	for i := range curvePoints {
		c := measure.AlongGamma(s.problem, float64(i)/(curvePoints-1))
		if k, known := findGamma(t.model, c.Gamma); !known {
			cost, err := measure.ModelCost(s.job.Pool, s.problem, s.State.Best, c, rule)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return tradeoff{}, err
			}
			t.model = slices.Insert(t.model, k, store.Result{Gamma: c.Gamma, Cost: cost, Readings: measure.Readings{RMSMisfit: shown.RMS(cost.Misfit)}})
		}
	}
	return t, nil
}

func findGamma(curve []store.Result, gamma float64) (int, bool) {
	return slices.BinarySearchFunc(curve, gamma, func(r store.Result, gamma float64) int { return cmp.Compare(r.Gamma, gamma) })
}

// onCurve keeps the results whose parameters are in the middle of their ranges.
func onCurve(p *problem.Problem, results []store.Result) []store.Result {
	middle := store.ParamValues(p, measure.AlongGamma(p, 0))
	return slices.DeleteFunc(slices.Clone(results), func(r store.Result) bool { return !maps.Equal(r.Params, middle) })
}

func columnsOf(curve []store.Result) (gamma, misfit, norm, rms []float64) {
	for _, r := range curve {
		gamma, misfit, norm, rms = append(gamma, r.Gamma), append(misfit, r.Misfit), append(norm, r.ControlNorm), append(rms, r.RMSMisfit)
	}
	return gamma, misfit, norm, rms
}

func (t tradeoff) write(folder *store.Folder, p *problem.Problem) error {
	plot := figure.Tradeoff{Unit: describe.MisfitUnit(p), Chosen: t.chosen, Asked: t.asked}
	gamma, misfit, norm, rms := columnsOf(t.baseline)
	plot.BaselineGamma, plot.BaselineMisfit, plot.BaselineControlNorm = gamma, rms, norm
	names, columns := []string{"gamma", "misfit", "control_norm", "rms_misfit"}, [][]float64{gamma, misfit, norm, rms}
	if t.model != nil {
		gamma, misfit, norm, rms := columnsOf(t.model)
		plot.Gamma, plot.Misfit, plot.ControlNorm = gamma, rms, norm
		spread := func(values []float64) []float64 {
			column := constant(math.NaN(), len(gamma))
			for k, r := range t.baseline {
				column[slices.Index(gamma, r.Gamma)] = values[k]
			}
			return column
		}
		names = []string{"gamma", "misfit", "control_norm", "baseline_misfit", "baseline_control_norm", "rms_misfit", "baseline_rms_misfit"}
		columns = [][]float64{gamma, misfit, norm, spread(columns[1]), spread(columns[2]), rms, spread(columns[3])}
	}
	return cmp.Or(store.WriteTable(folder.Path(store.TradeoffFile), names, columns), store.WriteFile(folder.Path(store.TradeoffPlot), plot.Draw))
}
