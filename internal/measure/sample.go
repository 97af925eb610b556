package measure

import (
	"math/rand/v2"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/geometry"
)

// The points between a mesh's vertices are many even if it is coarse, and not too many if it is fine.
const minBetween, maxBetween = 6000, 20000

// A sample is the baseline's fields at the points of a quadrature rule.
type sample struct {
	points  []geometry.Point
	weights []float64
	truth   graph.Fields
}

func atVertices(s *baseline.Solution) sample {
	return sample{s.Vertices, s.Weights, graph.Fields{State: s.State, Control: s.Control, Adjoint: s.Adjoint}}
}

// betweenVertices takes random points, as many in each triangle. A fixed place, such as the centroid, may be
// one where the elements are more accurate than elsewhere.
func betweenVertices(s *baseline.Solution, domain *geometry.Domain) sample {
	rng := rand.New(rand.NewPCG(1, 1))
	var between sample
	each := 1 + minBetween/len(s.Triangles)
	for _, i := range choose(maxBetween, each*len(s.Triangles)) {
		t := s.Triangles[i/each]
		origin := s.Vertices[t[0]]
		e1, e2 := s.Vertices[t[1]].Sub(origin), s.Vertices[t[2]].Sub(origin)
		a, b := rng.Float64(), rng.Float64()
		if a+b > 1 {
			a, b = 1-a, 1-b
		}
		// A straight edge cuts across a round hole.
		if p := origin.Add(e1.Scale(a)).Add(e2.Scale(b)); domain.Contains(p) {
			area := e1.Cross(e2) / 2
			between.points, between.weights = append(between.points, p), append(between.weights, max(area, -area))
		}
	}
	between.truth = BaselineAt(s, between.points)
	return between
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

// thin returns at most n of the points. It is a coarser rule for the same means.
func (s sample) thin(n int) sample {
	index := choose(n, len(s.points))
	return sample{pick(s.points, index), pick(s.weights, index),
		graph.Fields{State: pick(s.truth.State, index), Control: pick(s.truth.Control, index), Adjoint: pick(s.truth.Adjoint, index)}}
}

// errors compares with the fields that start at this offset.
func (s sample) errors(f graph.Fields, from int, scale Errors) Errors {
	return Errors{
		State:   distance(f.State[from:], s.truth.State, s.weights).over(scale.State),
		Control: distance(f.Control[from:], s.truth.Control, s.weights).over(scale.Control),
		Adjoint: distance(f.Adjoint[from:], s.truth.Adjoint, s.weights).over(scale.Adjoint),
	}
}

// choose returns at most n of the indices below total, in order: at random, as a stride could fall in
// step with a regular mesh, but the same ones every time.
func choose(n, total int) []int {
	index := rand.New(rand.NewPCG(2, 2)).Perm(total)[:min(n, total)]
	slices.Sort(index)
	return index
}

func pick[T any](from []T, index []int) []T {
	picked := make([]T, len(index))
	for k, i := range index {
		picked[k] = from[i]
	}
	return picked
}
