package figure

import (
	"io"
	"math"
	"slices"
)

// Errors shows a family's errors against γ or a parameter.
type Errors struct {
	XLabel string
	LogX   bool
	Series []Series
	// Tolerance is the error that was asked for; 0 if none was.
	Tolerance float64
}

// Draw writes the figure as PNG.
func (e Errors) Draw(w io.Writer) error {
	style := Line | Markers
	if slices.ContainsFunc(e.Series, func(s Series) bool { return !slices.IsSorted(s.X) }) {
		style = Markers // a line through scattered cases would mean nothing
	}
	chart := errorChart(e.Tolerance)
	chart.XLabel, chart.LogX, chart.Curves = e.XLabel, e.LogX, curves(e.Series, style)
	return Charts{Title: "Errors over the family", Rows: [][]Chart{{chart}}, Width: runWidth}.Draw(w)
}

// Tradeoff shows what closeness to the target costs in control, over a range of γ:
// the model's curve, with the baseline's points on it, or those points alone.
type Tradeoff struct {
	Gamma, Misfit, ControlNorm                         []float64
	BaselineGamma, BaselineMisfit, BaselineControlNorm []float64
}

// Draw writes the figure as PNG. The panels against γ let a user read off the γ of
// a point on the curve.
func (t Tradeoff) Draw(w io.Writer) error {
	const misfit, control = "misfit ‖y − target‖", "control ‖u‖"
	chart := func(xLabel, yLabel string, x, y, baselineX, baselineY []float64) Chart {
		model := Curve{Series: Series{"model", x, y}, Style: Line}
		baseline := Curve{Series: Series{"baseline", baselineX, baselineY}, Style: Hollow, Ink: 1}
		c := Chart{XLabel: xLabel, YLabel: yLabel, LogX: wide(x, baselineX), LogY: wide(y, baselineY), Curves: []Curve{model, baseline}}
		if len(t.Gamma) == 0 {
			baseline.Style |= Line
			c.Curves = []Curve{baseline}
		}
		return c
	}
	return Charts{Title: "The trade-off that γ sets", Width: runWidth, Height: 300, Rows: [][]Chart{
		{chart(control, misfit, t.ControlNorm, t.Misfit, t.BaselineControlNorm, t.BaselineMisfit)},
		{
			chart("γ", misfit, t.Gamma, t.Misfit, t.BaselineGamma, t.BaselineMisfit),
			chart("γ", control, t.Gamma, t.ControlNorm, t.BaselineGamma, t.BaselineControlNorm),
		},
	}}.Draw(w)
}

// wide reports whether values are positive and spread enough for a logarithmic axis.
func wide(values ...[]float64) bool {
	s := emptySpan()
	s.add(slices.Concat(values...)...)
	return s.low > 0 && math.Log10(s.high/s.low) > 1
}
