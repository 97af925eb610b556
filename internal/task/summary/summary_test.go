package summary

import (
	"strings"
	"testing"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

func TestSummaryNamesTheWorstCaseAndShowsItsRow(t *testing.T) {
	p := problemOf(t, problem.Paper())
	for _, worst := range []int{0, maxRows - 1, maxRows, 99} {
		r := store.Report{Cases: make([]store.Case, 100), Worst: &worst}
		for i := range r.Cases {
			r.Cases[i].Gamma, r.Cases[i].Baseline.StateMinAt, r.Cases[i].Baseline.StateMaxAt = 1, new([2]float64), new([2]float64)
		}
		r.Cases[worst].Gamma, r.Cases[worst].Errors.Control.L2 = 0.125, 6.6e-3
		text := Solve(p, r, 1e-2).String()
		if !strings.Contains(text, "6.6e-03, in the control at γ = 0.125") || !strings.Contains(text, "  6.6e-03 (") || !strings.Contains(text, "and 60 more") {
			t.Errorf("case %d:\n%s", worst, text)
		}
	}
}

func problemOf(t *testing.T, s problem.Statement) *problem.Problem {
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}
