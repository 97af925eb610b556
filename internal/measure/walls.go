package measure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A wall is the baseline's rule on a stretch, with the solution at its points.
type wall struct {
	problem.Stretch
	baseline.Batch
	acting []float64 // the weights where the control acts, and else 0
}

// wallsOf returns the rules on the stretches that add to the cost.
func wallsOf(in *problem.Instance, s *baseline.Solution) (walls []wall) {
	costs := func(c problem.Condition) bool { return c.Controlled() || c.Tracked() }
	if !slices.ContainsFunc(in.Conditions, costs) {
		return nil
	}
	_ = s.IntegrateWalls(func(k int, b baseline.Batch) error { // only visit can fail
		if stretch := in.Stretches[k]; costs(in.Conditions[stretch.Condition]) {
			w, zoning := wall{stretch, b, make([]float64, len(b.Points))}, Zoning(in)
			for i, x := range b.Points {
				sliver := in.Zones != nil && b.Weights[i] < in.Domain.Allowance() // rounding decides its zone
				if in.Conditions[stretch.Condition].Controlled() && zoning(x) != 0 && !sliver {
					w.acting[i] = b.Weights[i]
				}
			}
			walls = append(walls, w)
		}
		return nil
	})
	return walls
}

func (w wall) sample() sample {
	s := forControl(w.Batch)
	s.acting = w.acting
	return s
}

// An evaluator gives a model's fields in one case.
type evaluator func([]geometry.Point) (graph.Fields, error)

// at takes no points too.
func (evaluate evaluator) at(points []geometry.Point) (graph.Fields, error) {
	if len(points) == 0 {
		return graph.Fields{}, nil
	}
	return evaluate(points)
}

// onWalls evaluates once for all the walls, which may be hundreds, and returns each one's fields.
func (evaluate evaluator) onWalls(walls []wall) (each []graph.Fields, err error) {
	var points []geometry.Point
	for _, w := range walls {
		points = append(points, w.Points...)
	}
	f, err := evaluate.at(points)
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

// pointsOn returns the indices of the points that lie on the arc, in order along it, and their fractions. It leaves out its ends.
func pointsOn(in *problem.Instance, a geometry.Arc, points []geometry.Point) (on []int, fractions []float64) {
	fraction := func(i int) float64 {
		t := a.Curve.Parameter(points[i]) - a.From
		return (t - math.Floor(t)) / (a.To - a.From)
	}
	margin := min(2*in.WallReach()/a.Length(), 0.01) // where the control may be the next stretch's
	for i, x := range points {
		if a.Curve.Distance(x) <= in.Domain.Allowance() && math.Abs(fraction(i)-0.5) < 0.5-margin {
			on = append(on, i)
		}
	}
	slices.SortFunc(on, func(i, j int) int { return cmp.Compare(fraction(i), fraction(j)) })
	for _, i := range on {
		fractions = append(fractions, fraction(i))
	}
	return on, fractions
}

// trapezoidal gives each of the ascending fractions the length of arc that is nearest to it.
func trapezoidal(a geometry.Arc, fractions []float64) (weights []float64) {
	from := 0.0
	for k, t := range fractions {
		to := 1.0
		if k+1 < len(fractions) {
			to = (t + fractions[k+1]) / 2
		}
		weights, from = append(weights, (to-from)*a.Length()), to
	}
	return weights
}

// switchingError is the squared L² error of a wall's control, by a rule that closes in on the places where either control
// is steep. Two that switch between their bounds differ only between those places, which the baseline's rule may pass over.
func (r *Reference) switchingError(evaluate evaluator) (squares float64, err error) {
	const (
		rounds, parts = 8, 16
		steep         = 0.05 // of the control's size, from one point to the next
		mostPoints    = 1 << 14
	)
	in, walls, fractions := r.instance, []wall{}, [][]float64{}
	for _, w := range r.walls {
		if in.Conditions[w.Condition].Controlled() {
			_, own := pointsOn(in, in.Arc(w.Stretch), w.Points)
			walls, fractions = append(walls, wall{Stretch: w.Stretch}), append(fractions, own)
		}
	}
	for round, done := 0, false; !done && round < rounds; round++ {
		for k := range walls {
			walls[k].Points = nil
			for _, t := range fractions[k] {
				walls[k].Points = append(walls[k].Points, in.Arc(walls[k].Stretch).At(t))
			}
		}
		models, err := evaluate.onWalls(walls)
		if err != nil {
			return 0, err
		}
		squares, done = 0, true
		for k, w := range walls {
			u, v, t := models[k].Control, BaselineAt(r.solution, w.Points).Control, fractions[k]
			for i, weight := range trapezoidal(in.Arc(w.Stretch), t) {
				squares += weight * (u[i] - v[i]) * (u[i] - v[i])
				if i > 0 && len(fractions[k]) < mostPoints && max(math.Abs(u[i]-u[i-1]), math.Abs(v[i]-v[i-1])) > steep*r.size.Control.Max {
					fractions[k], done = append(fractions[k], floats.Span(make([]float64, parts+1), t[i-1], t[i])[1:parts]...), false
				}
			}
			slices.Sort(fractions[k])
		}
	}
	return squares, nil
}
