package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem/geometry"
)

// A sample is the baseline's fields at the points of a quadrature rule.
type sample baseline.Batch

// addErrors compares with the fields that start at this offset.
func (s sample) addErrors(sum *integrals, f graph.Fields, from int) {
	for i, w := range s.Weights {
		sum.add(w, f.State[from+i]-s.State[i], f.Control[from+i]-s.Control[i], f.Adjoint[from+i]-s.Adjoint[i])
	}
}

func (s sample) distance(f graph.Fields, from int) Errors {
	var sum integrals
	s.addErrors(&sum, f, from)
	return sum.norms()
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

// A draw thins a quadrature rule as it goes by, by priority sampling: the same points every time. A point's chance goes
// with the root of its weight, so that both the bulk and the narrow places where the rule is fine get their share.
type draw struct {
	rng   *rand.Rand
	kept  []drawn // by falling priority
	floor float64 // the highest priority that was left out
}

type drawn struct {
	at                                        geometry.Point
	priority, weight, state, control, adjoint float64
}

func newDraw() draw { return draw{rng: rand.New(rand.NewPCG(1, 1))} }

func (d *draw) offer(b baseline.Batch) {
	for i, w := range b.Weights {
		if priority := math.Sqrt(w) / (1 - d.rng.Float64()); priority > d.floor {
			if d.kept = append(d.kept, drawn{b.Points[i], priority, w, b.State[i], b.Control[i], b.Adjoint[i]}); len(d.kept) == 2*screenPoints {
				d.trim()
			}
		}
	}
	d.trim()
}

func (d *draw) trim() {
	slices.SortFunc(d.kept, func(a, b drawn) int { return cmp.Compare(b.priority, a.priority) })
	*d = d.first(screenPoints)
}

func (d draw) first(n int) draw {
	if n < len(d.kept) {
		d.kept, d.floor = d.kept[:n], d.kept[n].priority
	}
	return d
}

// sample returns at most n of the points, each weighted by the inverse of its chance.
func (d draw) sample(n int) (s sample) {
	d = d.first(n)
	for _, p := range d.kept {
		s.Points, s.Weights = append(s.Points, p.at), append(s.Weights, max(p.weight, d.floor*math.Sqrt(p.weight)))
		s.State, s.Control, s.Adjoint = append(s.State, p.state), append(s.Control, p.control), append(s.Adjoint, p.adjoint)
	}
	return s
}

// choose returns at most n of the indices below total, in order: at random, but the same ones every time.
func choose(n, total int) []int {
	index := rand.New(rand.NewPCG(2, 2)).Perm(total)[:min(n, total)]
	slices.Sort(index)
	return index
}
