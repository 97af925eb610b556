package measure

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/geometry"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
)

// Cost is the objective J = ½‖y − y_d‖² + γ/2 ‖u‖² and its two norms.
type Cost struct{ Objective, Misfit, ControlNorm float64 }

// batch bounds the memory that a fine quadrature rule takes.
const batch = 1 << 16

// ModelCost integrates a model's objective with the given quadrature rule.
func ModelCost(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case, points []geometry.Point, weights []float64) (Cost, error) {
	target := p.At(c).Target
	var misfit, control float64
	for from := 0; from < len(points); from += batch {
		part := points[from:min(from+batch, len(points))]
		f, err := m.Evaluate(pool, graph.PointsAt(part, c))
		if err != nil {
			return Cost{}, err
		}
		for i, x := range part {
			d, u := f.State[i]-target(x.X1, x.X2), f.Control[i]
			misfit += weights[from+i] * d * d
			control += weights[from+i] * u * u
		}
	}
	return Cost{misfit/2 + c.Gamma/2*control, math.Sqrt(misfit), math.Sqrt(control)}, nil
}
