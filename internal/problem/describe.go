package problem

import (
	"fmt"
	"strings"
)

// Describe returns the lines with which a summary restates the problem.
func (p *Problem) Describe() []string {
	s := p.Statement
	reaction, source := "", ""
	if !p.Linear() {
		reaction = " + c"
	}
	if p.Source.Samples != nil || p.Source.Formula.String() != "0" {
		source = " + f"
	}
	bounds := ""
	switch {
	case p.Lower != nil && p.Upper != nil:
		bounds = ", a ≤ u ≤ b"
	case p.Lower != nil:
		bounds = ", u ≥ a"
	case p.Upper != nil:
		bounds = ", u ≤ b"
	}
	lines := []string{fmt.Sprintf("minimise ½‖y − y_d‖² + γ/2 ‖u‖² subject to −Δy%s = u%s in Ω, y = g on ∂Ω%s", reaction, source, bounds)}
	add := func(given bool, symbol, text string) {
		if given {
			lines = append(lines, fmt.Sprintf("%-3s = %s", symbol, text))
		}
	}
	add(true, "Ω", brief(s.Domain))
	add(true, "y_d", p.Target.describe(s.Target))
	add(source != "", "f", p.Source.describe(s.Source))
	add(true, "g", brief(s.Boundary))
	add(reaction != "", "c", brief(s.Reaction))
	add(p.Lower != nil, "a", brief(s.Lower))
	add(p.Upper != nil, "b", brief(s.Upper))
	for _, param := range p.Params {
		add(true, param.Name, param.String())
	}
	eigenvalue := p.Domain.Eigenvalue()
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
