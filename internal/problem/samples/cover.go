package samples

import (
	"fmt"
	"math"

	"pinnoc/internal/problem/geometry"
)

// Covers returns an error, naming a point, if part of the domain is too far from the samples.
// Gaps narrower than about 1/500 of the domain may pass.
func (f *Field) Covers(d *geometry.Domain) error {
	box := d.Bounds()
	size := box.Size()
	n := int(min(max(2*max(size.X1, size.X2)/f.Spacing(), 64), 512))
	step := max(size.X1, size.X2) / float64(n)

	var gaps []geometry.Point
	for _, wall := range d.Walls() {
		pieces := math.Ceil(wall.Length() / step)
		for k := range int(pieces) {
			if p := wall.At(float64(k) / pieces); !f.reaches(p) {
				gaps = append(gaps, p)
			}
		}
	}
	for i := range n {
		for j := range n {
			p := box.Min.Add(geometry.Point{X1: size.X1 * (float64(i) + 0.5), X2: size.X2 * (float64(j) + 0.5)}.Scale(1 / float64(n)))
			if !f.reaches(p) && d.Contains(p) {
				gaps = append(gaps, p)
			}
		}
	}
	if len(gaps) == 0 {
		return nil
	}
	p := central(gaps)
	return fmt.Errorf("the samples do not cover the domain, as none is near (%.6g, %.6g): %s; add samples, or check PINN_DOMAIN and the units",
		p.X1, p.X2, f.data.extent().Beside(box))
}

// central returns the point nearest to the points' mean.
func central(points []geometry.Point) geometry.Point {
	var mean geometry.Point
	for _, p := range points {
		mean = mean.Add(p.Scale(1 / float64(len(points))))
	}
	best := points[0]
	for _, p := range points {
		if squaredDistance(p, mean) < squaredDistance(best, mean) {
			best = p
		}
	}
	return best
}
