package figure

import (
	"io"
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
