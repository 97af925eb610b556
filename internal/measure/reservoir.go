package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/baseline"
	"pinnoc/internal/problem/geometry"
)

// A reservoir thins a quadrature rule as it goes by, by priority sampling: the same points every time. A point's chance goes
// with the root of its weight, so that both the bulk and the narrow places where the rule is fine get their share.
type reservoir struct {
	rng   *rand.Rand
	kept  []keptPoint // by falling priority, once trimmed
	floor float64     // the highest priority that was left out
}

type keptPoint struct {
	at                                        geometry.Point
	priority, weight, state, control, adjoint float64
}

func newReservoir() reservoir { return reservoir{rng: rand.New(rand.NewPCG(1, 1))} }

func (d *reservoir) offer(b baseline.Batch, weights []float64) {
	for i, w := range weights {
		if priority := math.Sqrt(w) / (1 - d.rng.Float64()); priority > d.floor {
			if d.kept = append(d.kept, keptPoint{b.Points[i], priority, w, b.State[i], b.Control[i], b.Adjoint[i]}); len(d.kept) == 2*screenPoints {
				d.trim()
			}
		}
	}
}

func (d *reservoir) trim() {
	slices.SortFunc(d.kept, func(a, b keptPoint) int { return cmp.Compare(b.priority, a.priority) })
	*d = d.first(screenPoints)
}

func (d reservoir) first(n int) reservoir {
	if n < len(d.kept) {
		d.kept, d.floor = d.kept[:n], d.kept[n].priority
	}
	return d
}

// sample returns at most n of the points, each weighted by the inverse of its chance.
func (d reservoir) sample(n int) (s baseline.Batch) {
	d = d.first(n)
	for _, p := range d.kept {
		s.Points, s.Weights = append(s.Points, p.at), append(s.Weights, max(p.weight, d.floor*math.Sqrt(p.weight)))
		s.State, s.Control, s.Adjoint = append(s.State, p.state), append(s.Control, p.control), append(s.Adjoint, p.adjoint)
	}
	return s
}
