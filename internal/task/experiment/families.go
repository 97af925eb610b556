package experiment

import (
	"fmt"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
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

	s.claims = append(s.claims, s.familyClaims()...)
	s.explainFamilies()
	s.reportOverflow()
}

// familyClaims judges each claim by the worse error and by the state's, since the paper does not say which it means.
func (s *sheet) familyClaims() []claim {
	claims := s.familyClaimsBy(worse)
	for i, c := range s.familyClaimsBy(stateL2.of) {
		claims[i].Measured += ". By the state's error alone: " + c.Measured
		claims[i].ByState = &c.Holds
	}
	return claims
}

func (s *sheet) familyClaimsBy(of func(measure.Errors) float64) []claim {
	dirichlet, ntk := s.families()[0], s.families()[1]
	whole := func(f family, gamma float64) float64 { return of(s.result(f.whole).errorsAt(gamma)) }
	compare := func(f family, says, criterion string, gammas []float64, wantComparable bool) claim {
		ratio := func(gamma float64) float64 { return whole(f, gamma) / of(s.errors(f.fixed.at(gamma))) }
		return claim{Source: "§3.4", Says: says, Criterion: criterion,
			Measured: "family over fixed, at " + each(gammas, func(g float64) string { return brief(g) + ": " + brief(ratio(g)) }),
			Holds:    every(gammas, func(g float64) bool { return ratio(g) <= comparable == wantComparable })}
	}
	overall := func(f family) float64 {
		return geometricMean(collect(s.familyGammas(), func(g float64) float64 { return whole(f, g) }))
	}
	return []claim{
		{Source: "§3.4", Says: "A family's errors grow as γ falls.", Criterion: "In both families the worse error is larger at γ = 1e-4 than at 1e-2.",
			Measured: each(s.families(), func(f family) string {
				return fmt.Sprintf("%s: %s and %s", f.whole.name, brief(whole(f, 1e-4)), brief(whole(f, 1e-2)))
			}),
			Holds: every(s.families(), func(f family) bool { return whole(f, 1e-4) > whole(f, 1e-2) })},
		compare(dirichlet, "The inverse Dirichlet family is as accurate as fixed models for γ from 1e-3 to 1.",
			"Its worse error is comparable to theirs at each power of ten.", decades(-3, 0), true),
		compare(ntk, "The NTK family is as accurate as fixed models for small γ.",
			"Its worse error is comparable to theirs at 1e-4 and 1e-3.", decades(-4, -3), true),
		compare(ntk, "The NTK family is much worse than fixed models from γ = 0.1 up.",
			"Its worse error is not comparable to theirs at 0.1, nor at 1.", decades(-1, 0), false),
		{Source: "§3.4", Says: "The NTK family is worse overall than the inverse Dirichlet one.", Criterion: "The geometric mean of its worse error over γ is larger.",
			Measured: brief(overall(ntk)) + " against " + brief(overall(dirichlet)), Holds: overall(ntk) > overall(dirichlet)},
	}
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
