package losses

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

var expand = strings.NewReplacer("S", "(sin(pi*x1)*sin(pi*x2))").Replace

func dataOf(t *testing.T, s problem.Statement) (model.Data, func(string) *graph.Expr) {
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	d := model.For(p)
	return d, func(text string) *graph.Expr {
		f, err := formula.Parse(expand(text), "x1", "x2", "gamma", problem.Time)
		if err != nil {
			t.Fatal(err)
		}
		return d.Formula(f)
	}
}

func valuesAt(t *testing.T, d model.Data, x geometry.Point, terms []Term) (values []float64) {
	for _, term := range terms {
		program, err := graph.Compile(term.Residual)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, program.Evaluate(parallel.NewPool(1), graph.PointsAt([]geometry.Point{x}, d.Problem.Middle()), nil, nil)[0][0])
	}
	return values
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func TestAManufacturedSolutionLeavesNoResidual(t *testing.T) {
	d, declare := dataOf(t, problem.Statement{
		Domain: "rect(0,1,0,1)", Gamma: "0.01", Reaction: "y^3", Lower: "0", Upper: "3", Boundary: "0",
		Source: expand("2*pi^2*S + S^3 - min(3, 2*pi^2*S)"), Target: expand("(1+4*gamma*pi^4)*S + 6*gamma*pi^2*S^3"),
	})
	s := graph.Solution{State: declare("S"), Control: declare("min(3, 2*pi^2*S)"), Adjoint: declare("2*pi^2*gamma*S")}
	terms := slices.Concat(Full(d, s).Interior, Reduced(d, s).Interior, Balanced(d, s).Interior)
	for _, x := range []geometry.Point{{X1: 0.1, X2: 0.05}, {X1: 0.4, X2: 0.7}} { // the bound is active at the second
		if got := valuesAt(t, d, x, terms); !slices.EqualFunc(got, make([]float64, 7), near) {
			t.Errorf("at %v: %v", x, got)
		}
	}
}

func TestResidualsOfAWrongGuess(t *testing.T) {
	paper := problem.Paper()
	paper.Gamma = "0.04"
	d, declare := dataOf(t, paper)
	// At (1, 2): y = 1, Δy = 2, u = 5, p = 8, Δp = 12, y_d = 3.
	s, x := graph.Solution{State: declare("x1^2"), Control: declare("5"), Adjoint: declare("x2^3")}, geometry.Point{X1: 1, X2: 2}
	full := Full(d, s)
	got := valuesAt(t, d, x, slices.Concat(full.Interior, full.Walls[0], Balanced(d, s).Interior))
	if want := []float64{-7, 0.2 - 8, -14, 1, 8, -1.4, -14}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// With y = x₁²x₂ and p = x₁ + x₂³, each operator and its adjoint are worked out by hand.
func TestDiffusionAndConvectionLeaveNoResidual(t *testing.T) {
	const (
		diffused, diffusedBack = "-(2*x2*(1+x1^2+x2) + 4*x1^2*x2 + x1^2)", "-(6*x2*(1+x1^2+x2) + 2*x1 + 3*x2^2)"
		carried, carriedBack   = "2*x1^2*x2^2 - 3*x1^2", "-(x1*x2 - 9*x2^2 + x2*(x1+x2^3))"
		control                = "min(3, (x1+x2^3)/gamma)"
	)
	for _, c := range []struct{ diffusion, velocity, reaction, state, adjoint string }{
		{"1+x1^2+x2", "", "", diffused, diffusedBack},
		{"", "x1*x2, -3", "", "-2*x2 + " + carried, "-6*x2 + " + carriedBack},
		{"1+x1^2+x2", "x1*x2, -3", "y^3", diffused + "+" + carried + "+ (x1^2*x2)^3", diffusedBack + "+" + carriedBack + "+ 3*(x1^2*x2)^2*(x1+x2^3)"},
		{"1+abs(x1-0.3)", "", "", "-2*x2*(1+abs(x1-0.3)) - (x1>0.3 ? 2 : -2)*x1*x2", "-6*x2*(1+abs(x1-0.3)) - (x1>0.3 ? 1 : -1)"},
	} {
		d, declare := dataOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "0.1", Upper: "3", Boundary: "x1^2*x2",
			Diffusion: c.diffusion, Velocity: c.velocity, Reaction: c.reaction, Source: c.state + "-" + control, Target: "x1^2*x2 + " + c.adjoint})
		s := graph.Solution{State: declare("x1^2*x2"), Control: declare(control), Adjoint: declare("x1+x2^3")}
		terms := slices.Concat(Full(d, s).Interior, Reduced(d, s).Interior, Balanced(d, s).Interior)
		for _, x := range []geometry.Point{{X1: 0.1, X2: 0.05}, {X1: 0.4, X2: 0.7}} {
			if got := valuesAt(t, d, x, terms); !slices.EqualFunc(got, make([]float64, 7), near) {
				t.Errorf("κ = %q, b = %q, at %v: %v", c.diffusion, c.velocity, x, got)
			}
		}
	}
}

// With y = x₁²t + x₂ and p = (2 − t) x₂³, the data are worked out by hand. The middle of the duration is t = 0.5.
func TestTermsOverTime(t *testing.T) {
	d, declare := dataOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "0.1", Boundary: "0", Duration: "1", Capacity: "2+x1",
		Source: "(2+x1)*x1^2 - 2*t - 10*(2-t)*x2^3", Target: "x1^2*t + x2 + (2+x1)*x2^3 - 6*(2-t)*x2",
		Initial: "x1", FinalTarget: "3", FinalObserve: "4"})
	s := graph.Solution{State: declare("x1^2*t + x2"), Control: declare("10*(2-t)*x2^3"), Adjoint: declare("(2-t)*x2^3")}
	full, x := Full(d, s), geometry.Point{X1: 0.4, X2: 0.5}
	if got := valuesAt(t, d, x, slices.Concat(full.Interior, Balanced(d, s).Interior)); !slices.EqualFunc(got, make([]float64, 5), near) {
		t.Errorf("in the cells: %v", got)
	}
	const y, p, rho = 0.58, 0.1875, 2.4
	if got, want := valuesAt(t, d, x, slices.Concat(full.Initial, full.Final)), []float64{rho * (y - 0.4), rho*p + 4*(y-3)}; !slices.EqualFunc(got, want, near) {
		t.Errorf("at the ends: %v, want %v", got, want)
	}
}
