package task

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pinnoc/internal/problem"
)

// A summary is the text on standard output: a label and a fact on each line.
type summary struct{ strings.Builder }

func (s *summary) line(label, format string, args ...any) {
	s.WriteString(strings.TrimRight(fmt.Sprintf("%-10s%s", label, fmt.Sprintf(format, args...)), " ") + "\n")
}

// problem restates the problem as it was understood.
func (s *summary) problem(p *problem.Problem) {
	equation := "−Δy"
	if !p.Linear() {
		equation += " + c"
	}
	source := describeField(p.Source, p.Statement.Source)
	if equation += " = u"; source != "0" {
		equation += " + f"
	}
	s.line("Problem", "minimise ½‖y − y_d‖² + γ/2 ‖u‖² with %s in %s, y = %s on its boundary", equation, shorten(p.Domain.String()), shorten(p.Boundary.String()))
	s.line("", "y_d = %s", describeField(p.Target, p.Statement.Target))
	if source != "0" {
		s.line("", "f = %s", source)
	}
	if !p.Linear() {
		s.line("", "c = %s", shorten(p.Reaction.String()))
	}
	if bounds := "u"; p.Bounded() {
		if p.Lower != nil {
			bounds = shorten(p.Lower.String()) + " ≤ " + bounds
		}
		if p.Upper != nil {
			bounds += " ≤ " + shorten(p.Upper.String())
		}
		s.line("", "%s", bounds)
	}
	for _, param := range p.Params {
		s.line("", "%s = %s", param.Name, describeRange(param.Range))
	}
	squared := p.Domain.Eigenvalue() * p.Domain.Eigenvalue()
	scaled := fmt.Sprintf("%.2g", p.Gamma.Low*squared)
	if !p.Gamma.Fixed() {
		scaled += fmt.Sprintf("..%.2g", p.Gamma.High*squared)
	}
	s.line("", "γ = %s, so γλ₁² = %s (the state follows the target only if this is well below 1)", describeRange(p.Gamma), scaled)
}

func describeField(f problem.Field, typed string) string {
	if f.Samples != nil {
		return fmt.Sprintf("%d samples from %s", len(f.Samples.Data().Values), typed)
	}
	return shorten(f.Formula.String())
}

func describeRange(r problem.Range) string {
	if r.Fixed() {
		return fmt.Sprint(r.Low)
	}
	return fmt.Sprintf("%v..%v", r.Low, r.High)
}

func describeCase(gamma float64, params map[string]float64) string {
	text := fmt.Sprintf("γ = %.4g", gamma)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		text += fmt.Sprintf(", %s = %.4g", name, params[name])
	}
	return text
}

// shorten keeps a long formula or polygon from filling the screen. The report has it whole.
func shorten(text string) string {
	const most = 160
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}
