package measure

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A wall is the baseline's rule on a stretch, with the solution at its points.
type wall struct {
	problem.Stretch
	sample
}

// wallsOf returns the rules on the stretches that add to the cost.
func wallsOf(in *problem.Instance, s *baseline.Solution) (walls []wall) {
	costs := func(c problem.Condition) bool { return c.Controlled() || c.Tracked() }
	if !slices.ContainsFunc(in.Conditions, costs) {
		return nil
	}
	_ = s.IntegrateWalls(func(k int, b baseline.Batch) error { // only visit can fail
		if stretch := in.Stretches[k]; costs(in.Conditions[stretch.Condition]) {
			w, zoning := wall{stretch, sample{Batch: b, acting: make([]float64, len(b.Points))}}, Zoning(in)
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

// forControl is the wall's sample with no weight for the state.
func (w wall) forControl() sample {
	w.Weights = make([]float64, len(w.Points))
	return w.sample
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

// trapezoidal gives each of the ascending fractions the part of the length that is nearest to it.
func trapezoidal(length float64, fractions []float64) (weights []float64) {
	from := 0.0
	for k, t := range fractions {
		to := 1.0
		if k+1 < len(fractions) {
			to = (t + fractions[k+1]) / 2
		}
		weights, from = append(weights, (to-from)*length), to
	}
	return weights
}
