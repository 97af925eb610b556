package baseline

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Below this order interpolation errors fall too slowly with the distance from a pole to be cut off.
const leastEnrichedOrder = 4

// strengthsOf returns those that f's readings call for. The state has its bend only as far as the control follows the logarithm
// on the scales of both the nodes and the triangle.
func (s *solver) strengthsOf(f *field) []pair {
	strengths := make([]pair, len(s.Sensors))
	for t, probes := range f.probes {
		for _, p := range probes {
			x, v := s.Sensors[p.sensor].At, f.Value(f.x, t, p.reference)
			strength := -s.sensed(1, p.sensor, f.value(t, p.reference).Y) / (s.weight * s.root)
			height := s.heights[p.sensor].Q
			rise := pair{Q: strength * height}
			if height == 0 {
				continue
			}
			control := func(times float64) float64 { return s.cells.control(f, x, v.Plus(times, rise)) }
			slope := min(math.Abs(control(1)-control(-1)), math.Abs(control(-1)-control(-3))) / (2 * height)
			strengths[p.sensor] = pair{Y: math.Copysign(slope, strength), Q: strength}
		}
	}
	return strengths
}

// misjudged estimates for each triangle the error that is left as the logarithms do not have the field's own strengths.
func (s *solver) misjudged(f *field) map[int]squares {
	local := map[int]squares{}
	if f.logs == nil {
		return local
	}
	for t, probes := range f.probes {
		var sum squares
		for _, p := range probes {
			off, unit := f.strengths[p.sensor].Plus(-1, f.logs.strengths[p.sensor]), s.heights[p.sensor]
			d := pair{Y: off.Y * unit.Y, Q: off.Q * unit.Q}
			x, v, h := s.Sensors[p.sensor].At, f.Value(f.x, t, p.reference), f.spacing(t)
			control := func(e *equations) float64 {
				return s.controlUnit() * (e.control(f, x, v.Plus(1, pair{Q: d.Q})) - e.control(f, x, v))
			}
			sum.add(h*h/2, d.Y*h*h, control(s.cells), d.Q)
			for _, w := range f.flux[t] {
				sum.add(h, 0, control(s.on(w.stretch)), 0)
			}
		}
		local[t] = sum
	}
	return local
}

// doubt is about the relative error that misjudged finds in all.
func (s *solver) doubt(f *field) float64 {
	var left, norms squares
	local := s.misjudged(f)
	for t := range f.Mesh.Triangles {
		shape, v := f.Mesh.Shape(t), f.Value(f.x, t, point{X1: 1.0 / 3, X2: 1.0 / 3})
		norms.add(shape.Area(), v.Y, s.controlUnit()*s.cells.control(f, shape.Centre(), v), v.Q)
		left.merge(local[t])
	}
	norms.control = cmp.Or(norms.control, norms.adjoint)
	return left.relative(norms)
}

// settleEnriched solves the system with logarithms, or without them if their strengths do not settle. Then the mesh is too coarse for a control
// that gathers in tiny islands, and comparing two orders shows where.
func (sys *system) settleEnriched(accuracy float64) error {
	const rough = 1e-3
	if sys.Order >= leastEnrichedOrder && sys.poles != nil {
		if sys.strengths == nil {
			if err := sys.settle(max(accuracy, rough)); err != nil {
				return err
			}
			sys.strengths = sys.strengthsOf(sys.field)
		}
		x, zones := slices.Clone(sys.x), sys.zones
		if err := sys.settleStrengths(accuracy); !errors.Is(err, ErrNotSolved) {
			return err
		}
		sys.x, sys.zones, sys.logs = x, zones, nil
		sys.cutAlongActiveSet()
	}
	sys.strengths = nil
	return sys.settle(accuracy)
}

// settleStrengths takes them from each solution for the next.
func (sys *system) settleStrengths(accuracy float64) error {
	const mostPasses, patience, share, hopeless, useless = 12, 3, 0.1, 0.2, 0.01
	var tried, found [][]pair
	var doubts []float64
	for pass, next := 0, sys.strengths; ; pass++ {
		sys.enrich(sys.field, next)
		sys.logLoads = nil
		sys.cutAlongActiveSet()
		if err := sys.settle(accuracy); err != nil {
			return err
		}
		sys.strengths = sys.strengthsOf(sys.field)
		doubt := sys.doubt(sys.field)
		tried, found, doubts = append(tried, next), append(found, sys.strengths), append(doubts, doubt)
		switch stalled := pass >= patience && doubt > doubts[pass-patience]/4 || pass == mostPasses; {
		case !sys.linear() && doubt > hopeless || stalled && doubt > useless:
			return ErrNotSolved
		case doubt <= share*sys.tolerance || stalled:
			return nil
		}
		next = anderson(tried, found)
	}
}

// anderson mixes the strengths that were found, so that the same mixture of those that were tried is nearest to them.
func anderson(tried, found [][]pair) []pair {
	k, n := len(tried)-1, len(tried[0])
	if first := max(0, k-n); first > 0 {
		return anderson(tried[first:], found[first:])
	} else if k == 0 {
		return found[0]
	}
	changes, last := mat.NewDense(n, k, nil), mat.NewVecDense(n, nil)
	for i := range n {
		last.SetVec(i, found[k][i].Q-tried[k][i].Q)
		for j := range k {
			changes.Set(i, j, last.AtVec(i)-(found[j][i].Q-tried[j][i].Q))
		}
	}
	var shares mat.VecDense
	mixed := slices.Clone(found[k])
	if err := shares.SolveVec(changes, last); err == nil && mat.Norm(&shares, 1) < 10 {
		for j := range k {
			advance(mixed, shares.AtVec(j), found[j])
			advance(mixed, -shares.AtVec(j), found[k])
		}
	}
	return mixed
}
