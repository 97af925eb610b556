package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
)

// Describe returns the lines with which a summary restates the problem.
func (p *Problem) Describe() []string {
	s, term := p.Statement, func(present bool, text string) string {
		if present {
			return text
		}
		return ""
	}
	given := map[string]bool{}
	for _, d := range Data() {
		given[d.Symbol] = !d.Usual(p) || d.Role == AsTarget
	}
	given["g"] = slices.ContainsFunc(p.wallSources, func(s wallSource) bool { return s.condition == nil })
	if p.untargeted {
		given["y_d"], given["w"] = false, false
	}
	var cost []string
	if given["y_d"] {
		cost = append(cost, cmp.Or(term(given["w"], "½ ∫ w (y − y_d)²"), "½‖y − y_d‖²"))
	}
	if slices.ContainsFunc(p.Conditions, Condition.Tracked) {
		cost = append(cost, "½ ∫ (y − target)² along walls")
	}
	if p.Sensors != nil {
		cost = append(cost, "½ Σ ((y(xᵢ) − yᵢ)/σᵢ)²")
	}
	if p.TracksEnd() {
		cost = append(cost, cmp.Or(term(given["w_T"], "½ ∫ w_T (y(T) − y_T)²"), "½‖y(T) − y_T‖²"))
	}
	cost = append(cost, "γ/2 ‖u‖²"+term(given["β"], " + β‖u‖₁"))
	sources := strings.TrimPrefix(term(!p.WallControl(), " + "+term(given["χ"], "χ")+"u")+term(given["f"], " + f"), " + ")
	walls := cmp.Or(term(given["∂Ω"], "y or the flux κ ∂y/∂n on ∂Ω"+term(given["g"], " (y = g if not named)")), "y = g on ∂Ω")
	equation := cmp.Or(term(given["κ"], "−∇·(κ∇y)"), "−Δy") + term(given["b"], " + b·∇y") + term(given["c"], " + c") + " = " + cmp.Or(sources, "0")
	if p.Evolves() {
		equation, walls = term(given["ρ"], "ρ ")+"∂y/∂t − "+strings.TrimPrefix(equation, "−"), walls+", y(0) = y_0"
	}
	bounds := term(p.Bounded(), ", "+term(given["u_a"], "u_a ≤ ")+"u"+term(given["u_b"], " ≤ u_b")) + term(given["Z"], ", u constant on each zone Z"+term(p.Evolves(), " at each time"))
	lines := []string{fmt.Sprintf("minimise %s subject to %s in Ω%s, %s%s", strings.Join(cost, " + "), equation, term(p.Evolves(), " × (0, T)"), walls, bounds)}
	add := func(given bool, symbol, text string) {
		if given {
			lines = append(lines, fmt.Sprintf("%-3s = %s", symbol, text))
		}
	}
	add(s.Define != "", "with", brief(formula.Assignments(s.Define)...))
	add(true, "Ω", brief(s.Domain))
	for _, d := range Data() {
		add(given[d.Symbol], d.Symbol, d.describe(p))
	}
	for _, param := range p.Params {
		add(true, param.Name, param.String())
	}
	typical := p.At(p.Middle()).Typical()
	typical.Reaction = 0
	eigenvalue := typical.Gain(p.Domain.Eigenvalue())
	size := Range{scaledGamma(p.Gamma.Low, eigenvalue), scaledGamma(p.Gamma.High, eigenvalue)}
	if p.HasFlux() || given["χ"] || given["w"] || given["Z"] || given["yᵢ"] || len(p.Seams) > 0 || p.Evolves() { // λ₁ no longer tells
		add(true, "γ", p.Gamma.String())
		return lines
	}
	add(true, "γ", fmt.Sprintf("%s, so γλ₁² = %s (the state follows the target only if this is well below 1)", p.Gamma, size.text("%.2g")))
	return lines
}

func (d Datum) describe(p *Problem) string {
	typed := brief(cmp.Or(*d.text(&p.Statement), d.Default))
	switch t := p.Statement.SensorTable; {
	case d.items != nil:
		items, _ := d.items(*d.text(&p.Statement)) // which was read before
		return brief(items...)
	case d.Role == AtPoints && t != nil:
		return fmt.Sprintf("%s (places: %d, readings: %d, values %s)", typed, len(p.Sensors), len(t.Readings), rangeOf(t.Readings).text("%.4g"))
	case d.samples != nil && d.fields(p)[0].Samples != nil:
		values := d.fields(p)[0].Samples.Data().Values
		return fmt.Sprintf("%s (%d samples, values %s)", typed, len(values), rangeOf(values).text("%.4g"))
	}
	return typed
}

// brief puts typed items on one line, and cuts it if it is very long.
func brief(items ...string) string {
	const longest = 200
	for k, item := range items {
		items[k] = strings.Join(strings.Fields(item), " ")
	}
	line := []rune(strings.Join(items, "; "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
