package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/train"
)

var solverGammas = decades(-6, 0)

const (
	solverName = "default solver"
	// patience limits a run of the default solver, so that a miss cannot hold up the study.
	patience = 3 * time.Minute
)

// solved is the default solver, told nothing but a tolerance.
func (z size) solved(tolerance float64) run {
	r := run{name: solverName, settings: config.Default()}
	if r.settings.Tolerance = tolerance; tolerance > 0 {
		r.settings.Tolerance, r.settings.TimeLimit, r.timed = max(tolerance, z.tightest), patience, true
	}
	if z.solver != nil {
		z.solver(&r.settings)
	}
	return r
}

func (z size) solvedAt(gamma float64) run {
	switch {
	case gamma == criticalGamma:
		return z.solved(1e-6).at(gamma)
	case gamma < 1e-4:
		return z.solved(1e-4).at(gamma)
	}
	return z.solved(1e-5).at(gamma)
}

func (z size) solvedFamily() run {
	r := z.solved(1e-4)
	r.settings.Problem.Gamma = z.row("4a").settings.Problem.Gamma
	return r
}

// paperBest are the paper's two successful methods.
func (z size) paperBest(gamma float64) []run { return z.schemes(gamma)[2:] }

// paperMesh is finite elements of order 1 and 2 on the paper's mesh.
func (z size) paperMesh(gamma float64) []run {
	return collect([]int{1, 2}, func(order int) run {
		r := z.elements(order, paperCells, gamma)
		return r.named(fmt.Sprintf("order %d, %d cells", order, r.settings.Mesh))
	})
}

func (z size) solverRuns() (runs []run) {
	for _, gamma := range solverGammas {
		runs = slices.Concat(runs, []run{z.solvedAt(gamma)}, z.paperBest(gamma), z.paperMesh(gamma))
	}
	return slices.Concat(runs, z.familyRivals(), z.raceRuns(), z.ablationRuns())
}

// familyRivals are the default solver's family and the paper's two.
func (z size) familyRivals() []run {
	return append([]run{z.solvedFamily()}, collect(z.families(), func(f family) run { return f.whole })...)
}

// sideBySide is a figure with a panel for the state's error and one for the control's.
func sideBySide(like figure.Chart, curves func(errorMeasure) []figure.Curve) []figure.Chart {
	return collect([]errorMeasure{stateL2, controlL2}, func(m errorMeasure) figure.Chart {
		c := like
		c.Title, c.YLabel, c.LogY, c.Curves = like.Title+fieldNames[m.field], "relative L² error", true, curves(m)
		return c
	})
}

// errorCurves draws methods' errors against γ; each method is a list of them.
func errorCurves(gammas []float64, style figure.Style, names []string, errors [][]measure.Errors) figure.Charts {
	return figure.Charts{ShareY: true, Rows: [][]figure.Chart{sideBySide(figure.Chart{XLabel: "γ", LogX: true}, func(m errorMeasure) (curves []figure.Curve) {
		for i, name := range names {
			curves = append(curves, figure.Curve{Series: figure.Series{Name: name, X: gammas, Y: collect(errors[i], m.of)}, Style: style, Ink: i})
		}
		return curves
	})}}
}

func reportSolver(s *sheet) {
	s.say("Unless a caption says otherwise, errors here are against the exact series, by Gauss's rule at points that are no mesh's vertices. " +
		"Times are of training or solving, with all cores and nothing else running, and leave out judging.")
	s.reportOverGamma()
	s.reportRace()

	rivals, gammas := s.familyRivals(), s.familyGammas()
	errors := collect(rivals, func(r run) []measure.Errors {
		return collect(gammas, func(gamma float64) measure.Errors { return s.exactErrors(r, gamma) })
	})
	tolerance := rivals[0].settings.Tolerance
	s.charts("5.3-families", fmt.Sprintf("One model for γ from 1e-4 to 1: the default solver at tolerance %s, after %s s, beside the families of figure 3.7.",
		brief(tolerance), brief(s.result(rivals[0]).Seconds)), "gamma", "error",
		errorCurves(gammas, figure.Line, collect(rivals, func(r run) string { return r.name }), errors))
	worst := slices.Max(collect(errors[0], worse))
	s.claim(ours, "One model of the default solver meets its tolerance over the whole family.",
		fmt.Sprintf("Both errors are at most %s at %d values of γ.", brief(tolerance), len(gammas)), "worst: "+brief(worst), worst <= tolerance)
	s.reportAblation()
}

func (s *sheet) reportOverGamma() {
	meshes := s.paperMesh(1)
	names := []string{solverName, "the paper's best", "elements, " + meshes[0].name, "elements, " + meshes[1].name}
	errors := make([][]measure.Errors, len(names))
	t := table{{"γ", "the paper's best", solverName, "tolerance", "status", "Gauss–Newton steps", "seconds"}}
	met := 0
	for _, gamma := range solverGammas {
		exact := func(r run) measure.Errors { return s.exactErrors(r, gamma) }
		r, rivals := s.solvedAt(gamma), collect(s.paperBest(gamma), exact)
		best := slices.MinFunc(rivals, func(a, b measure.Errors) int { return cmp.Compare(worse(a), worse(b)) })
		own, kept := exact(r), s.result(r)
		for i, e := range append([]measure.Errors{own, best}, collect(s.paperMesh(gamma), exact)...) {
			errors[i] = append(errors[i], e)
		}
		t = append(t, []string{brief(gamma), pair(best), pair(own), brief(r.settings.Tolerance), string(kept.Status), strconv.Itoa(kept.Steps), brief(kept.Seconds)})
		if kept.Status == train.Converged && worse(own) <= r.settings.Tolerance {
			met++
		}
	}
	s.charts("5.1-error-against-gamma", "The default solver, which stops at the tolerance in the table; the better at each γ of the reduced system "+
		"under inverse Dirichlet and NTK weights; and finite elements.", "gamma", "error", errorCurves(solverGammas, figure.Line|figure.Markers, names, errors))
	s.show("table-default-solver", t)
	s.claim(ours, "The default solver meets its tolerance for γ from 1e-6 to 1, with no hyperparameter set.",
		"It reports convergence, and the exact series confirms it, at each power of ten.",
		fmt.Sprintf("%d of %d; worst error %s", met, len(solverGammas), brief(slices.Max(collect(errors[0], worse)))), met == len(solverGammas))
}
