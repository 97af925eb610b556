package measure

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A timeline says how densely the duration is sampled. Half of the times are spread evenly. The others crowd into
// short panels: the baseline's steps, the data's pulses, and ever thinner layers at both ends and beside each break.
type timeline struct {
	ends   []float64 // of the panels, from 0 to T
	shares []float64 // of the times that come before each
}

func newTimeline(e *problem.Evolution, steps []float64) *timeline {
	const thinnest, growth = 1e-9, 4
	knots := append([]problem.Instant{{Time: 0}, {Time: e.Duration}}, e.Breaks...)
	ends := slices.Concat(steps, e.Knots())
	for _, b := range knots {
		for width := thinnest * e.Duration; width < e.Duration/float64(4*len(knots)); width *= growth {
			ends = append(ends, max(b.Time-width, 0), min(b.Time+width, e.Duration))
		}
	}
	slices.Sort(ends)
	l := &timeline{ends: slices.Compact(ends), shares: []float64{0}}
	for k, t := range l.ends[1:] {
		l.shares = append(l.shares, l.shares[k]+math.Cbrt(t-l.ends[k]))
	}
	floats.Scale(0.5/l.shares[len(l.shares)-1], l.shares)
	floats.AddScaled(l.shares, 0.5/e.Duration, l.ends)
	return l
}

// strata returns n ascending times, each from its own nth of the density, and their weights. From one turn
// to the next they shift by the golden ratio, so that a few turns together cover the duration evenly too.
func (l *timeline) strata(n, turn int) (times, weights []float64) {
	_, shift := math.Modf(0.5 + float64(turn)*math.Phi)
	times, weights = make([]float64, n), make([]float64, n)
	for j := range n {
		share := (float64(j) + shift) / float64(n)
		k := min(max(sort.SearchFloat64s(l.shares, share), 1), len(l.ends)-1)
		pace := (l.ends[k] - l.ends[k-1]) / (l.shares[k] - l.shares[k-1])
		times[j], weights[j] = l.ends[k-1]+pace*(share-l.shares[k-1]), pace/float64(n)
	}
	return times, weights
}

// overTime makes a rule in space one in space and time, by giving each of its points n times. A stationary rule stays as it is.
func (r *Reference) overTime(space sample, n int) (s sample) {
	if r.timeline == nil {
		return space
	}
	for i, x := range space.Points {
		times, weights := r.timeline.strata(n, i)
		s.times = append(s.times, times...)
		for _, w := range weights {
			s.Points, s.Weights, s.acting = append(s.Points, x), append(s.Weights, w*space.Weights[i]), append(s.acting, w*space.acting[i])
		}
	}
	return s.filled(r.solution)
}

// filled returns the sample with a solution's values.
func (s sample) filled(solution *baseline.Solution) sample {
	f := BaselineOver(solution, s.Points, s.times)
	s.State, s.Control, s.Adjoint = f.State, f.Control, f.Adjoint
	return s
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

// PointsOver returns the same as a model's input.
func PointsOver(points []geometry.Point, times []float64, c problem.Case) graph.Points {
	at := graph.PointsAt(points, c)
	if times != nil {
		at.Params = append(at.Params, times)
	}
	return at
}

// frozen is the evaluator of one time.
func (evaluate evaluator) frozen(t float64) evaluator {
	return func(points []geometry.Point, _ []float64) (graph.Fields, error) {
		return evaluate(points, slices.Repeat([]float64{t}, len(points)))
	}
}

// inTime returns a datum as a function of the place and the time.
func inTime(f problem.Field) func(x1, x2, t float64) float64 {
	if f.Formula == nil {
		return func(x1, x2, _ float64) float64 { return f.Samples.At(x1, x2) }
	}
	program := f.Formula.Compile("x1", "x2", problem.Time)
	return func(x1, x2, t float64) float64 { return program.At(x1, x2, t) }
}

// duration is 1 for a stationary problem, whose integrals have no such factor.
func duration(in *problem.Instance) float64 {
	if in.Evolution == nil {
		return 1
	}
	return in.Evolution.Duration
}

// towardsEnd is the snapshot at t. If there is a final target, that is what it tracks in the cells.
func towardsEnd(e *problem.Evolution, t float64) *problem.Instance {
	in := e.Snapshot(t)
	if e.TracksEnd() {
		in.Target, in.Observe, in.Lagrangian.Tracking = e.FinalTarget.Func(), e.FinalObserve.Func(), e.Lagrangian().Final
	}
	return in
}

// momentOf is the snapshot at t. It tracks the final target if nothing else is tracked, so that there is a misfit to show.
func momentOf(e *problem.Evolution, t float64) *problem.Instance {
	if e.TracksOnlyEnd() {
		return towardsEnd(e, t)
	}
	return e.Snapshot(t)
}
