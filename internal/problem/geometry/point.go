// Package geometry describes the plane domains on which problems are posed:
// their walls and corners, what lies inside, and their first Dirichlet
// eigenvalue. Every tolerance in it is relative to the domain's own size.
package geometry

import (
	"fmt"
	"math"
)

// Point is a point or a vector of the plane.
type Point struct{ X1, X2 float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X1 + q.X1, p.X2 + q.X2} }

// Sub returns p − q.
func (p Point) Sub(q Point) Point { return Point{p.X1 - q.X1, p.X2 - q.X2} }

// Scale returns s·p.
func (p Point) Scale(s float64) Point { return Point{s * p.X1, s * p.X2} }

// Dot returns the scalar product.
func (p Point) Dot(q Point) float64 { return p.X1*q.X1 + p.X2*q.X2 }

// Cross is positive if q points to the left of p.
func (p Point) Cross(q Point) float64 { return p.X1*q.X2 - p.X2*q.X1 }

// Norm returns the length of p.
func (p Point) Norm() float64 { return math.Sqrt(p.Dot(p)) }

// Left returns p turned anticlockwise by a right angle.
func (p Point) Left() Point { return Point{-p.X2, p.X1} }

// Heading returns the unit vector at an angle to the x1 axis.
func Heading(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{cos, sin}
}

func (p Point) angle() float64 { return math.Atan2(p.X2, p.X1) }

func (p Point) unit() Point {
	length := p.Norm()
	return Point{p.X1 / length, p.X2 / length}
}

func (p Point) text() string { return fmt.Sprintf("(%.10g, %.10g)", p.X1, p.X2) }

// Box is an axis-parallel rectangle.
type Box struct{ Min, Max Point }

// Centre returns the middle of the box.
func (b Box) Centre() Point { return b.Min.Add(b.Max).Scale(0.5) }

// Size returns the width and height of the box.
func (b Box) Size() Point { return b.Max.Sub(b.Min) }

// Side returns the longer of the width and the height.
func (b Box) Side() float64 { return max(b.Size().X1, b.Size().X2) }

func (b Box) holds(p Point) bool {
	return b.Min.X1 <= p.X1 && p.X1 <= b.Max.X1 && b.Min.X2 <= p.X2 && p.X2 <= b.Max.X2
}

// BoxAround returns the smallest box that holds the points.
func BoxAround(points ...Point) Box {
	b := Box{points[0], points[0]}
	for _, p := range points {
		b.Min = Point{min(b.Min.X1, p.X1), min(b.Min.X2, p.X2)}
		b.Max = Point{max(b.Max.X1, p.X1), max(b.Max.X2, p.X2)}
	}
	return b
}

// magnitude is the largest coordinate in the box, which sets the size of rounding errors.
func (b Box) magnitude() float64 { return max(-b.Min.X1, -b.Min.X2, b.Max.X1, b.Max.X2) }

// allowance is the distance below which two points of the box count as one.
func (b Box) allowance() float64 { return 1e-9*b.Side() + 1e-15*b.magnitude() }
