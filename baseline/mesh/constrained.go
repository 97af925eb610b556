package mesh

import (
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

const (
	// arcsPerCircle is the least number of edges on a circle.
	arcsPerCircle = 16
	// shortest is the length of a segment that is too short to split.
	shortest = 1e-10
)

// constrained is a triangulation that knows which of its edges lie on walls and seams: its segments.
// It works in coordinates in which the domain is centred and its longer side is 1.
type constrained struct {
	triangulation
	curves   []curve
	segments []edge          // in order of creation, split ones included
	curveOf  map[edge]int    // for the segments not yet split
	lying    map[int32][]int // the curves through each vertex: several where they meet
	stuck    bool            // whether curves come closer than rounding lets it tell apart
}

// newConstrained triangulates the ends of the curves, and points on the round ones, within a large frame.
func newConstrained(d *geometry.Domain, along []geometry.Arc, centre point, scale float64) *constrained {
	o := &constrained{curves: outline(d, along), curveOf: map[edge]int{}, lying: map[int32][]int{}}
	o.points, o.apex = []point{{X1: -5, X2: -3}, {X1: 5, X2: -3}, {X2: 6}}, map[edge]int32{}
	o.newest = map[int32][3]int32{}
	o.add([3]int32{0, 1, 2})
	local := func(p point) point { return p.Sub(centre).Scale(1 / scale) }
	var ends []int32
	end := func(p point) int32 {
		if i := slices.IndexFunc(ends, func(v int32) bool { return o.points[v].Sub(p).Norm() <= weld(d)/scale }); i >= 0 {
			return ends[i]
		}
		ends = append(ends, o.insert(p, int32(len(o.points)-1)))
		return ends[len(ends)-1]
	}
	for i := range o.curves {
		c, pieces := &o.curves[i], 1
		w := &c.Curve
		w.From, w.To, w.Centre, w.Radius = local(w.From), local(w.To), local(w.Centre), w.Radius/scale
		if c.round() { // whose chord may be another curve
			pieces = max(2, int(math.Ceil(arcsPerCircle*(c.To-c.From)-1e-6)))
		}
		chain := []int32{end(c.At(0))}
		for k := 1; k < pieces; k++ {
			chain = append(chain, o.insert(c.At(float64(k)/float64(pieces)), chain[k-1]))
		}
		chain = append(chain, end(c.At(1)))
		c.ends = [2]int32{chain[0], chain[pieces]}
		for k, v := range chain {
			if k > 0 {
				o.addSegment(edge{chain[k-1], v}, i)
			}
			if !slices.Contains(o.lying[v], i) {
				o.lying[v] = append(o.lying[v], i)
			}
		}
	}
	return o
}

func (o *constrained) addSegment(e edge, curve int) {
	o.stuck = o.stuck || o.length(e) < shortest || o.curveAt(e) != nil
	o.segments, o.curveOf[e] = append(o.segments, e), curve
}

// curveAt returns the curve that an edge of either direction lies on, or nil.
func (o *constrained) curveAt(e edge) *curve {
	i, ok := o.curveOf[e]
	if !ok {
		if i, ok = o.curveOf[e.reversed()]; !ok {
			return nil
		}
	}
	return &o.curves[i]
}

// failed reports whether there is no use in going on.
func (o *constrained) failed() bool { return o.stuck || len(o.points) >= maxCoarseVertices }

// splitPoint is where a segment is divided. Next to a corner that is at a power of
// two from it, so that the two curves of a sharp corner stop splitting each other.
func (o *constrained) splitPoint(e edge) point {
	a, b, c := o.points[e.from], o.points[e.to], o.curveAt(e)
	fromCorner, toCorner := len(o.lying[e.from]) > 1, len(o.lying[e.to]) > 1
	switch {
	case fromCorner == toCorner && c.round():
		return c.circle().midpoint(a, b)
	case fromCorner == toCorner:
		return a.Add(b).Scale(0.5)
	case toCorner:
		a, b = b, a
	}
	length := b.Sub(a).Norm()
	p := a.Add(b.Sub(a).Scale(math.Exp2(math.Floor(math.Log2(length/1.45))) / length))
	if c.round() {
		return c.Curve.Nearest(p)
	}
	return p
}

// divide records that vertex v splits a segment.
func (o *constrained) divide(e edge, v int32) {
	if _, ok := o.curveOf[e]; !ok {
		e = e.reversed()
	}
	curve := o.curveOf[e]
	delete(o.curveOf, e)
	o.addSegment(edge{e.from, v}, curve)
	o.addSegment(edge{v, e.to}, curve)
	o.lying[v] = []int{curve}
}

// encroachment returns where to split a segment that vertex v sees under an obtuse angle. Across a
// thin layer that is opposite v, and the angle may be a little obtuse, so that one split settles it.
func (o *constrained) encroachment(e edge, v int32) (at point, ok bool) {
	if p := o.points[v]; !o.encroaches(p, e) {
		return at, false
	} else if c := o.facing(e, v); c != nil {
		return o.opposite(e, p, c), o.cosine(e, p) < widest
	}
	return o.splitPoint(e), true
}

// flaw returns where to split a segment that is no edge, or is encroached on from within the domain.
func (o *constrained) flaw(e edge) (at point, ok bool) {
	if apex, present := o.apex[e]; present {
		if at, ok = o.encroachment(e, apex); !ok && o.curveAt(e).seam {
			return o.encroachment(e, o.apex[e.reversed()])
		}
		return at, ok
	}
	middle := o.points[e.from].Add(o.points[e.to]).Scale(0.5)
	for _, side := range o.cavityOf(middle, o.holder(middle, e.from)).rim {
		if at, ok = o.encroachment(e, side.from); ok && o.facing(e, side.from) != nil {
			return at, true
		}
	}
	return o.splitPoint(e), true
}

// recoverSegments splits segments until each is an edge that nothing encroaches on.
func (o *constrained) recoverSegments() {
	for before := 0; before < len(o.points) && !o.failed(); {
		before = len(o.points)
		for _, e := range o.segments {
			if _, whole := o.curveOf[e]; whole && !o.failed() {
				if at, ok := o.flaw(e); ok {
					o.divide(e, o.insert(at, e.from))
				}
			}
		}
	}
}

// carve removes the triangles outside the domain. From then on no cavity crosses a segment.
func (o *constrained) carve() {
	var outside []edge
	for _, e := range o.segments {
		if i, whole := o.curveOf[e]; whole && !o.curves[i].seam {
			outside = append(outside, e.reversed())
		}
	}
	for i := 0; i < len(outside); i++ {
		_, wall := o.curveOf[outside[i]]
		if t, ok := o.leftOf(outside[i]); ok && !wall {
			o.remove(t)
			outside = append(outside, edge{t[0], t[2]}, edge{t[1], t[0]})
		}
	}
	o.barrier = func(e edge) bool { return o.curveAt(e) != nil }
}

// split divides a segment of the carved triangulation at p. Where an arc bulges beyond
// the chord of the next curve, it divides that one instead, and leaves e to be seen again.
func (o *constrained) split(e edge, p point) {
	for range o.curves {
		var c cavity
		for _, side := range []edge{e, e.reversed()} {
			if t, ok := o.leftOf(side); ok {
				half := o.cavityOf(p, t)
				c.triangles, c.rim = append(c.triangles, half.triangles...), append(c.rim, half.rim[1:]...) // but for e itself
			}
		}
		hidden := slices.IndexFunc(c.rim, func(side edge) bool { return !(o.sine(side, p) > 0) })
		if hidden < 0 {
			o.divide(e, o.fill(c, p))
			return
		}
		o.made = append(o.made, c.triangles...)
		if o.curveAt(c.rim[hidden]) == nil {
			break
		}
		e, p = c.rim[hidden], o.opposite(c.rim[hidden], p, o.curveAt(e))
	}
	o.stuck = true
}
