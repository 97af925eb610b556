package quadrature

import "math"

// Polygon is a convex part of the reference triangle, anticlockwise.
type Polygon []point

// Whole is the reference triangle.
var Whole = Polygon(whole[:])

// Area is ½ for the whole triangle.
func (p Polygon) Area() (area float64) {
	for k := 2; k < len(p); k++ {
		area += piece{p[0], p[k-1], p[k]}.area()
	}
	return area
}

// A Frame is a rectangle: Centre ± Axes[0] ± Axes[1].
type Frame struct {
	Centre point
	Axes   [2]point
}

// Frame returns the least rectangle round p that has a side along the unit vector. Its centre lies in p.
func (p Polygon) Frame(along point) Frame {
	f := Frame{Centre: p[0]}
	for k, direction := range [2]point{along, along.Left()} {
		low, high := 0.0, 0.0
		for _, corner := range p[1:] {
			v := corner.Sub(p[0]).Dot(direction)
			low, high = min(low, v), max(high, v)
		}
		f.Centre, f.Axes[k] = f.Centre.Add(direction.Scale((low+high)/2)), direction.Scale((high-low)/2)
	}
	return f
}

// Width is the length of the shorter side.
func (f Frame) Width() float64 { return 2 * min(f.Axes[0].Norm(), f.Axes[1].Norm()) }

func (f Frame) length() float64 { return 2 * max(f.Axes[0].Norm(), f.Axes[1].Norm()) }

// Halves divides p by the line through a point that is normal to a vector.
func (p Polygon) Halves(through, normal point) (halves [2]Polygon) {
	// A corner that is all but on the line is taken to be on it, which saves a sliver.
	const snap = 1e-9
	var reach float64
	for _, corner := range p {
		reach = max(reach, math.Abs(corner.Sub(through).Dot(normal)))
	}
	height := func(corner point) float64 {
		if h := corner.Sub(through).Dot(normal); math.Abs(h) > snap*reach {
			return h
		}
		return 0
	}
	for k, from := range p {
		to := p[(k+1)%len(p)]
		a, b := height(from), height(to)
		if a <= 0 {
			halves[0] = append(halves[0], from)
		}
		if a >= 0 {
			halves[1] = append(halves[1], from)
		}
		if a < 0 && b > 0 || a > 0 && b < 0 {
			crossing := from.Add(to.Sub(from).Scale(a / (a - b)))
			halves[0], halves[1] = append(halves[0], crossing), append(halves[1], crossing)
		}
	}
	return halves
}
