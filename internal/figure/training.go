package figure

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// runWidth is the page width of a run's charts.
const runWidth = 1000

// Training shows the loss terms, their weights and the errors over a run.
type Training struct {
	Title, XLabel           string
	Losses, Weights, Errors []Series
	// NewtonFrom is the x at which Gauss–Newton took over from Adam; negative if it did not.
	NewtonFrom float64
	// Tolerance is the error that was asked for; 0 if none was.
	Tolerance float64
}

// Draw writes the figure as PNG. It leaves out weights that are all 1.
func (t Training) Draw(w io.Writer) error {
	rows := [][]Chart{{{YLabel: "loss term", Curves: curves(t.Losses, Line)}}}
	if slices.ContainsFunc(t.Weights, func(s Series) bool {
		return slices.ContainsFunc(s.Y, func(weight float64) bool { return weight != 1 })
	}) {
		rows = append(rows, []Chart{{YLabel: "weight", Curves: curves(t.Weights, Line)}})
	}
	if len(t.Errors) > 0 {
		rows = append(rows, []Chart{errorChart(curves(t.Errors, Line), t.Tolerance)})
	}
	for _, row := range rows {
		row[0].LogY = true
		if t.NewtonFrom >= 0 {
			row[0].Verticals = []Guide{{"Gauss–Newton starts", t.NewtonFrom}}
		}
	}
	rows[len(rows)-1][0].XLabel = t.XLabel
	return Charts{Title: t.Title, Rows: rows, Width: runWidth, Height: 240, ShareX: true}.Draw(w)
}

func errorChart(curves []Curve, tolerance float64) Chart {
	c := Chart{YLabel: "relative L² error", LogY: true, Curves: curves}
	if tolerance > 0 {
		c.Levels = []Guide{{"tolerance", tolerance}}
	}
	return c
}

// curves gives each series its own ink. Where there are too many for that, as with
// a family's terms, those whose names start with the same word share one.
func curves(series []Series, style Style) (styled []Curve) {
	group := func(s Series) string { return s.Name }
	if len(series) > len(inks) {
		group = func(s Series) string {
			rest := strings.TrimLeftFunc(s.Name, unicode.IsLetter)
			return strings.TrimSuffix(s.Name, rest)
		}
	}
	ink, members := map[string]int{}, map[string]int{}
	for _, s := range series {
		if members[group(s)]++; members[group(s)] == 1 {
			ink[group(s)] = len(ink)
		}
	}
	for _, s := range series {
		name := group(s)
		if members[name] > 1 {
			s.Name = fmt.Sprintf("%s (%d terms)", name, members[name])
		}
		styled = append(styled, Curve{Series: s, Style: style, Ink: ink[name]})
	}
	return styled
}
