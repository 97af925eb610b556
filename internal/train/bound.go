package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/losses"
)

// Bound is an upper bound, from the model's residuals, on its error in the norm
// (‖y‖² + γ‖u‖²)^½, relative to the solution's size in that norm, with y less the mean of g.
// The quadrature rule must resolve the data. There is no such theorem, and ok is false,
// where losses.HasBound declines or with inexact boundary values; nor if the error may be as large as the model.
func Bound(pool *parallel.Pool, p *problem.Problem, system System, m graph.Model, c problem.Case, points []geometry.Point, weights []float64) (bound float64, ok bool, err error) {
	d, in := model.For(p), p.At(c)
	if system == Full || !losses.HasBound(in) {
		return 0, false, nil
	}
	s := m.Ansatz.Declare(d.Graph)
	terms := losses.Balanced(d, s).Interior
	size := s.State.Plus(-in.BaseState()).Square().Add(d.Gamma().Mul(s.Control.Square()))
	program, err := graph.Compile(terms[0].Residual, terms[1].Residual, size)
	if err != nil {
		return 0, false, err
	}
	at := graph.PointsAt(points, c)
	at.Weight = floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
	values := program.Evaluate(pool, at, m.Hidden, m.Theta)
	largest := losses.ErrorBound(in, at, values[0], values[1])
	// The solution is no smaller than the model less its error.
	bound = 1 / (math.Sqrt(floats.Dot(values[2], at.Weight)/largest) - 1)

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
