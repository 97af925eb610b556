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

// problem restates the problem as it was typed.
func (s *summary) problem(p *problem.Problem) {
	label := "Problem"
	for _, line := range p.Describe() {
		s.line(label, "%s", line)
		label = ""
	}
}

func describeCase(gamma float64, params map[string]float64) string {
	text := fmt.Sprintf("γ = %.4g", gamma)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		text += fmt.Sprintf(", %s = %.4g", name, params[name])
	}
	return text
}
