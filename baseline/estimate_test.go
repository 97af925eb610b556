package baseline

import (
	"fmt"
	"math"
	"testing"

	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem/samples"
)

// checkEstimate wants the true errors under the estimate, and that under the tolerance.
func checkEstimate(t *testing.T, s *Solution, tolerance, state, control float64) {
	t.Helper()
	if !(max(state, control) <= s.Estimate && s.Estimate <= tolerance) {
		t.Errorf("errors %.1e and %.1e, estimate %.1e, tolerance %.1e", state, control, s.Estimate, tolerance)
	}
}

func TestEstimatesHoldOnThePapersProblem(t *testing.T) {
	for gamma, o := range map[float64]Options{
		1: {Tolerance: 1e-6}, 1e-3: {Tolerance: 1e-5}, 1e-6: {Tolerance: 1e-3},
		1e-1: {Order: 1, Tolerance: 1e-2}, 1e-2: {Cells: 10, Tolerance: 1e-4}, 1e-4: {Cells: 33, Order: 2, Tolerance: 2e-2},
	} {
		t.Run(fmt.Sprint(gamma), func(t *testing.T) {
			s := solve(t, statement{Gamma: fmt.Sprint(gamma)}, o)
			state, control := errorsOnGrid(s, offVertexTicks())
			checkEstimate(t, s, o.Tolerance, state, control)
			if miss := math.Abs(s.Objective - exact.PaperObjective(gamma)); !(miss <= s.ObjectiveEstimate) {
				t.Errorf("J is off by %.1e, over its estimate %.1e", miss, s.ObjectiveEstimate)
			}
			if o.Order > 0 && s.Order != o.Order || o.Cells == 0 && len(s.Vertices) < leastVertices {
				t.Errorf("order %d on %d vertices", s.Order, len(s.Vertices))
			}
		})
	}
}

func TestProblemsWithKnownSolutions(t *testing.T) {
	s := func(p point) float64 { return math.Sin(math.Pi*p.X1) * math.Sin(math.Pi*p.X2) }
	const lambda = 2 * math.Pi * math.Pi
	grid := &samples.Data{}
	for _, x1 := range vertexTicks(120) {
		for _, x2 := range vertexTicks(120) {
			grid.X1, grid.X2 = append(grid.X1, x1), append(grid.X2, x2)
			grid.Values = append(grid.Values, s(point{X1: x1, X2: x2}))
		}
	}
	eigenfunction := func(gamma, height float64) func(point) (float64, float64) {
		return func(p point) (y, u float64) {
			y = height * s(p) / (1 + gamma*lambda*lambda)
			return y, lambda * y
		}
	}
	for name, c := range map[string]struct {
		statement
		tolerance float64
		truth     func(point) (y, u float64)
	}{
		"dolfin-adjoint": {dolfin, 1e-5, eigenfunction(1e-6, 1/lambda)},
		"samples":        {statement{Target: "grid.csv", TargetSamples: grid}, 1e-3, eigenfunction(1e-3, 1)},
		"semilinear":     {semilinear, 1e-5, func(p point) (y, u float64) { return s(p), min(3, lambda*s(p)) }},
		"disc":           {statement{Domain: "disc(0,0,1)", Target: "1", Gamma: "1e-4"}, 1e-5, discSolution(1e-4)},
		"boundary values": {
			statement{Boundary: "exp(x1)*cos(x2)", Target: "exp(x1)*cos(x2) + " + sines}, 1e-5,
			func(p point) (y, u float64) {
				y, u = eigenfunction(1e-3, 1)(p)
				return y + math.Exp(p.X1)*math.Cos(p.X2), u
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			solution := solve(t, c.statement, Options{Tolerance: c.tolerance})
			state, control := errorsAgainst(solution, c.truth)
			checkEstimate(t, solution, c.tolerance, state, control)
		})
	}
}

func TestProblemsWithKnownObjectives(t *testing.T) {
	for want, s := range map[float64]statement{3.485866: boundedPaper, 0.503897: lShaped} {
		if got := solve(t, s, Options{Tolerance: 1e-5}); !(math.Abs(got.Objective-want) < 5e-7 && got.Estimate <= 1e-5) {
			t.Errorf("J = %.7f with estimate %.1e, want %.6f", got.Objective, got.Estimate, want)
		}
	}
}

// Singular solutions gain least from a higher order, so they test the estimate hardest.
func TestEstimatesHoldWhereTheSolutionIsSingular(t *testing.T) {
	for name, s := range map[string]statement{
		"disc target":      discTarget,
		"slit":             {Domain: "polygon(0,0, 2,0, 2,2, 1.01,2, 1,0.7, 0.99,2, 0,2)", Target: "1+x1", Gamma: "1"},
		"jump on the wall": {Domain: "rect(-1,1.049,-1,0.832)", Boundary: "x1>0.15", Target: "1+x1", Gamma: "4e-5"},
		"kinked reaction":  {Reaction: "20*max(y,0)", Target: "x1"},
		"nearly bang-bang": {Gamma: "1e-6", Lower: "0", Upper: "20"},
	} {
		t.Run(name, func(t *testing.T) {
			solution := solve(t, s, Options{Tolerance: 3e-3})
			state, control := errorsAgainst(solve(t, s, Options{Tolerance: solution.Estimate / 10}), solution.truth)
			checkEstimate(t, solution, 3e-3, state, control)
		})
	}
}

func TestZeroSolutionHasNoError(t *testing.T) {
	for _, s := range []statement{{Target: "0"}, {Target: "293", Boundary: "293"}, {Target: "-1", Lower: "0"}} {
		if got := solve(t, s, Options{}); got.Estimate != 0 || got.ControlNorm != 0 {
			t.Errorf("%+v: estimate %g, ‖u‖ = %g", s, got.Estimate, got.ControlNorm)
		}
	}
}

// A harmonic target with its own boundary values needs no control. A small change to it needs a small one.
func TestOnlyAControlThatVanishesEndsAdaptationEarly(t *testing.T) {
	const harmonic = "exp(x1)*cos(x2)"
	on := func(target string) *Solution {
		return solve(t, statement{Domain: "disc(0,0,1)", Boundary: harmonic, Target: target}, Options{Tolerance: 1e-2})
	}
	if s := on(harmonic); s.Unknowns > maxAdapted/10 || s.Estimate < 1 || !(s.Objective <= s.ObjectiveEstimate && s.ObjectiveEstimate < 1e-12) {
		t.Errorf("%d unknowns, estimate %.1e, J = %.1e ± %.1e", s.Unknowns, s.Estimate, s.Objective, s.ObjectiveEstimate)
	}
	if s := on(harmonic + " + 1e-7"); s.Estimate > 1e-2 {
		t.Errorf("a small control has the estimate %.1e", s.Estimate)
	}
}
