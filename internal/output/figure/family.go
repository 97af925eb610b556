package figure

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// Errors shows a family's errors against each of γ and the parameters that varies.
type Errors struct {
	Inputs         []Input
	State, Control []float64 // of each case
	Worst          int       // the case to mark
	// Tolerance is the error that was asked for; 0 if none was.
	Tolerance float64
	// For each input, these may have the estimated error along it, with the others as in the worst case and in their middles.
	ThroughWorst, ThroughMiddle []Series
}

// Input is the value of γ or a parameter in each case.
type Input struct {
	Name   string
	Values []float64
	Log    bool
}

// Draw writes the figure as PNG.
func (e Errors) Draw(w io.Writer) error {
	g := Charts{Title: "Errors over the family", Width: runWidth, Height: 280, Columns: 2, ShareY: true, OneLegend: true}
	switch n := len(e.Inputs); {
	case n == 1:
		g.Height, g.Columns = 0, 1
	case n == 3 || n > 4:
		g.Width, g.Height, g.Columns = 1400, 220, 3+n/10
	}
	var panels []Chart
	for i, input := range e.Inputs {
		chart, x := errorChart(e.Tolerance), input.Values
		if chart.XLabel, chart.LogX = input.Name, input.Log; i%g.Columns > 0 {
			chart.YLabel = ""
		}
		chart.Curves = curves([]Series{{"state", x, e.State}, {"control", x, e.Control}}, Markers)
		if k := e.Worst; k < len(x) {
			worst := Series{"worst case found", x[k : k+1], []float64{max(e.State[k], e.Control[k])}}
			chart.Curves = append(chart.Curves, Curve{Series: worst, Style: Hollow, Ink: 3})
		}
		chart.Curves = append(chart.Curves, e.estimates(i)...)
		panels = append(panels, chart)
	}
	g.Rows = slices.Collect(slices.Chunk(panels, g.Columns))
	return g.Draw(w)
}

func (e Errors) estimates(input int) []Curve {
	if input >= len(e.ThroughWorst) {
		return nil
	}
	worst, middle := Curve{Series: e.ThroughWorst[input], Style: Line, Ink: 3}, Curve{Series: e.ThroughMiddle[input], Style: Dashed, Ink: blackInk}
	if len(e.Inputs) == 1 {
		worst.Name = "estimate of the larger"
		return []Curve{worst}
	}
	worst.Name, middle.Name = "estimate through it", "estimate through the middle"
	return []Curve{worst, middle}
}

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
