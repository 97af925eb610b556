package experiment

import (
	"fmt"
	"slices"

	"pinnoc/internal/figure"
	"pinnoc/weights"
)

// fixedGammas are those of rows 4b and 4d.
var fixedGammas = decades(-4, 0)

// family is one scheme's model for all γ, and its row for a fixed γ.
type family struct{ whole, fixed run }

// families are rows 4a to 4d.
func (z size) families() []family {
	dirichlet, ntk := schemeNames[weights.InverseDirichlet], schemeNames[weights.NTK]
	return []family{{z.row("4a").named(dirichlet), z.row("4b").named(dirichlet)}, {z.row("4c").named(ntk), z.row("4d").named(ntk)}}
}

func (z size) familyRuns() (runs []run) {
	for _, f := range z.families() {
		runs = slices.Concat(runs, []run{f.whole}, collect(fixedGammas, f.fixed.at))
	}
	return slices.Concat(runs, z.overflowRuns(), []run{z.spared()})
}

func reportFamilies(s *sheet) {
	grid := figure.Charts{ShareY: true, Height: 340}
	for _, f := range s.families() {
		grid.Rows = append(grid.Rows, []figure.Chart{s.familyChart(f, stateL2, controlL2), s.familyChart(f, stateMax, controlMax)})
	}
	s.charts("3.7-family-and-fixed-gamma", "One model for all γ (rows 4a and 4c) against a model for each γ (rows 4b and 4d). "+
		"Dotted lines mark the values of γ in training. The adjoint's relative error is the control's.", "gamma", "error", grid)

	dirichlet, ntk := s.families()[0], s.families()[1]
	whole := func(f family, gamma float64) float64 { return worse(s.result(f.whole).errorsAt(gamma)) }
	s.claim("§3.4", "A family's errors grow as γ falls.", "In both families the worse error is larger at γ = 1e-4 than at 1e-2.",
		each(s.families(), func(f family) string {
			return fmt.Sprintf("%s: %s and %s", f.whole.name, brief(whole(f, 1e-4)), brief(whole(f, 1e-2)))
		}), every(s.families(), func(f family) bool { return whole(f, 1e-4) > whole(f, 1e-2) }))

	compare := func(f family, says, criterion string, gammas []float64, wantComparable bool) {
		ratio := func(gamma float64) float64 { return whole(f, gamma) / worse(s.errors(f.fixed.at(gamma))) }
		s.claim("§3.4", says, criterion,
			"family over fixed, at "+each(gammas, func(g float64) string { return brief(g) + ": " + brief(ratio(g)) }),
			every(gammas, func(g float64) bool { return ratio(g) <= comparable == wantComparable }))
	}
	compare(dirichlet, "The inverse Dirichlet family is as accurate as fixed models for γ from 1e-3 to 1.",
		"Its worse error is comparable to theirs at each power of ten.", decades(-3, 0), true)
	compare(ntk, "The NTK family is as accurate as fixed models for small γ.",
		"Its worse error is comparable to theirs at 1e-4 and 1e-3.", decades(-4, -3), true)
	compare(ntk, "The NTK family is much worse than fixed models from γ = 0.1 up.",
		"Its worse error is not comparable to theirs at 0.1, nor at 1.", decades(-1, 0), false)

	overall := func(f family) float64 {
		return geometricMean(collect(s.familyGammas(), func(g float64) float64 { return whole(f, g) }))
	}
	s.claim("§3.4", "The NTK family is worse overall than the inverse Dirichlet one.", "The geometric mean of its worse error over γ is larger.",
		brief(overall(ntk))+" against "+brief(overall(dirichlet)), overall(ntk) > overall(dirichlet))
	s.explainFamilies()
	s.reportOverflow()
}

func (s *sheet) familyChart(f family, fields ...errorMeasure) figure.Chart {
	kept := s.result(f.whole)
	chart := figure.Chart{Title: f.whole.name + ", " + fields[0].norm, XLabel: "γ", YLabel: "relative error", LogX: true, LogY: true,
		Verticals: kept.TrainingGammas}
	for _, m := range fields {
		name := fieldNames[m.field]
		chart.Curves = append(chart.Curves,
			curve(name+", family", figure.Line, m.field, s.familyGammas(), func(g float64) float64 { return m.of(kept.errorsAt(g)) }),
			curve(name+", fixed γ", figure.Hollow, m.field, fixedGammas, func(g float64) float64 { return m.of(s.errors(f.fixed.at(g))) }))
	}
	return chart
}

func curve(name string, style figure.Style, ink int, x []float64, y func(float64) float64) figure.Curve {
	return figure.Curve{Series: figure.Series{Name: name, X: x, Y: collect(x, y)}, Style: style, Ink: ink}
}
