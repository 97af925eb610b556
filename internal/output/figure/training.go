package figure

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
)

// runWidth is the page width of a run's charts.
const runWidth = 1000

// Training shows the loss terms, their weights and the errors over a run.
type Training struct {
	// XLabel names the axis of a run without Gauss–Newton steps.
	Title, XLabel           string
	Losses, Weights, Errors []Series
	// NewtonFrom is the x at which Gauss–Newton took over from Adam; negative if it did not.
	NewtonFrom float64
	// Tolerance is the error that was asked for; 0 if none was.
	Tolerance float64
}

// A phase is the stretch of a run that has a column of panels, and counts from its own start.
type phase struct {
	name              string
	from, to, breadth float64
}

// phases gives the Gauss–Newton steps most of the page: they are few, but gain the most.
func (t Training) phases() []phase {
	newton := phase{"Gauss–Newton steps", t.NewtonFrom, math.Inf(1), 2}
	switch {
	case t.NewtonFrom > 0:
		return []phase{{"Adam epochs", 0, t.NewtonFrom, 1}, newton}
	case t.NewtonFrom == 0:
		return []phase{newton}
	}
	return []phase{{t.XLabel, 0, math.Inf(1), 1}}
}

func (p phase) cut(all []Series) (parts []Series) {
	for _, s := range all {
		part := Series{Name: s.Name}
		for i, x := range s.X[:min(len(s.X), len(s.Y))] {
			if p.from <= x && x <= p.to {
				part.X, part.Y = append(part.X, x-p.from), append(part.Y, s.Y[i])
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// Draw writes the figure as PNG. It leaves out weights that are all 1.
func (t Training) Draw(w io.Writer) error {
	phases := t.phases()
	row := func(like Chart, series []Series) (charts []Chart) {
		for i, p := range phases {
			c := like
			c.LogY, c.CountX, c.Breadth, c.Curves = true, true, p.breadth, curves(p.cut(series), Line)
			if i > 0 {
				c.YLabel = ""
			}
			charts = append(charts, c)
		}
		return charts
	}
	rows := [][]Chart{row(Chart{YLabel: "loss term"}, t.Losses)}
	if slices.ContainsFunc(t.Weights, func(s Series) bool {
		return slices.ContainsFunc(s.Y, func(weight float64) bool { return weight != 1 })
	}) {
		rows = append(rows, row(Chart{YLabel: "weight"}, t.Weights))
	}
	if len(t.Errors) > 0 {
		rows = append(rows, row(errorChart(t.Tolerance), t.Errors))
	}
	for i, p := range phases {
		rows[len(rows)-1][i].XLabel = p.name
	}
	return Charts{Title: t.Title, Rows: rows, Width: runWidth, Height: 240, ShareRowY: true}.Draw(w)
}

func errorChart(tolerance float64) Chart {
	c := Chart{YLabel: "relative L² error", LogY: true}
	if tolerance > 0 {
		c.Levels = []Level{{"tolerance", tolerance}}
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
