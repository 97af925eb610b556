package measure

import (
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// An evaluator gives a model's fields in one case, each point at its own time. The times are nil in a stationary problem.
type evaluator func(points []geometry.Point, times []float64) (graph.Fields, error)

func evaluatorOf(pool *parallel.Pool, m graph.Model, c problem.Case) evaluator {
	return func(points []geometry.Point, times []float64) (graph.Fields, error) {
		return m.Evaluate(pool, PointsOver(points, times, c))
	}
}

// at takes no points too.
func (evaluate evaluator) at(points []geometry.Point, times []float64) (graph.Fields, error) {
	if len(points) == 0 {
		return graph.Fields{}, nil
	}
	return evaluate(points, times)
}

// onWalls evaluates once for all the walls, which may be hundreds, and returns each one's fields.
func (evaluate evaluator) onWalls(walls []wall) (each []graph.Fields, err error) {
	var all sample
	for _, w := range walls {
		all.Points, all.times = append(all.Points, w.Points...), append(all.times, w.times...)
	}
	f, err := evaluate.at(all.Points, all.times)
	if err != nil {
		return nil, err
	}
	for _, w := range walls {
		n := len(w.Points)
		each = append(each, graph.Fields{State: f.State[:n], Control: f.Control[:n], Adjoint: f.Adjoint[:n]})
		f = graph.Fields{State: f.State[n:], Control: f.Control[n:], Adjoint: f.Adjoint[n:]}
	}
	return each, nil
}

// frozen is the evaluator of one time.
func (evaluate evaluator) frozen(t float64) evaluator {
	return func(points []geometry.Point, _ []float64) (graph.Fields, error) {
		return evaluate(points, slices.Repeat([]float64{t}, len(points)))
	}
}

// PointsOver returns a model's input, with each point at its own time.
func PointsOver(points []geometry.Point, times []float64, c problem.Case) graph.Points {
	at := graph.PointsAt(points, c)
	if times != nil {
		at.Params = append(at.Params, times)
	}
	return at
}

// Joined appends more points.
func Joined(at, more graph.Points) graph.Points {
	if at.Params == nil {
		at.Params = make([][]float64, len(more.Params))
	}
	at.X1, at.X2, at.Gamma = append(at.X1, more.X1...), append(at.X2, more.X2...), append(at.Gamma, more.Gamma...)
	for k := range at.Params {
		at.Params[k] = append(at.Params[k], more.Params[k]...)
	}
	return at
}

// BaselineAt evaluates a finite element solution.
func BaselineAt(s *baseline.Solution, points []geometry.Point) graph.Fields {
	n := len(points)
	f := graph.Fields{State: make([]float64, n), Control: make([]float64, n), Adjoint: make([]float64, n)}
	for i, p := range points {
		f.State[i], f.Control[i], f.Adjoint[i] = s.At(p)
	}
	return f
}

// BaselineOver evaluates a finite element solution at each point at its own time. The times are nil for a stationary one.
func BaselineOver(s *baseline.Solution, points []geometry.Point, times []float64) (f graph.Fields) {
	if times == nil {
		return BaselineAt(s, points)
	}
	for from, to := 0, 1; from < len(points); to++ {
		if to == len(points) || points[to] != points[from] || times[to] < times[to-1] {
			y, u, p := s.History(points[from], times[from:to])
			f.State, f.Control, f.Adjoint, from = append(f.State, y...), append(f.Control, u...), append(f.Adjoint, p...), to
		}
	}
	return f
}
