package geometry

import "math"

// An Arc is the part of a segment or a circle between two values of its parameter. Round a circle, To may pass 1.
type Arc struct {
	Curve    Wall
	From, To float64
}

// Arc returns the span as a curve.
func (d *Domain) Arc(s Span) Arc { return Arc{d.walls[s.Wall], s.From, s.To} }

func (a Arc) parameter(fraction float64) float64 {
	if fraction == 1 {
		return a.To
	}
	return a.From + fraction*(a.To-a.From)
}

// At returns the point a fraction along the arc.
func (a Arc) At(fraction float64) Point { return a.Curve.At(a.parameter(fraction)) }

// Normal returns the unit normal that points to the arc's left, which on a wall is into the domain.
func (a Arc) Normal(fraction float64) Point { return a.Curve.Normal(a.parameter(fraction)) }

// Length returns the arc length.
func (a Arc) Length() float64 { return (a.To - a.From) * a.Curve.Length() }

// Closed reports whether the arc is a whole circle.
func (a Arc) Closed() bool { return a.Curve.Radius > 0 && a.To-a.From > 1-1e-12 }

// Nearest returns the point of the arc that is nearest to p.
func (a Arc) Nearest(p Point) Point {
	t := a.Curve.Parameter(p)
	if a.Curve.Radius > 0 { // the turn that is nearest to the arc's middle
		t -= math.Round(t - a.parameter(0.5))
	}
	if t < a.From || t > a.To {
		return a.Curve.At(min(max(t, a.From), a.To))
	}
	return a.Curve.Nearest(p)
}

// Distance returns the distance from p to the arc.
func (a Arc) Distance(p Point) float64 { return a.Nearest(p).Sub(p).Norm() }

// NearestArc returns the index of the arc that is nearest to p, and its distance. Without arcs, that is infinite.
func NearestArc(arcs []Arc, p Point) (index int, distance float64) {
	distance = math.Inf(1)
	for i, a := range arcs {
		if d := a.Distance(p); d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}

// Length returns the total length of the arcs.
func Length(arcs []Arc) (total float64) {
	for _, a := range arcs {
		total += a.Length()
	}
	return total
}

// A Span is the part of a wall between two values of its parameter.
type Span struct {
	Wall     int // its index in Walls
	From, To float64
}

// At returns the wall's parameter a fraction along the span.
func (s Span) At(fraction float64) float64 { return s.From + fraction*(s.To-s.From) }

// Halves splits the span.
func (s Span) Halves() (first, second Span) {
	return Span{s.Wall, s.From, s.At(0.5)}, Span{s.Wall, s.At(0.5), s.To}
}
