package measure

import (
	"math"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// Cost is the objective J, with the norms ‖y − y_d‖ and ‖u‖ of its squared parts.
type Cost struct {
	Objective   float64 `json:"objective"`
	Misfit      float64 `json:"misfit"`
	ControlNorm float64 `json:"control_norm"`
}

// A Rule is a baseline's quadrature, in the cells and on the walls.
type Rule struct {
	cells []sample
	walls []wall
	end   []baseline.Batch // at T, if there is a final target
}

// Rule returns the case's.
func (r *Reference) Rule() Rule {
	rule := Rule{walls: r.wallsOverTime()}
	_ = r.space.Integrate(nil, func(b baseline.Batch) error { // only visit and an adjoint can fail
		if rule.cells = append(rule.cells, r.overTime(inCells(r.instance, b), r.timesEach)); r.problem.TracksEnd() {
			rule.end = append(rule.end, b)
		}
		return nil
	})
	return rule
}

// ModelCost integrates a model's objective with the rule, which may be that of another case.
func ModelCost(pool *parallel.Pool, p *problem.Problem, m graph.Model, c problem.Case, rule Rule) (Cost, error) {
	sum, evaluate := newCostIntegral(p.At(c)), evaluatorOf(pool, m, c)
	for _, part := range rule.cells {
		f, err := evaluate(part.Points, part.times)
		if err != nil {
			return Cost{}, err
		}
		sum.add(sum.cells, part, f)
	}
	for _, b := range rule.end {
		f, err := evaluate.frozen(p.Duration)(b.Points, nil)
		if err != nil {
			return Cost{}, err
		}
		sum.add(densitiesOf(withFinalTarget(sum.in.Evolution, p.Duration).Lagrangian), sample{Batch: b, acting: make([]float64, len(b.Points))}, f)
	}
	_, err := sum.addRest(evaluate, rule.walls)
	return sum.cost(), err
}

// densities are those of a Lagrangian's cost, as programs of the place, the time, the state, the control and the data.
type densities struct {
	tracking, effort, sparsity *formula.Program
	data                       []func(x1, x2, t float64) float64
}

func densitiesOf(l problem.Lagrangian) (d densities) {
	names := []string{"x1", "x2", problem.Time, problem.State, problem.Control}
	for symbol, datum := range l.Symbols {
		if l.Tracking.Uses(symbol) || l.Effort.Uses(symbol) {
			names, d.data = append(names, symbol), append(d.data, inTime(datum))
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
	if in.Evolution != nil {
		return &costIntegral{in: in, cells: densitiesOf(in.Evolution.Lagrangian())}
	}
	return &costIntegral{in: in, cells: densitiesOf(in.Lagrangian)}
}

// addRest takes the walls and the sensors, and returns the fields on each wall.
func (s *costIntegral) addRest(evaluate evaluator, walls []wall) ([]graph.Fields, error) {
	at, err := evaluate.at(SensorPoints(s.in.Sensors), nil)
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
		s.addWall(walls[k], f)
	}
	return onWalls, err
}

func (s *costIntegral) addWall(w wall, f graph.Fields) {
	lagrangian := s.in.WallLagrangian
	if s.in.Evolution != nil {
		lagrangian = s.in.Evolution.WallLagrangian
	}
	s.add(densitiesOf(lagrangian(w.Condition)), w.sample, f)
}

// correct takes out the error of the rule, by what the same rule gave for a solution whose integrals are known.
func (s *costIntegral) correct(found, known costIntegral) {
	s.tracking, s.effort = max(s.tracking+known.tracking-found.tracking, 0), max(s.effort+known.effort-found.effort, 0)
	s.sparsity, s.control, s.support = s.sparsity+known.sparsity-found.sparsity, s.control+known.control-found.control, s.support+known.support-found.support
}

func (s *costIntegral) add(d densities, at sample, f graph.Fields) {
	var values []float64
	var t float64
	for i, x := range at.Points {
		if at.times != nil {
			t = at.times[i]
		}
		values = append(values[:0], x.X1, x.X2, t, f.State[i], f.Control[i])
		for _, datum := range d.data {
			values = append(values, datum(x.X1, x.X2, t))
		}
		s.tracking += at.Weights[i] * d.tracking.At(values...)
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

// inTime returns a datum as a function of the place and the time.
func inTime(f problem.Field) func(x1, x2, t float64) float64 {
	if f.Formula == nil {
		return func(x1, x2, _ float64) float64 { return f.Samples.At(x1, x2) }
	}
	program := f.Formula.Compile("x1", "x2", problem.Time)
	return func(x1, x2, t float64) float64 { return program.At(x1, x2, t) }
}
