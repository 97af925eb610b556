package measure

import (
	"math"
	"slices"
	"testing"

	"pinnoc/internal/problem"
)

func newProblem(t *testing.T, change func(*problem.Statement)) *problem.Problem {
	t.Helper()
	s := problem.Paper()
	change(&s)
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReportedValuesOfGammaAreFreshButForTheEnds(t *testing.T) {
	p := newProblem(t, func(s *problem.Statement) { s.Gamma = "1e-4..1" })
	seen := Distinct(append(Corners(p), Between(p)...))
	for widest, cases := range map[float64][]problem.Case{0.251: seen, 0.501: StoppingCases(p)} {
		for i := range cases[1:] {
			if gap := math.Log10(cases[i+1].Gamma / cases[i].Gamma); gap > widest {
				t.Errorf("a gap of %.2f decades in %v", gap, cases)
			}
		}
	}
	for round := range 20 {
		cases := ReportedCases(p, round)
		if len(cases) < 7 || cases[0].Gamma != 1e-4 || cases[len(cases)-1].Gamma != 1 {
			t.Fatalf("round %d: %v", round, cases)
		}
		for _, c := range cases[1 : len(cases)-1] {
			if slices.ContainsFunc(seen, func(old problem.Case) bool { return math.Abs(old.Gamma/c.Gamma-1) < 1e-6 }) {
				t.Errorf("round %d reports on γ = %v, which was seen", round, c.Gamma)
			}
		}
		seen = append(seen, cases...)
	}
}

func TestStoppingCasesHoldEveryCorner(t *testing.T) {
	p := newProblem(t, func(s *problem.Statement) {
		s.Gamma, s.Params, s.Target = "0.01..1", "a=1..2,b=7,c=3..4", "a+b*x1+c*x2"
	})
	cases := StoppingCases(p)
	for _, gamma := range []float64{0.01, 1} {
		for _, params := range [][]float64{{1, 7, 3}, {1, 7, 4}, {2, 7, 3}, {2, 7, 4}} {
			if _, found := slices.BinarySearchFunc(cases, problem.Case{Gamma: gamma, Params: params}, CompareCases); !found {
				t.Errorf("γ = %v, %v is missing", gamma, params)
			}
		}
	}
}
