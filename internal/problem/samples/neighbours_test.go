package samples

import (
	"slices"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestNeighboursAreThoseOfAFullSearch(t *testing.T) {
	for _, points := range [][]geometry.Point{even(4), even(25), random(25, 1)} {
		tree := newScatter(points, make([]float64, len(points))).tree
		for _, p := range append(random(5, 2), even(5)...) {
			var got, want []float64
			for _, n := range nearest(tree, p, 22) {
				got = append(got, n.squaredDistance)
			}
			for _, q := range points {
				want = append(want, squaredDistance(p, q))
			}
			if slices.Sort(want); !slices.Equal(got, want[:min(22, len(want))]) {
				t.Fatalf("%d points, from %v: got %v", len(points), p, got)
			}
		}
	}
}

// The library draws its pivots at random, and a grid has many ties.
func TestTheSameSamplesGiveTheSameBits(t *testing.T) {
	points := keep(even(30), inDisc)
	first, second := interpolate(t, append(points, random(9, 1)...), wave), interpolate(t, append(points, random(9, 1)...), wave)
	for _, p := range random(20, 2) {
		if a, b := first.At(p.X1, p.X2), second.At(p.X1, p.X2); a != b {
			t.Fatalf("%v and %v at %v", a, b, p)
		}
	}
}
