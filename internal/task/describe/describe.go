// Package describe has what the summary, the pictures and the exports all say of a problem: the names of its
// cases, walls and units.
package describe

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// Case names γ and the parameters.
func Case(gamma float64, params map[string]float64) string {
	text := fmt.Sprintf("γ = %.4g", gamma)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		text += fmt.Sprintf(", %s = %.4g", name, params[name])
	}
	return text
}

// CaseOf names a case of the problem.
func CaseOf(p *problem.Problem, c problem.Case) string { return Case(c.Gamma, store.ParamValues(p, c)) }

// Inputs returns the values, in these results, of whichever of γ and the parameters vary.
func Inputs(p *problem.Problem, results []store.Result) (inputs []figure.Input) {
	for _, v := range p.Varying() {
		input, value := figure.Input{Name: v.Name}, func(r store.Result) float64 { return r.Params[v.Name] }
		if v.Name == "gamma" {
			input, value = figure.Input{Name: "γ", Log: true}, func(r store.Result) float64 { return r.Gamma }
		}
		for _, r := range results {
			input.Values = append(input.Values, value(r))
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// OverTime returns the words if the problem has a duration, and else none.
func OverTime(p *problem.Problem, words string) string {
	if p.Evolves() {
		return words
	}
	return ""
}

// MisfitUnit words the unit of rms_misfit.
func MisfitUnit(p *problem.Problem) string {
	switch t := p.Statement.SensorTable; {
	case t == nil || !slices.ContainsFunc(t.Sigma, func(sigma float64) bool { return sigma != 1 }):
		return "in the unit of y"
	case p.TracksCells() || slices.ContainsFunc(p.Conditions, problem.Condition.Tracked):
		return "in the unit of y, and at the sensors in standard deviations σ"
	}
	return "in standard deviations σ"
}

// ScalesControl reports whether a flux has u with a factor other than 1, so that u is no heat.
func ScalesControl(p *problem.Problem) bool {
	return slices.ContainsFunc(p.Conditions, func(c problem.Condition) bool {
		if !c.Controlled() {
			return false
		}
		factor := c.Flux.Formula.Derivative(problem.Control)
		if c.Zoning.Formula != nil && factor.Op == formula.Cond { // it is 0 outside the zones
			factor = factor.Args[1]
		}
		value, constant := factor.Constant()
		return !constant || value != 1
	})
}

// HasPlace reports whether a datum is a formula in the coordinates.
func HasPlace(f problem.Field) bool {
	return f.Formula != nil && (f.Formula.Uses("x1") || f.Formula.Uses("x2"))
}

// Walls lists the walls of some stretches, the whole ones first.
func Walls(in *problem.Instance, some []problem.Stretch) string {
	const most = 4
	var names, parts []string
	for _, s := range InTypedOrder(some) {
		if slices.ContainsFunc(in.Stretches, func(other problem.Stretch) bool { return other.Name == s.Name && !slices.Contains(some, other) }) {
			parts = append(parts, "part of "+s.Name)
		} else {
			names = append(names, s.Name)
		}
	}
	names = slices.Compact(append(names, parts...))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:2], ", "), len(names)-2)
	}
	return strings.Join(names, ", ")
}

// InTypedOrder puts a polygon's sides in the order of their numbers, whichever way round it goes.
func InTypedOrder(stretches []problem.Stretch) []problem.Stretch {
	number := func(s problem.Stretch) int {
		if n, err := strconv.Atoi(strings.TrimPrefix(s.Name, "side")); err == nil {
			return n
		}
		return math.MaxInt
	}
	return slices.SortedStableFunc(slices.Values(stretches), func(a, b problem.Stretch) int { return cmp.Compare(number(a), number(b)) })
}

// NotAMinimum says so if the baseline's solution failed the second-order check, and is "" otherwise.
func NotAMinimum(c store.BaselineCase) string {
	if c.LocalMinimum == nil || *c.LocalMinimum {
		return ""
	}
	return fmt.Sprintf("at %s, the stationary point that was found is not a local minimum: try a larger PINN_GAMMA, or bounds on the control",
		Case(c.Gamma, c.Params))
}
