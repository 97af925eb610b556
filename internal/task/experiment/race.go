package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/train"
)

// racedOrders are the element orders in the race against time.
var racedOrders = []int{1, 2, 4}

// refinements are finite elements of one order on ever finer meshes, timed. Higher
// orders stop sooner, before their error falls to that of the series.
func (z size) refinements(order int) (runs []run) {
	for cells := 8; cells*max(order*order, 4) <= 16*paperCells; cells *= 2 {
		r := z.elements(order, cells, criticalGamma)
		r.timed = true
		runs = append(runs, r.named(fmt.Sprintf("order %d, %d cells", order, r.settings.Mesh)))
	}
	return distinct(runs)
}

// racers are the default solver and the paper's row 1d, timed.
func (z size) racers() []run {
	paper := z.row("1d").named("the paper's row 1d")
	paper.timed = true
	return []run{z.solvedAt(criticalGamma), paper}
}

func (z size) raceRuns() []run {
	return append(z.racers(), slices.Concat(collect(racedOrders, z.refinements)...)...)
}

func (s *sheet) reportRace() {
	row := sideBySide(figure.Chart{XLabel: "seconds", LogX: true}, func(m errorMeasure) (curves []figure.Curve) {
		for _, r := range s.racers() {
			c := figure.Curve{Series: figure.Series{Name: r.name}, Style: figure.Line, Ink: len(curves)}
			for _, record := range s.result(r).History {
				e := measure.Errors{State: measure.Norms{L2: record.State}, Control: measure.Norms{L2: record.Control}}
				if record.Epoch+record.Step > 0 && m.of(e) > 0 { // trained, and judged
					c.X, c.Y = append(c.X, record.Seconds), append(c.Y, m.of(e))
				}
			}
			curves = append(curves, c)
		}
		for _, order := range racedOrders {
			c := figure.Curve{Series: figure.Series{Name: fmt.Sprintf("elements, order %d", order)}, Style: figure.Dashed | figure.Markers, Ink: len(curves)}
			for _, r := range s.refinements(order) {
				c.X, c.Y = append(c.X, s.result(r).Seconds), append(c.Y, m.of(s.result(r).Series))
			}
			curves = append(curves, c)
		}
		return curves
	})
	s.charts("5.2-error-against-time", "Error against time at γ = 1e-3. The networks' errors over training are against their baselines. "+
		"Each marker of the finite elements halves the mesh width; solves under 0.1 s are the fastest of five.", "seconds", "error", figure.Charts{Rows: [][]figure.Chart{row}, ShareY: true})
	s.reportFastestElements()
}

// reportFastestElements compares the times to the best accuracy that both the default solver and the meshes reach.
func (s *sheet) reportFastestElements() {
	history, meshes := s.result(s.solvedAt(criticalGamma)).History, slices.Concat(collect(racedOrders, s.refinements)...)
	own, theirs := math.Inf(1), math.Inf(1)
	for _, record := range history {
		own = min(own, max(record.State, record.Control))
	}
	for _, r := range meshes {
		theirs = min(theirs, worse(s.result(r).Series))
	}
	goal := max(own, theirs)
	first := slices.IndexFunc(history, func(r train.Record) bool { return max(r.State, r.Control) <= goal })
	meshes = slices.DeleteFunc(meshes, func(r run) bool { return worse(s.result(r).Series) > goal })
	if first < 0 || len(meshes) == 0 {
		return
	}
	fastest := slices.MinFunc(meshes, func(a, b run) int { return cmp.Compare(s.result(a).Seconds, s.result(b).Seconds) })
	s.say("To bring both errors to %s, the default solver takes %s s, and the fastest of these meshes (%s) takes %s s.",
		brief(goal), brief(history[first].Seconds), fastest.name, brief(s.result(fastest).Seconds))
}
