package mesh

import (
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

// A curve is a part of a wall, or of a seam inside the domain, that meets others at its ends alone.
type curve struct {
	geometry.Arc
	seam bool
	ends [2]int32 // vertices
}

func (c *curve) circle() circle { return circle{c.Curve.Centre, c.Curve.Radius} }

func (c *curve) round() bool { return c.Curve.Radius > 0 }

// normal is that at the point nearest to p.
func (c *curve) normal(p point) point { return c.Curve.Normal(c.Curve.Parameter(p)) }

// weld is the distance within which two ends of arcs are one vertex.
func weld(d *geometry.Domain) float64 { return 4 * d.Resolution() }

// outline returns the walls, and those of the arcs that lie on none, all cut wherever an arc ends.
func outline(d *geometry.Domain, along []geometry.Arc) (curves []curve) {
	var ends []point
	for _, a := range along {
		ends = append(ends, a.At(0), a.At(1))
	}
	for _, w := range d.Walls() {
		curves = append(curves, curve{Arc: geometry.Arc{Curve: w, To: 1}}.cut(ends, weld(d))...)
	}
	for _, a := range along {
		inside := func(fraction float64) bool { return d.Distance(a.At(fraction)) > d.Resolution() }
		if inside(0) || inside(0.4) || inside(1) {
			curves = append(curves, curve{Arc: a, seam: true}.cut(ends, weld(d))...)
		}
	}
	return curves
}

// cut divides c at those of the points that lie on it.
func (c curve) cut(points []point, weld float64) (parts []curve) {
	var cuts []float64
	for _, p := range points {
		if c.Curve.Distance(p) <= weld {
			t := c.Curve.Parameter(p)
			if c.round() {
				t += math.Ceil(c.From - t)
			}
			cuts = append(cuts, t)
		}
	}
	slices.Sort(cuts)
	least := weld / c.Curve.Length()
	for _, t := range cuts {
		if c.From+least < t && t < c.To-least {
			part := c
			part.To, c.From = t, t
			parts = append(parts, part)
		}
	}
	if c.To-c.From > least {
		parts = append(parts, c)
	}
	return parts
}

// Fits reports whether Rectangle's mesh of a domain with that many cells has edges along the arcs.
func Fits(d *geometry.Domain, cells int, along ...geometry.Arc) bool {
	box, ok := d.Rectangle()
	columns, rows := Grid(box, cells)
	onGrid := func(p point) bool {
		offset, size := p.Sub(box.Min), box.Size()
		return math.Hypot(math.Remainder(offset.X1, size.X1/float64(columns)), math.Remainder(offset.X2, size.X2/float64(rows))) <= d.Allowance()
	}
	return ok && !slices.ContainsFunc(along, func(a geometry.Arc) bool {
		chord := a.At(1).Sub(a.At(0))
		return a.Curve.Radius > 0 || !onGrid(a.At(0)) || !onGrid(a.At(1)) || min(math.Abs(chord.X1), math.Abs(chord.X2)) > d.Allowance()
	})
}
