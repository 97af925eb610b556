// Package summary writes what a task prints on standard output.
package summary

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"pinnoc/internal/problem"
)

// Text is a summary: a label and a fact on each line.
type Text struct{ strings.Builder }

// New begins a summary with the problem as it was typed.
func New(p *problem.Problem) *Text {
	s, label := new(Text), "Problem"
	for _, line := range p.Describe() {
		s.Line(label, "%s", line)
		label = ""
	}
	return s
}

// Line adds a line. One without a label continues the one before.
func (s *Text) Line(label, format string, args ...any) {
	s.WriteString(strings.TrimRight(fmt.Sprintf("%-10s%s", label, fmt.Sprintf(format, args...)), " ") + "\n")
}

// aligned lines up rows of tab-separated cells.
func (s *Text) aligned(label string, rows []string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.Join(rows, "\n")) // a Builder cannot fail
	_ = w.Flush()
	for row := range strings.Lines(text.String()) {
		s.Line(label, "%s", strings.TrimSpace(row))
		label = ""
	}
}
