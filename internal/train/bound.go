package train

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/losses"
)

// A Bounder bounds one model's error by its residuals, in any case.
type Bounder struct {
	problem *problem.Problem
	system  System
	model   graph.Model
	program func() (*graph.Program, error) // of the residuals, the state and the control
}

// NewBounder compiles nothing until a case has a bound.
func NewBounder(p *problem.Problem, system System, m graph.Model) Bounder {
	return Bounder{p, system, m, sync.OnceValues(func() (*graph.Program, error) {
		d := model.For(p)
		s := m.Ansatz.Declare(d.Graph)
		terms := losses.Balanced(d, s).Interior
		return graph.Compile(terms[0].Residual, terms[1].Residual, s.State, s.Control)
	})}
}

// Bound is an upper bound on the error in the norm
// (‖y‖² + γ‖u‖²)^½, relative to the solution's size in that norm, with y less the mean of g.
// The quadrature rule must resolve the data. There is no such theorem, and ok is false,
// where losses.HasBound declines or with inexact boundary values; nor if the error may be as large as the model.
func (b Bounder) Bound(pool *parallel.Pool, c problem.Case, points []geometry.Point, weights []float64) (bound float64, ok bool, err error) {
	m, in := b.model, b.problem.At(c)
	if b.system == Full || !losses.HasBound(in) {
		return 0, false, nil
	}
	program, err := b.program()
	if err != nil {
		return 0, false, err
	}
	at := graph.PointsAt(points, c)
	at.Weight = floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
	values := program.Evaluate(pool, at, m.Hidden, m.Theta)
	largest := losses.ErrorBound(in, at, values[0], values[1])
	size, base := 0.0, in.BaseState()
	for i, weight := range at.Weight {
		y, u := values[2][i]-base, values[3][i]
		size += weight * (y*y + c.Gamma*u*u)
	}
	// The solution is no smaller than the model less its error.
	bound = 1 / (math.Sqrt(size/largest) - 1)

	// The boundary functions are fitted. The theorem stands only if what they miss is negligible beside the bound.
	missed, err := boundaryMisfit(pool, in, m, c)
	return bound, err == nil && bound >= 0 && !notFinite(bound) && missed <= largest/1e4, err
}

// boundaryMisfit is the mean of (y − g)² + p²/γ over the boundary, on panels that resolve g.
func boundaryMisfit(pool *parallel.Pool, in *problem.Instance, m graph.Model, c problem.Case) (mean float64, err error) {
	const inAll, onEach = 512, 4
	var at graph.Points
	walls, perimeter := in.Domain.Walls(), in.Domain.Perimeter()
	for _, panel := range in.BoundaryPanels() {
		share := (panel.To - panel.From) * walls[panel.Wall].Length() / perimeter
		n := onEach + math.Floor(inAll*share)
		for k := 0.5; k < n; k++ {
			at.Append(walls[panel.Wall].At(panel.At(k/n)), c, share/n)
		}
	}
	fields, err := m.Evaluate(pool, at)
	for i, y := range fields.State {
		y, adjoint := y-in.Boundary(at.X1[i], at.X2[i]), fields.Adjoint[i]
		mean += at.Weight[i] * (y*y + adjoint*adjoint/c.Gamma)
	}
	return mean, err
}
