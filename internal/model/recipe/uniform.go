package recipe

import (
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// Uniform draws n independent points of the domain.
func Uniform(d *geometry.Domain, n int, rng *rand.Rand) []geometry.Point {
	corners, size := boxesOver(d)
	at := make([]geometry.Point, 0, n)
	for len(at) < n {
		corner := corners[0]
		if len(corners) > 1 {
			corner = corners[rng.IntN(len(corners))]
		}
		x := corner.Add(geometry.Point{X1: rng.Float64() * size.X1, X2: rng.Float64() * size.X2})
		if d.Distance(x) > 0 {
			at = append(at, x)
		}
	}
	return at
}

// boxesOver returns the lower corners of equal boxes that cover the domain, so closely that few draws miss even a slanted sliver.
func boxesOver(d *geometry.Domain) (corners []geometry.Point, size geometry.Point) {
	const mostWaste, mostBoxes = 16, 4096
	corners, size = []geometry.Point{d.Bounds().Min}, d.Bounds().Size()
	for area := d.Area(); len(corners) < mostBoxes && float64(len(corners))*size.X1*size.X2 > mostWaste*area; {
		shift := geometry.Point{X1: size.X1 / 2}
		if size.X2 > size.X1 {
			shift = geometry.Point{X2: size.X2 / 2}
		}
		size = size.Sub(shift)
		for _, corner := range corners {
			corners = append(corners, corner.Add(shift))
		}
		corners = slices.DeleteFunc(corners, func(corner geometry.Point) bool { return d.Distance(corner.Add(size.Scale(0.5))) < -size.Norm()/2 })
	}
	return corners, size
}
