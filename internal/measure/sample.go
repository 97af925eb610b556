package measure

import (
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

// filled returns the sample with a solution's values.
func (s sample) filled(solution *baseline.Solution) sample {
	f := BaselineOver(solution, s.Points, s.times)
	s.State, s.Control, s.Adjoint = f.State, f.Control, f.Adjoint
	return s
}
