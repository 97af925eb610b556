package measure

import (
	"math"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Cost is the objective J, with the norms ‖y − y_d‖ and ‖u‖ of its squared parts.
type Cost struct {
	Objective   float64 `json:"objective"`
	Misfit      float64 `json:"misfit"`
	ControlNorm float64 `json:"control_norm"`
}

// batch bounds the memory that a fine quadrature rule takes.
const batch = 1 << 16

// A Rule is a baseline's quadrature, in the cells and on the walls.
type Rule struct {
	points  []geometry.Point
	weights []float64
	walls   []wall
}

// Rule returns the case's.
func (r *Reference) Rule() Rule {
	points, weights := r.solution.Quadrature()
	return Rule{points, weights, r.walls}
}

// ModelCost integrates a model's objective with the rule, which may be that of another case.
func ModelCost(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case, rule Rule) (Cost, error) {
	sum, evaluate := newCostIntegral(p.At(c)), evaluatorOf(pool, m, c)
	for from := 0; from < len(rule.points); from += batch {
		part := rule.points[from:min(from+batch, len(rule.points))]
		f, err := evaluate(part)
		if err != nil {
			return Cost{}, err
		}
		sum.addCells(part, rule.weights[from:], f)
	}
	_, err := sum.addRest(evaluate, rule.walls)
	return sum.cost(), err
}

// densities are those of a Lagrangian's cost, as programs of the place, the state, the control and the data.
type densities struct {
	tracking, effort, sparsity *formula.Program
	data                       []problem.Func
}

func densitiesOf(l problem.Lagrangian) (d densities) {
	names := []string{"x1", "x2", problem.State, problem.Control}
	for symbol, datum := range l.Symbols {
		if l.Tracking.Uses(symbol) || l.Effort.Uses(symbol) {
			names, d.data = append(names, symbol), append(d.data, datum.Func())
		}
	}
	d.tracking, d.effort, d.sparsity = l.Tracking.Compile(names...), l.Effort.Compile(names...), l.Sparsity.Compile(names...)
	return d
}

// costIntegral gathers the parts of the cost, and what else is read off the same points.
type costIntegral struct {
	in                         *problem.Instance
	cells                      densities
	tracking, effort, sparsity float64
	control, support           float64   // ∫u, and the area or length on which it is not 0
	sensors                    []float64 // the state at each
}

func newCostIntegral(in *problem.Instance) *costIntegral {
	return &costIntegral{in: in, cells: densitiesOf(in.Lagrangian)}
}

func (s *costIntegral) addCells(points []geometry.Point, weights []float64, f graph.Fields) {
	s.add(s.cells, inCells(s.in, baseline.Batch{Points: points, Weights: weights}), weights, f)
}

// addRest takes the walls and the sensors, and returns the fields on each wall.
func (s *costIntegral) addRest(evaluate evaluator, walls []wall) ([]graph.Fields, error) {
	at, err := evaluate.at(SensorPoints(s.in.Sensors))
	if err != nil {
		return nil, err
	}
	tracking := problem.SensorTracking().Compile(problem.State, problem.Reading, problem.Weight)
	for i, sensor := range s.in.Sensors {
		s.tracking += tracking.At(at.State[i], sensor.Reading, sensor.Weight) + sensor.Scatter
	}
	s.sensors = at.State
	onWalls, err := evaluate.onWalls(walls)
	for k, f := range onWalls {
		s.add(densitiesOf(s.in.WallLagrangian(walls[k].Condition)), walls[k].sample(), walls[k].Weights, f)
	}
	return onWalls, err
}

// add takes the tracking with these weights.
func (s *costIntegral) add(d densities, at sample, weights []float64, f graph.Fields) {
	var values []float64
	for i, x := range at.Points {
		values = append(values[:0], x.X1, x.X2, f.State[i], f.Control[i])
		for _, datum := range d.data {
			values = append(values, datum(x.X1, x.X2))
		}
		s.tracking += weights[i] * d.tracking.At(values...)
		if f.Control[i] != 0 {
			s.effort += at.acting[i] * d.effort.At(values...)
			s.sparsity += at.acting[i] * d.sparsity.At(values...)
			s.control, s.support = s.control+at.acting[i]*f.Control[i], s.support+at.acting[i]
		}
	}
}

func (s *costIntegral) cost() Cost {
	return Cost{s.tracking + s.effort + s.sparsity, math.Sqrt(2 * s.tracking), math.Sqrt(2 * s.effort / s.in.Gamma)}
}
