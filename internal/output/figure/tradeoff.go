package figure

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// Tradeoff shows what closeness to the target costs in control, over a range of γ:
// the model's curve, with the baseline's points on it, or those points alone.
type Tradeoff struct {
	Gamma, Misfit, ControlNorm                         []float64
	BaselineGamma, BaselineMisfit, BaselineControlNorm []float64
	// Unit ends the misfit's label. Chosen is the one of BaselineGamma that has the misfit Asked; both are 0 if γ was given.
	Unit          string
	Chosen, Asked float64
}

// Draw writes the figure as PNG. The panels against γ let a user read off the γ of
// a point on the curve.
func (t Tradeoff) Draw(w io.Writer) error {
	const misfit, control = "rms misfit", "control ‖u‖"
	chosen := slices.Index(t.BaselineGamma, t.Chosen)
	chart := func(xLabel, yLabel string, x, y, baselineX, baselineY []float64) Chart {
		model := Curve{Series: Series{"model", x, y}, Style: Line}
		baseline := Curve{Series: Series{"baseline", baselineX, baselineY}, Style: Hollow, Ink: 1}
		c := Chart{XLabel: xLabel, YLabel: yLabel, LogX: wide(x, baselineX), LogY: wide(y, baselineY), Curves: []Curve{model, baseline}}
		if len(t.Gamma) == 0 {
			baseline.Style |= Line
			c.Curves = []Curve{baseline}
		}
		if chosen >= 0 && chosen < min(len(baselineX), len(baselineY)) {
			choice := Series{"chosen: γ = " + Number(t.Chosen), baselineX[chosen : chosen+1], baselineY[chosen : chosen+1]}
			c.Curves, c.Verticals = append(c.Curves, Curve{Series: choice, Style: Markers, Ink: blackInk}), choice.X
		}
		if t.Asked > 0 && yLabel == misfit {
			c.Levels = []Level{{"asked for: " + Number(t.Asked), t.Asked}}
		}
		return c
	}
	curve := chart(control, misfit, t.ControlNorm, t.Misfit, t.BaselineControlNorm, t.BaselineMisfit)
	n := min(len(t.BaselineGamma), len(t.BaselineControlNorm), len(t.BaselineMisfit))
	order := []int{chosen, 0, n - 1} // where texts compete for room, these go first
	for i := range n {
		order = append(order, i)
	}
	for k, i := range order {
		if 0 <= i && i < n && slices.Index(order, i) == k {
			curve.Notes = append(curve.Notes, Note{fmt.Sprintf("γ = %.2g", t.BaselineGamma[i]), t.BaselineControlNorm[i], t.BaselineMisfit[i]})
		}
	}
	title := "The trade-off that γ sets"
	if t.Unit != "" {
		title += "; the misfit is " + t.Unit
	}
	return Charts{Title: title, Width: runWidth, Height: 300, Rows: [][]Chart{
		{curve},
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
