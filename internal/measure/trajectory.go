package measure

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/baseline"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A moment is a node of the quadrature in time, with what is read off the solution then. A stationary problem has one.
type moment struct {
	time, weight float64
	*accumulator
}

// A trajectory is a baseline's solution at all its moments.
type trajectory struct {
	solution *baseline.Solution
	moments  []moment // in order
	times    []float64
	end      *accumulator // at T, of the final target if there is one; nil if stationary
}

// newTrajectory has Gauss's nodes on each step. Both ends, and both sides of each break, are moments of no weight.
func newTrajectory(in *problem.Instance, s *baseline.Solution) *trajectory {
	const longest = 1.0 / 16 // of the duration, so that curves look smooth
	c, e := &trajectory{solution: s}, in.Evolution
	if e == nil {
		c.moments = []moment{{0, 1, newAccumulator(in, s)}}
		return c
	}
	c.moments = []moment{{time: 0}, {time: e.Duration}}
	for _, t := range BesideBreaks(e) {
		c.moments = append(c.moments, moment{time: t})
	}
	n := max(3, s.TimeOrder/2+1)
	if Switches(in) {
		n = max(3, s.TimeOrder+1)
	}
	nodes, weights := make([]float64, n), make([]float64, n)
	for k, from := range s.Steps[:len(s.Steps)-1] {
		length := s.Steps[k+1] - from
		parts := math.Ceil(0.99 * length / (longest * e.Duration))
		for part := 0.0; part < parts; part++ {
			quad.Legendre{}.FixedLocations(nodes, weights, 0, length/parts)
			for j, t := range nodes {
				c.moments = append(c.moments, moment{time: from + part*length/parts + t, weight: weights[j]})
			}
		}
	}
	slices.SortStableFunc(c.moments, func(a, b moment) int { return cmp.Compare(a.time, b.time) })
	for j, m := range c.moments {
		c.moments[j].accumulator, c.times = newAccumulator(trackedAt(e, m.time), s), append(c.times, m.time)
	}
	c.end = newAccumulator(withFinalTarget(e, e.Duration), s)
	c.end.capacity, c.end.initial = e.Capacity.Func(), e.Initial.Func()
	return c
}

// visit hands each accumulator a rule in space, in pieces, with the solution at its moment.
func (c *trajectory) visit(rule sample, use func(*accumulator, sample)) {
	const points, times = 256, 48 // at once, which stay in the cache
	if c.end == nil {
		use(c.moments[0].accumulator, rule)
		return
	}
	pool := parallel.NewPool(runtime.GOMAXPROCS(0))
	defer pool.Close()
	groups := (len(c.times)/(2*times) + 1) * 2
	pool.For(groups, func(_, group int) {
		first, last := group*len(c.times)/groups, (group+1)*len(c.times)/groups
		parts := make([]sample, last-first)
		for from := 0; from < len(rule.Points); from += points {
			to := min(from+points, len(rule.Points))
			for j, old := range parts {
				parts[j] = sample{Batch: baseline.Batch{Points: rule.Points[from:to], Weights: rule.Weights[from:to],
					State: old.State[:0], Control: old.Control[:0], Adjoint: old.Adjoint[:0]}, acting: rule.acting[from:to]}
			}
			for _, x := range rule.Points[from:to] {
				y, u, p := c.solution.History(x, c.times[first:last])
				for j := range parts {
					part := &parts[j]
					part.State, part.Control, part.Adjoint = append(part.State, y[j]), append(part.Control, u[j]), append(part.Adjoint, p[j])
				}
			}
			for j, part := range parts {
				if use(c.moments[first+j].accumulator, part); first+j == len(c.times)-1 {
					use(c.end, part)
				}
			}
		}
	})
}

// total integrates the moments' totals over time.
func (c *trajectory) total() (all totals) {
	for _, m := range c.moments {
		all.addScaled(m.weight, m.totals)
	}
	if c.end != nil {
		all.balance.Stored = c.end.balance.Stored
	}
	return all
}

// A peak is where and when a function of the solution is highest.
type peak struct {
	candidate
	time float64
	in   *problem.Instance // the data then
	// passed is how much higher the function is at a moment that was passed over as unsure.
	passed float64
}

// At a singular point the error falls so slowly with the order that it may be twice the difference of two solutions.
const safety = 3

// highest climbs in space at the moment with the highest sample, and then in time as far as the moments beside it. Between moments it
// goes by the height that the witness bears out, since the elements overshoot just after a clash of the state with its walls.
func (c *trajectory) highest(in *problem.Instance, of func(*accumulator) *maximiser, height func(m *misfit, x geometry.Point, y float64) float64) peak {
	const rounds = 8
	at := func(m *misfit, x geometry.Point, t float64) float64 {
		return height(m, x, stateAt(c.solution, in, x, t))
	}
	climb := func(v *accumulator, t float64) peak {
		return peak{candidate: of(v).climb(func(x geometry.Point) float64 { return at(v.misfit, x, t) }), time: t, in: v.in}
	}
	if c.end == nil {
		return climb(c.moments[0].accumulator, 0)
	}
	sure := func(s candidate, t float64) float64 {
		return s.height - safety*math.Abs(stateAt(cmp.Or(c.solution.Witness, c.solution), in, s.at, t)-stateAt(c.solution, in, s.at, t))
	}
	sures, top := make([]float64, len(c.moments)), math.Inf(-1)
	for k, m := range c.moments {
		s := of(m.accumulator).top()
		if sures[k], top = s.height, max(top, s.height); !math.IsInf(s.height, -1) {
			sures[k] = sure(s, m.time)
		}
	}
	j := floats.MaxIdx(sures)
	best := climb(c.moments[j].accumulator, c.moments[j].time)
	low, high := c.times[max(j-1, 0)], c.times[min(j+1, len(c.times)-1)]
	for round := 0; round < rounds && !math.IsInf(best.height, -1); round++ {
		from := best.time
		for _, t := range []float64{(low + from) / 2, (from + high) / 2} {
			then := in.Evolution.Snapshot(t)
			if s := (candidate{best.at, at(newMisfit(then), best.at, t)}); s.height > best.height && sure(s, t) > sure(best.candidate, best.time) {
				best = peak{candidate: s, time: t, in: then}
			}
		}
		switch {
		case best.time < from:
			high = from
		case best.time > from:
			low = from
		default:
			low, high = (low+from)/2, (from+high)/2
		}
	}
	if last := climb(c.end, c.times[len(c.times)-1]); last.height > best.height {
		best = last
	}
	if top > best.height {
		best.passed = top - best.height
	}
	return best
}

// stateAt passes over the time if the instance is stationary.
func stateAt(s *baseline.Solution, in *problem.Instance, x geometry.Point, t float64) float64 {
	if in.Evolution == nil {
		y, _, _ := s.At(x)
		return y
	}
	y, _, _ := s.History(x, []float64{t})
	return y[0]
}
