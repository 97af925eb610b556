package mesh

import "pinnoc/baseline/quadrature"

// A part is a triangle of a slender curved one, whose map it keeps. A straight
// cut through such a triangle could cross its arcs, as in a cusp.
type part struct {
	whole   *slender
	corners [3]point // in the whole's reference coordinates
}

type slender struct {
	Shape
	tip int // the corner with the smallest angle
}

var referenceCorners = [3]point{{}, {X1: 1}, {X2: 1}}

// wholePart returns t as a part of itself, or nil if straight cuts will do.
func (m *Mesh) wholePart(t int) *part {
	bulge := 0.0
	for side := range 3 {
		if c, ok := m.circleOf(t, side); ok {
			from, to := m.ends(t, side)
			bulge += c.bulge(m.Vertices[to].Sub(m.Vertices[from]).Norm())
		}
	}
	if tip, angle := m.sharpest(t); bulge > angle/2 {
		return &part{&slender{m.Shape(t), tip}, referenceCorners}
	}
	return nil
}

func (m *Mesh) partOf(t int) *part {
	if m.parts == nil {
		return nil
	}
	return m.parts[t]
}

// halves are those of newest-vertex bisection.
func (p *part) halves() [2]*part {
	if p == nil {
		return [2]*part{}
	}
	c := p.corners
	middle := c[1].Add(c[2]).Scale(0.5)
	return [2]*part{{p.whole, [3]point{middle, c[0], c[1]}}, {p.whole, [3]point{middle, c[2], c[0]}}}
}

// inWhole maps the part's reference coordinates to the whole's.
func (p *part) inWhole(r point) point {
	c := &p.corners
	return c[0].Add(c[1].Sub(c[0]).Scale(r.X1).Add(c[2].Sub(c[0]).Scale(r.X2)))
}

func (p *part) linearised(r point) (at, u, v point) {
	at, u, v = p.whole.linearised(p.inWhole(r))
	a, b := p.corners[1].Sub(p.corners[0]), p.corners[2].Sub(p.corners[0])
	return at, u.Scale(a.X1).Add(v.Scale(a.X2)), u.Scale(b.X1).Add(v.Scale(b.X2))
}

// reference inverts the map. The chords are no guide to it, so the search starts beside p on the whole's long median.
func (p *part) reference(at point) point {
	r := point{X1: 1.0 / 3, X2: 1.0 / 3}
	median := r.Sub(referenceCorners[p.whole.tip])
	for range 3 {
		u, v := p.whole.Jacobian(r)
		along := u.Scale(median.X1).Add(v.Scale(median.X2))
		r = r.Add(median.Scale(at.Sub(p.whole.At(r)).Dot(along) / along.Dot(along)))
	}
	c := &p.corners
	return solve(c[1].Sub(c[0]), c[2].Sub(c[0]), p.whole.newton(at, r).Sub(c[0]))
}

// areaRule integrates a Jacobian to rounding.
var areaRule = quadrature.NewBuilder(6).Gauss()

func (p *part) area() (area float64) {
	for q, r := range areaRule.Points {
		_, u, v := p.linearised(r)
		area += areaRule.Weights[q] * u.Cross(v)
	}
	return area
}
