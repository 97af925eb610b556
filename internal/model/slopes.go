package model

import (
	"math/cmplx"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A Slope is a function's derivative along a normal, at a point of a free wall. The normal points inwards, and may have any length.
type Slope func(x, normal geometry.Point) float64

// Inflow is that of a function that rises so steeply out through some arcs.
func Inflow(domain *geometry.Domain, through []geometry.Arc, steepness float64) Slope {
	return func(x, normal geometry.Point) float64 {
		if slices.ContainsFunc(through, func(a geometry.Arc) bool { return a.Distance(x) <= domain.Allowance() }) {
			return -steepness * normal.Norm()
		}
		return 0
	}
}

// FreeHoles are the holes that have no fixed stretch.
func FreeHoles(p *problem.Problem) []geometry.Loop {
	fixed := p.Arcs(problem.Condition.Fixed)
	return slices.DeleteFunc(slices.Clone(p.Domain.Loops[1:]), func(hole geometry.Loop) bool {
		return slices.ContainsFunc(fixed, func(a geometry.Arc) bool { return slices.Contains(hole.Walls, a.Curve) })
	})
}

// Deflections are the slopes of the real and the imaginary part of (z/w)ᵏ/k on each hole, where z is the place about its centre.
// A harmonic function with such slopes is the field by which the holes turn a flux aside. A large hole takes its own size for w.
func Deflections(domain *geometry.Domain, holes []geometry.Loop, k int, w float64) [2]Slope {
	boxes := map[geometry.Wall]geometry.Box{}
	for _, hole := range holes {
		for _, wall := range hole.Walls {
			boxes[wall] = hole.Bounds()
		}
	}
	slope := func(x, normal geometry.Point) complex128 {
		wall, _ := domain.NearestWall(x)
		box, onHole := boxes[domain.Walls()[wall]]
		if !onHole {
			return 0
		}
		unit := max(w, box.Side()/2)
		z, n := x.Sub(box.Centre()).Scale(1/unit), normal.Scale(1/unit)
		return cmplx.Pow(complex(z.X1, z.X2), complex(float64(k-1), 0)) * complex(n.X1, n.X2)
	}
	return [2]Slope{
		func(x, normal geometry.Point) float64 { return real(slope(x, normal)) },
		func(x, normal geometry.Point) float64 { return imag(slope(x, normal)) },
	}
}
