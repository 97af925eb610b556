package measure

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// Cost is the objective J = ½‖y − y_d‖² + γ/2 ‖u‖² and its two norms.
type Cost struct{ Objective, Misfit, ControlNorm float64 }

// batch bounds the memory that a fine quadrature rule takes.
const batch = 1 << 16

// ModelCost integrates a model's objective with the given quadrature rule.
func ModelCost(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case, points []geometry.Point, weights []float64) (Cost, error) {
	target := p.At(c).Target
	var sum costIntegral
	for from := 0; from < len(points); from += batch {
		part := points[from:min(from+batch, len(points))]
		f, err := m.Evaluate(pool, graph.PointsAt(part, c))
		if err != nil {
			return Cost{}, err
		}
		sum.add(part, weights[from:], f, target)
	}
	return sum.cost(c.Gamma), nil
}

// costIntegral gathers ‖y − y_d‖² and ‖u‖².
type costIntegral struct{ misfit, control float64 }

func (s *costIntegral) add(points []geometry.Point, weights []float64, f graph.Fields, target problem.Func) {
	for i, x := range points {
		d, u := f.State[i]-target(x.X1, x.X2), f.Control[i]
		s.misfit += weights[i] * d * d
		s.control += weights[i] * u * u
	}
}

func (s *costIntegral) cost(gamma float64) Cost {
	return Cost{s.misfit/2 + gamma/2*s.control, math.Sqrt(s.misfit), math.Sqrt(s.control)}
}
