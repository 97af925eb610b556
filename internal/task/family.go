package task

import (
	"context"

	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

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
		return curve.write(s.folder, s.problem)
	})
}

func errorsPlot(p *problem.Problem, report *store.Report, tolerance float64) figure.Errors {
	results, _ := report.Results()
	plot := figure.Errors{Inputs: inputsOf(p, results), Tolerance: tolerance, Worst: *report.Worst}
	for _, c := range report.Cases { // in the order of γ, then of the parameters
		plot.State, plot.Control = append(plot.State, c.Errors.State.L2), append(plot.Control, c.Errors.Control.L2)
	}
	return plot
}

// inputsOf returns the values, in these results, of whichever of γ and the parameters vary.
func inputsOf(p *problem.Problem, results []store.Result) (inputs []figure.Input) {
	for _, v := range p.Varying() {
		input, value := figure.Input{Name: v.Name}, func(r store.Result) float64 { return r.Params[v.Name] }
		if v.Name == "gamma" {
			input, value = figure.Input{Name: "γ", Log: true}, func(r store.Result) float64 { return r.Gamma }
		}
		for _, r := range results {
			input.Values = append(input.Values, value(r))
		}
		inputs = append(inputs, input)
	}
	return inputs
}
