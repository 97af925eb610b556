package tessellation

import "math"

// cut divides the pieces along a level's zero set.
func (p *patch) cut(l level) {
	const splits = 3 // enough for a strip that crosses two sides
	pieces := p.pieces
	p.pieces = nil
	for _, piece := range pieces {
		p.divide(piece, l, splits)
	}
}

func (l level) positive(n node) bool { return l.at(n.inside) > 0 }

// divide is marching triangles, after it has put a corner into any strip that passes between the corners.
func (p *patch) divide(whole piece, l level, splits int) {
	var values [3]float64
	for i, n := range whole.nodes {
		values[i] = l.at(n.inside)
	}
	with := func(a, b, c node) piece { return piece{[]node{a, b, c}, whole.side, whole.active} }
	searched := l.ofData && splits > 0 && l.near(whole, values)
	lone := -1
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		if (values[j] > 0) != (values[k] > 0) {
			continue
		}
		if (values[i] > 0) != (values[j] > 0) {
			lone = i
		}
		if !searched {
			continue
		}
		if n, found := l.dip(whole.nodes[j], whole.nodes[k]); found {
			p.divide(with(whole.nodes[i], whole.nodes[j], n), l, splits-1)
			p.divide(with(whole.nodes[i], n, whole.nodes[k]), l, splits-1)
			return
		}
	}
	if lone < 0 {
		p.add(whole, l, values[0] > 0)
		return
	}
	a, b, c := whole.nodes[lone], whole.nodes[(lone+1)%3], whole.nodes[(lone+2)%3]
	ab, ba := l.crossing(a, b)
	ac, ca := l.crossing(a, c)
	p.add(with(a, ab, ac), l, values[lone] > 0)
	p.add(with(ba, b, c), l, values[lone] <= 0)
	p.add(with(ba, c, ca), l, values[lone] <= 0)

	// The curve bulges from the chord like a parabola.
	middle, beyond := ab.towards(ac, 0.5), a
	if l.positive(middle) == (values[lone] > 0) {
		beyond = b
	}
	apex, _ := l.crossing(middle, beyond)
	area := 2.0 / 3 * math.Abs(ac.at.Sub(ab.at).Cross(apex.at.Sub(middle.at)))
	p.slivers = append(p.slivers, check{between(middle.at, apex.at, 0.5), 2 * p.shape.Area() * area})
}

func (p *patch) add(c piece, l level, positive bool) {
	if c.area() <= 0 {
		return
	}
	if positive {
		c.side ^= l.mark
		if !l.ofData {
			c.active = l.bound
		}
	}
	p.pieces = append(p.pieces, c)
}

// area is the piece's share of the triangle.
func (c piece) area() float64 {
	return c.nodes[1].at.Sub(c.nodes[0].at).Cross(c.nodes[2].at.Sub(c.nodes[0].at))
}

// near is a quick test of whether the zero set may meet a piece that has these values at its corners.
func (l level) near(c piece, v [3]float64) bool {
	inner := l.at(between(between(c.nodes[0].at, c.nodes[1].at, 0.43), c.nodes[2].at, 0.31))
	low, high := min(v[0], v[1], v[2], inner), max(v[0], v[1], v[2], inner)
	return low < 3*(high-low) && high > 3*(low-high)
}

// crossing returns the root between two nodes of opposite sign, as a node of a's side and as one of b's.
func (l level) crossing(a, b node) (near, far node) {
	const halvings = 36
	hair, snap := l.hair, 10*l.hair
	from, to, sign := 0.0, 1.0, l.positive(a)
	for range halvings {
		if half := (from + to) / 2; l.positive(a.towards(b, half)) == sign {
			from = half
		} else {
			to = half
		}
	}
	near = node{at: between(a.at, b.at, from), name: nameBetween(a.name, b.name, l.number)}
	if from < snap { // the curve passes through a corner
		near = a
	} else if to > 1-snap {
		near = b
	}
	far = near
	near.inside, far.inside = between(a.inside, b.inside, max(0, from-hair)), between(a.inside, b.inside, min(1, to+hair))
	return near, far
}

// dip looks between two nodes of one sign for one of the other, by closing in on the level's extremum.
func (l level) dip(a, b node) (_ node, found bool) {
	const intervals, zooms = 8, 8
	sign := 1.0
	if !l.positive(a) {
		sign = -1
	}
	from, to := 0.0, 1.0
	for range zooms {
		step, best, least := (to-from)/intervals, from, math.Inf(1)
		for i := range intervals + 1 {
			share := from + float64(i)*step
			if v := sign * l.at(between(a.inside, b.inside, share)); v < least {
				best, least = share, v
			}
		}
		if least < 0 {
			n := a.towards(b, best)
			n.name = nameBetween(a.name, b.name, ^l.number)
			return n, true
		}
		from, to = max(0, best-step), min(1, best+step)
	}
	return node{}, false
}
