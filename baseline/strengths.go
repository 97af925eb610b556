package baseline

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Below this order interpolation errors fall too slowly with the distance from a pole to be cut off.
const leastEnrichedOrder = 4

// strengthsOf returns those that f's readings call for. The control's slope is taken over the logarithm's range on the finest scale of the mesh.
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
			strengths[p.sensor] = pair{Y: (s.cells.control(f, x, v.Plus(1, rise)) - s.cells.control(f, x, v.Plus(-1, rise))) / (2 * height), Q: strength}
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

// settleEnriched solves the system, with logarithms whose strengths it takes from each solution for the next.
func (sys *system) settleEnriched(accuracy float64) error {
	const mostPasses, patience, share, rough = 12, 3, 0.1, 1e-3
	if sys.Order < leastEnrichedOrder || sys.poles == nil {
		sys.strengths = nil
		return sys.settle(accuracy)
	}
	if sys.strengths == nil {
		if err := sys.settle(max(accuracy, rough)); err != nil {
			return err
		}
		sys.strengths = sys.strengthsOf(sys.field)
	}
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
		tried, found, doubts = append(tried, next), append(found, sys.strengths), append(doubts, sys.doubt(sys.field))
		if doubts[pass] <= share*sys.tolerance || pass >= patience && doubts[pass] > doubts[pass-patience]/4 || pass == mostPasses {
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
