package problem

import (
	"cmp"
	"fmt"
	"strings"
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
		given[d.Symbol] = !d.Usual(p) || d.Role == AsTarget || d.Role == OnWalls
	}
	equation := cmp.Or(term(given["κ"], "−∇·(κ∇y)"), "−Δy") + term(given["b"], " + b·∇y") + term(given["c"], " + c") + " = u" + term(given["f"], " + f")
	bounds := term(p.Bounded(), ", "+term(given["u_a"], "u_a ≤ ")+"u"+term(given["u_b"], " ≤ u_b"))
	lines := []string{fmt.Sprintf("minimise ½‖y − y_d‖² + γ/2 ‖u‖² subject to %s in Ω, y = g on ∂Ω%s", equation, bounds)}
	add := func(given bool, symbol, text string) {
		if given {
			lines = append(lines, fmt.Sprintf("%-3s = %s", symbol, text))
		}
	}
	add(true, "Ω", brief(s.Domain))
	for _, d := range Data() {
		add(given[d.Symbol], d.Symbol, d.fields(p)[0].describe(cmp.Or(*d.text(&s), d.Default)))
	}
	for _, param := range p.Params {
		add(true, param.Name, param.String())
	}
	typical := p.At(p.Middle()).Typical()
	typical.Reaction = 0
	eigenvalue := typical.Gain(p.Domain.Eigenvalue())
	size := Range{stiffness(p.Gamma.Low, eigenvalue), stiffness(p.Gamma.High, eigenvalue)}
	add(true, "γ", fmt.Sprintf("%s, so γλ₁² = %s (the state follows the target only if this is well below 1)", p.Gamma, size.text("%.2g")))
	return lines
}

// String writes the range as a setting takes it.
func (r Range) String() string { return r.text("%g") }

func (r Range) text(verb string) string {
	if r.Fixed() {
		return fmt.Sprintf(verb, r.Low)
	}
	return fmt.Sprintf(verb+".."+verb, r.Low, r.High)
}

func (f Field) describe(typed string) string {
	if f.Samples == nil {
		return brief(typed)
	}
	values := f.Samples.Data().Values
	return fmt.Sprintf("%s (%d samples, values %s)", brief(typed), len(values), rangeOf(values).text("%.4g"))
}

// brief puts typed text on one line, and cuts it if it is very long.
func brief(typed string) string {
	const longest = 200
	line := []rune(strings.Join(strings.Fields(typed), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
