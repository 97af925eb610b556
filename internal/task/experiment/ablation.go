package experiment

import (
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/output/figure"
)

// ablatedGammas are the critical value, and the one at which the paper's methods all fail.
var ablatedGammas = []float64{criticalGamma, 1e-5}

// ablation is the default method on a fixed budget: whole, then without each cure.
// Network and points are fixed too, since a variant that stalls would grow both to their limits.
func (z size) ablation(gamma float64) []run {
	const width, points = 16, 3072
	without := func(name string, cures recipe.Cures) run {
		r := z.solved(0).at(gamma).named(name)
		m := &r.settings.Method
		m.Without, m.NewtonSteps = cures, z.steps
		m.Hidden, m.Points = slices.Repeat([]int{width / z.narrower}, 3), points/z.fewerPoints
		if cures.Newton { // Adam alone gets the paper's budget
			m.NewtonSteps, m.Epochs = 0, z.row("1d").settings.Method.Epochs
		}
		return r
	}
	return []run{
		without("whole method", recipe.Cures{}),
		without("no scaling", recipe.Cures{Scale: true}),
		without("no Gauss–Newton", recipe.Cures{Newton: true}),
		without("no layers", recipe.Cures{Layers: true}),
		without("no jump inputs", recipe.Cures{JumpInputs: true}),
		without("no singular terms", recipe.Cures{Singular: true}),
	}
}

func (z size) ablationRuns() []run { return slices.Concat(collect(ablatedGammas, z.ablation)...) }

func (s *sheet) reportAblation() {
	runs := s.ablation(criticalGamma)
	chart := figure.Chart{YLabel: "relative L² error", LogY: true, Categories: collect(runs, func(r run) string { return r.name })}
	worst := make([]float64, len(runs)) // how much worse than the whole method, at the γ where it matters most
	for k, gamma := range ablatedGammas {
		errors := collect(s.ablation(gamma), func(r run) measure.Errors { return s.exactErrors(r, gamma) })
		for _, m := range []errorMeasure{stateL2, controlL2} {
			c := figure.Curve{Style: []figure.Style{figure.Markers, figure.Hollow}[k], Ink: m.field}
			c.Name, c.Y = fieldNames[m.field]+", γ = "+figure.Number(gamma), collect(errors, m.of)
			for i := range errors {
				c.X = append(c.X, float64(i)+0.24*float64(k)+0.1*float64(m.field)-0.17)
			}
			chart.Curves = append(chart.Curves, c)
		}
		for i, e := range errors {
			worst[i] = max(worst[i], worse(e)/worse(errors[0]))
		}
	}
	whole := runs[0].settings.Method
	s.charts("5.4-ablation", fmt.Sprintf("The default method with one cure taken away, on widths %s and %d points that may not grow, after "+
		"%d Gauss–Newton steps; without those, after %d epochs of Adam. \"No layers\" has the paper's distance function and uniform points, "+
		"and no inputs for the walls.", widths(whole.Hidden), whole.Points, s.steps, s.row("1d").settings.Method.Epochs),
		"variant", "error", figure.Charts{Rows: [][]figure.Chart{{chart}}})

	const matters = 2
	var factors []string
	for i := 1; i < len(runs); i++ {
		factors = append(factors, runs[i].name+": "+brief(worst[i]))
	}
	s.claim(ours, "Each cure of the default method matters.",
		fmt.Sprintf("Without it, the larger error grows at least %d times, at γ = 1e-3 or at 1e-5.", matters),
		strings.Join(factors, "; "), slices.Min(worst[1:]) >= matters)
}
