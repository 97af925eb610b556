package measure

import (
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Cost is the objective J, with the norms ‖y − y_d‖ and ‖u‖ that are its two parts.
type Cost struct{ Objective, Misfit, ControlNorm float64 }

// batch bounds the memory that a fine quadrature rule takes.
const batch = 1 << 16

// ModelCost integrates a model's objective with the given quadrature rule.
func ModelCost(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case, points []geometry.Point, weights []float64) (Cost, error) {
	sum := newCostIntegral(p.At(c))
	for from := 0; from < len(points); from += batch {
		part := points[from:min(from+batch, len(points))]
		f, err := m.Evaluate(pool, graph.PointsAt(part, c))
		if err != nil {
			return Cost{}, err
		}
		sum.add(part, weights[from:], f)
	}
	return sum.cost(), nil
}

// costIntegral gathers the Lagrangian's tracking and effort.
type costIntegral struct {
	gamma                          float64
	trackingDensity, effortDensity *formula.Program // of the state, the control and the data
	data                           []problem.Func
	tracking, effort               float64
}

func newCostIntegral(in *problem.Instance) *costIntegral {
	l, s := in.Lagrangian, &costIntegral{gamma: in.Gamma}
	names := []string{problem.State, problem.Control}
	for symbol, datum := range l.Symbols {
		if l.Tracking.Uses(symbol) || l.Effort.Uses(symbol) {
			names, s.data = append(names, symbol), append(s.data, datum.Func())
		}
	}
	s.trackingDensity, s.effortDensity = l.Tracking.Compile(names...), l.Effort.Compile(names...)
	return s
}

func (s *costIntegral) add(points []geometry.Point, weights []float64, f graph.Fields) {
	var values []float64
	for i, x := range points {
		values = append(values[:0], f.State[i], f.Control[i])
		for _, datum := range s.data {
			values = append(values, datum(x.X1, x.X2))
		}
		s.tracking += weights[i] * s.trackingDensity.At(values...)
		s.effort += weights[i] * s.effortDensity.At(values...)
	}
}

func (s *costIntegral) cost() Cost {
	return Cost{s.tracking + s.effort, math.Sqrt(2 * s.tracking), math.Sqrt(2 * s.effort / s.gamma)}
}
