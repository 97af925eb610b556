package task

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
)

// drawFamily plots the errors, and for a range of γ the trade-off between misfit and control.
func (s *solveRun) drawFamily(ctx context.Context) error {
	errors := func() error {
		plot := s.assessor.errorsPlot()
		if err := s.assessor.addEstimates(ctx, &plot); err != nil && !CutShort(ctx, err) {
			return err
		}
		return store.WriteFile(s.folder.Path(store.ErrorsPlot), plot.Draw)
	}
	if s.problem.Gamma.Fixed() {
		return errors()
	}
	return together(errors, func() error {
		curve, err := s.tradeoff(ctx)
		if err != nil {
			return err
		}
		return curve.write(s.folder, s.problem)
	})
}

// errorsPlot has all the cases that were measured.
func (a *assessor) errorsPlot() figure.Errors {
	p, worst := a.stopping.problem, a.worstMeasured()
	plot, cases := figure.Errors{Tolerance: a.settings.Tolerance}, []problem.Case{}
	for i, m := range slices.SortedFunc(slices.Values(a.measured), func(r, other measurement) int { return measure.CompareCases(r.Case, other.Case) }) {
		cases, plot.State, plot.Control = append(cases, m.Case), append(plot.State, m.errors.State.L2), append(plot.Control, m.errors.Control.L2)
		if measure.CompareCases(m.Case, worst) == 0 {
			plot.Worst = i
		}
	}
	plot.Inputs = inputsAt(p, cases)
	return plot
}

// addEstimates follows the error along each input by the model's residuals, if those have agreed with what was measured.
func (a *assessor) addEstimates(ctx context.Context, plot *figure.Errors) error {
	p := a.stopping.problem
	calibration, err := a.calibration(ctx)
	if err != nil || !calibration.Tight() {
		return err
	}
	along := func(c problem.Case, axis int) (s figure.Series, err error) {
		cases := make([]problem.Case, max(9, 1+48/p.NumVarying()))
		for i := range cases {
			cases[i] = p.Shifted(p.Shifted(c, axis, -1), axis, float64(i)/float64(len(cases)-1))
		}
		s.X = inputsAt(p, cases)[axis].Values
		s.Y, err = a.search.Errors(ctx, cases)
		floats.Scale(calibration.Median, s.Y)
		return s, err
	}
	for axis := range plot.Inputs {
		worst, err := along(a.worstMeasured(), axis)
		middle, failed := along(p.Middle(), axis)
		if err := cmp.Or(err, failed); err != nil {
			return err
		}
		plot.ThroughWorst, plot.ThroughMiddle = append(plot.ThroughWorst, worst), append(plot.ThroughMiddle, middle)
	}
	return nil
}

func inputsAt(p *problem.Problem, cases []problem.Case) []figure.Input {
	var results []store.Result
	for _, c := range cases {
		results = append(results, store.Result{Gamma: c.Gamma, Params: store.ParamValues(p, c)})
	}
	return describe.Inputs(p, results)
}
