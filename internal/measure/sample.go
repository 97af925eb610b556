package measure

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A sample is the baseline's fields at the points of a quadrature rule. Its Weights are those of the state and
// the adjoint, which are measured in the cells. The control is measured where it acts, and has weights of its own.
type sample struct {
	baseline.Batch
	acting []float64
	times  []float64 // of the points; nil in a rule in space alone
}

func (s sample) fields() graph.Fields {
	return graph.Fields{State: s.State, Control: s.Control, Adjoint: s.Adjoint}
}

// inCells is the sample for a part of the cells' rule.
func inCells(in *problem.Instance, b baseline.Batch) sample {
	acting := make([]float64, len(b.Points))
	for i, x := range b.Points {
		acting[i] = b.Weights[i] * in.Acts(x.X1, x.X2)
	}
	return sample{Batch: b, acting: acting}
}

// forControl is a sample that counts for the control alone.
func forControl(b baseline.Batch) sample {
	acting := b.Weights
	b.Weights = make([]float64, len(acting))
	return sample{Batch: b, acting: acting}
}

// onVertices is the trapezoidal rule. It leaves out the vertices at which the control begins to act or a zone ends, as rounding decides their side.
func onVertices(in *problem.Instance, s *baseline.Solution) sample {
	all := inCells(in, baseline.Batch{Points: s.Vertices, Weights: s.Weights, State: s.State, Control: s.Control, Adjoint: s.Adjoint})
	hair, zoning, confined := 10*in.Domain.Allowance(), Zoning(in), HasRegion(in)
	inside := func(x geometry.Point, around ...geometry.Point) bool {
		zone := zoning(x)
		return zone != 0 && !slices.ContainsFunc(around, func(near geometry.Point) bool { return zoning(near) != zone })
	}
	across, up := geometry.Point{X1: hair}, geometry.Point{X2: hair}
	for i, x := range s.Vertices {
		if all.acting[i] != 0 && confined && !inside(x, x.Sub(across), x.Add(across), x.Sub(up), x.Add(up)) {
			all.acting[i] = 0
		}
	}
	for _, arc := range in.Arcs(problem.Condition.Controlled) {
		on, fractions := pointsOn(in, arc, s.Vertices)
		for k, w := range trapezoidal(arc.Length(), fractions) {
			if t, step := fractions[k], hair/arc.Length(); inside(arc.At(t), arc.At(t-step), arc.At(t+step)) {
				all.acting[on[k]] = w
			}
		}
	}
	return all
}

func (s sample) join(t sample) sample {
	return sample{baseline.Batch{Points: slices.Concat(s.Points, t.Points), Weights: slices.Concat(s.Weights, t.Weights),
		State: slices.Concat(s.State, t.State), Control: slices.Concat(s.Control, t.Control), Adjoint: slices.Concat(s.Adjoint, t.Adjoint)},
		slices.Concat(s.acting, t.acting), slices.Concat(s.times, t.times)}
}

// addSizes takes the offset off the state.
func (s sample) addSizes(sum *integrals, offset float64) {
	for i := range s.Points {
		sum.add(&s, i, s.State[i]-offset, s.Control[i], s.Adjoint[i])
	}
}

// addErrors compares with the fields that start at this offset.
func (s sample) addErrors(sum *integrals, f graph.Fields, from int) {
	for i := range s.Points {
		sum.add(&s, i, f.State[from+i]-s.State[i], f.Control[from+i]-s.Control[i], f.Adjoint[from+i]-s.Adjoint[i])
	}
}

// distance is how far the fields that start at this offset are from a sample of the baseline's.
func (r *Reference) distance(s sample, f graph.Fields, from int) Errors {
	sum := integrals{poles: r.poles}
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
	kept  []drawn // by falling priority, once trimmed
	floor float64 // the highest priority that was left out
}

type drawn struct {
	at                                        geometry.Point
	priority, weight, state, control, adjoint float64
}

func newDraw() draw { return draw{rng: rand.New(rand.NewPCG(1, 1))} }

func (d *draw) offer(b baseline.Batch, weights []float64) {
	for i, w := range weights {
		if priority := math.Sqrt(w) / (1 - d.rng.Float64()); priority > d.floor {
			if d.kept = append(d.kept, drawn{b.Points[i], priority, w, b.State[i], b.Control[i], b.Adjoint[i]}); len(d.kept) == 2*screenPoints {
				d.trim()
			}
		}
	}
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
func (d draw) sample(n int) (s baseline.Batch) {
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
