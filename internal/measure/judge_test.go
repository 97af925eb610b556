package measure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/train"
)

var pool = parallel.NewPool(1)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rough returns the paper's problem at γ = 0.1, a model that is off by some per cent, and a good baseline.
func rough(t *testing.T) (*problem.Problem, graph.Model, *baseline.Solution) {
	return roughly(t, 1e-5, func(s *problem.Statement) { s.Gamma = "0.1" })
}

func roughly(t *testing.T, tolerance float64, change func(*problem.Statement)) (*problem.Problem, graph.Model, *baseline.Solution) {
	p := newProblem(t, change)
	method := train.DefaultMethod()
	method.Hidden, method.Points, method.Epochs, method.NewtonSteps = []int{4}, 256, 1, 8
	judge := func(graph.Model) (train.Verdict, error) { return train.Verdict{}, nil }
	state := must(train.Run(t.Context(), train.Job{Problem: p, Method: method, Pool: pool, Judge: judge}, nil))
	return p, state.Best, must(baseline.Solve(t.Context(), p.At(p.Middle()), baseline.Options{Tolerance: tolerance}))
}

func TestErrorsAndObjectiveAgreeWithTheSeries(t *testing.T) {
	p, model, s := rough(t)
	const n = 200
	var x []float64
	var points []geometry.Point
	for i := range n {
		x = append(x, -1+(2*float64(i)+1)/n)
	}
	for i := range n * n {
		points = append(points, geometry.Point{X1: x[i/n], X2: x[i%n]})
	}
	weights := slices.Repeat([]float64{4.0 / (n * n)}, n*n)
	state, control := exact.Paper(0.1, x, x)
	f := must(model.Evaluate(pool, graph.PointsAt(points, p.Middle())))
	objective := 0.0
	for i, point := range points {
		objective += weights[i] * (math.Pow(f.State[i]-1.5-math.Copysign(1.5, point.X1), 2) + 0.1*f.Control[i]*f.Control[i]) / 2
	}

	r := NewReference(p, p.At(p.Middle()), p.Middle(), s)
	c, v := must(r.Compare(pool, model)), must(NewJudge(pool, []*Reference{r}, 0).Verdict(model))
	screened := Errors{State: Norms{L2: v.State}, Control: Norms{L2: v.Control}}
	for e, within := range map[Errors]float64{c.Errors: 0.003, c.Between: 0.003, c.Vertices: 0.03, screened: 0.1} {
		y, u := e.State.L2/Relative(f.State, state, weights, 0).L2, e.Control.L2/Relative(f.Control, control, weights, 0).L2
		if math.Abs(y-1) > within || math.Abs(u-1) > within {
			t.Errorf("the measured errors are %.3f and %.3f times the true ones", y, u)
		}
	}
	squared := func(a, b []float64) float64 { return math.Pow(floats.Distance(a, b, 2), 2) }
	energy := math.Sqrt((squared(f.State, state) + 0.1*squared(f.Control, control)) / (floats.Dot(state, state) + 0.1*floats.Dot(control, control)))
	if math.Abs(c.Energy/energy-1) > 0.003 {
		t.Errorf("the error in the bound's norm is %v, but the series gives %v", c.Energy, energy)
	}
	for _, cost := range []Cost{c.Cost, must(ModelCost(pool, p, model, p.Middle(), r.Rule()))} {
		if math.Abs(cost.Objective/objective-1) > 1e-4 {
			t.Errorf("J = %v, but the midpoint rule gives %v", cost.Objective, objective)
		}
	}
}

func TestJudgeKeepsAMarginAndLooksBetweenTheVertices(t *testing.T) {
	p, model, s := rough(t)
	in := p.At(p.Middle())
	met := func(tolerance float64) bool {
		return must(NewJudge(pool, []*Reference{NewReference(p, in, p.Middle(), s)}, tolerance).Verdict(model)).Met
	}
	e := must(NewReference(p, in, p.Middle(), s).Compare(pool, model)).Worst()
	if !met(1.5*e) || met(1.1*e) || met(0) {
		t.Error("the margin is wrong")
	}
	if s.Estimate = 0.45 * e; met(1.5 * e) {
		t.Error("the baseline's own error was left out")
	}

	s.Estimate = 0
	s.Control[0] += 1e6
	if c := must(NewReference(p, in, p.Middle(), s).Compare(pool, model)); c.Errors.Control.Max < 0.99 || c.Between.Control.Max > 0.5 {
		t.Errorf("an error at one vertex gives %+v", c)
	}
	f := must(model.Evaluate(pool, graph.PointsAt(s.Vertices, p.Middle())))
	if s.State, s.Control = f.State, f.Control; met(e / 2) {
		t.Error("a model that is right at the vertices alone was passed")
	}
}

func TestWallTemperatureDoesNotFlatterTheState(t *testing.T) {
	scale := func(target, boundary string) Errors {
		p := newProblem(t, func(s *problem.Statement) { s.Target, s.Boundary = target, boundary })
		in := p.At(p.Middle())
		return NewReference(p, in, p.Middle(), must(baseline.Solve(t.Context(), in, baseline.Options{Cells: 8, Order: 2}))).size
	}
	if cold, warm := scale("x1", "0"), scale("293+x1", "293"); math.Abs(warm.State.L2/cold.State.L2-1) > 1e-9 {
		t.Errorf("errors are relative to %v, and with 293 added to %v", cold.State, warm.State)
	}
}

func TestOnlyFieldsThatVanishGetAnAbsoluteMeasure(t *testing.T) {
	const harmonic = "exp(x1)*cos(x2)"
	for _, c := range []struct {
		gamma, target, boundary, lower string
		zero                           []string
	}{
		{"1e12", "1", "0", "", nil},
		{"1", "1e-25", "0", "", nil},
		{"1", "-1", "0", "1e-8", nil},
		{"1", "-1", "0", "0", []string{"state", "control"}},
		{"1", "293", "293", "", []string{"state", "control", "adjoint"}},
		{"1", harmonic, harmonic, "", []string{"control", "adjoint"}},
	} {
		p := newProblem(t, func(s *problem.Statement) {
			s.Gamma, s.Target, s.Boundary, s.Lower = c.gamma, c.target, c.boundary, c.lower
		})
		in := p.At(p.Middle())
		r := NewReference(p, in, p.Middle(), must(baseline.Solve(t.Context(), in, baseline.Options{Cells: 8, Order: 4, Tolerance: 1e-3})))
		if !slices.Equal(r.Zero, c.zero) || !r.CanCertify(1e-2) {
			t.Errorf("%v: %v vanish, and the estimate is %v", c, r.Zero, r.Estimate)
		}
	}
}
