package geometry

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// Domain is a connected open set, made by Parse. It is safe for concurrent use,
// and the slices that it hands out must not be changed.
type Domain struct {
	Loops []Loop // the outer boundary, then the holes

	walls      []Wall
	bounds     Box
	allowance  float64
	largest    func() ball
	eigenvalue func() float64
}

func newDomain(loops []Loop) *Domain {
	d := &Domain{Loops: loops, bounds: loops[0].Bounds()}
	for _, loop := range loops {
		d.walls = append(d.walls, loop.Walls...)
	}
	d.allowance = d.bounds.allowance()
	d.largest = sync.OnceValue(d.largestBall)
	d.eigenvalue = sync.OnceValue(d.findEigenvalue)
	return d
}

// Walls returns the walls of all the loops, in order.
func (d *Domain) Walls() []Wall { return slices.Clip(d.walls) }

// Bounds returns the smallest box that holds the domain.
func (d *Domain) Bounds() Box { return d.bounds }

// Allowance is the distance by which Contains lets a point lie outside.
func (d *Domain) Allowance() float64 { return d.allowance }

// Rounding is how far rounding may move a point that is computed on a wall.
func (d *Domain) Rounding() float64 { return 4 * 0x1p-52 * d.bounds.magnitude() }

// Corners returns the corners of all the loops, in order.
func (d *Domain) Corners() []Corner {
	var corners []Corner
	for _, loop := range d.Loops {
		corners = append(corners, loop.corners()...)
	}
	return corners
}

// Area returns the area, without that of the holes.
func (d *Domain) Area() float64 {
	area := 0.0
	for _, loop := range d.Loops {
		area += loop.area()
	}
	return area
}

// Perimeter returns the length of the boundary, with that of the holes.
func (d *Domain) Perimeter() float64 { return length(d.walls) }

// Contains reports whether p lies in the closed domain, allowing for rounding.
func (d *Domain) Contains(p Point) bool {
	return d.inside(p) || d.clearance(p) <= d.allowance
}

// Distance returns the distance from p to the boundary: positive inside, and negative outside.
func (d *Domain) Distance(p Point) float64 {
	if d.inside(p) {
		return d.clearance(p)
	}
	return 0 - d.clearance(p) // not −0 on the boundary
}

// Nearest returns the point of the boundary that is nearest to p.
func (d *Domain) Nearest(p Point) Point {
	i, _ := d.NearestWall(p)
	return d.walls[i].Nearest(p)
}

// Project returns the point of the closed domain that is nearest to p.
func (d *Domain) Project(p Point) Point {
	if d.inside(p) {
		return p
	}
	return d.Nearest(p)
}

func (d *Domain) inside(p Point) bool {
	if !d.bounds.holds(p) {
		return false
	}
	for i, loop := range d.Loops {
		if loop.encloses(p) != (i == 0) {
			return false
		}
	}
	return true
}

func (d *Domain) clearance(p Point) float64 {
	_, distance := d.NearestWall(p)
	return distance
}

// NearestWall returns the index in Walls of the wall that is nearest to p, and its distance.
func (d *Domain) NearestWall(p Point) (index int, distance float64) {
	least := math.Inf(1)
	for i := range d.walls {
		if squared := d.walls[i].squaredDistance(p); squared < least {
			index, least = i, squared
		}
	}
	return index, math.Sqrt(least)
}

// Rectangle returns the domain as a box, if it is an axis-parallel rectangle without holes.
func (d *Domain) Rectangle() (Box, bool) {
	slanted := func(w Wall) bool { return w.From.X1 != w.To.X1 && w.From.X2 != w.To.X2 }
	return d.bounds, len(d.Loops) == 1 && len(d.walls) == 4 && !slices.ContainsFunc(d.walls, slanted)
}

// String returns text that Parse reads back as the same domain.
func (d *Domain) String() string {
	shapes := make([]string, len(d.Loops))
	for i, loop := range d.Loops {
		shapes[i] = loop.text()
	}
	return strings.Join(shapes, " - ")
}

func (l Loop) text() string {
	first, b := l.Walls[0], l.Bounds()
	if l.round() {
		return fmt.Sprintf("disc(%v,%v,%v)", first.Centre.X1, first.Centre.X2, first.Radius)
	}
	if box, err := polygon(b.vertices(), first.Hole); err == nil && slices.Equal(box.Walls, l.Walls) {
		return fmt.Sprintf("rect(%v,%v,%v,%v)", b.Min.X1, b.Max.X1, b.Min.X2, b.Max.X2)
	}
	vertices := make([]string, len(l.Walls))
	for i, w := range l.Walls {
		vertices[i] = fmt.Sprintf("%v,%v", w.From.X1, w.From.X2)
	}
	return "polygon(" + strings.Join(vertices, ", ") + ")"
}

func (b Box) vertices() []Point {
	return []Point{b.Min, {b.Max.X1, b.Min.X2}, b.Max, {b.Min.X1, b.Max.X2}}
}
