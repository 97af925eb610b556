package mesh

import (
	"math"

	"pinnoc/internal/problem/geometry"
)

// arcsPerCircle is the least number of edges on a circle.
const arcsPerCircle = 16

// constrained is a triangulation that knows which of its edges lie on walls. It works
// in coordinates in which the domain is centred and its longer side is 1.
type constrained struct {
	triangulation
	walls    []geometry.Wall
	segments []edge          // in order of creation, split ones included
	wallOf   map[edge]int    // for the segments not yet split
	lying    map[int32][]int // the walls through each boundary vertex: two at a corner
}

// newConstrained triangulates the corners of the domain, and points on its circles, within a large frame.
func newConstrained(d *geometry.Domain, centre point, scale float64) *constrained {
	o := &constrained{wallOf: map[edge]int{}, lying: map[int32][]int{}}
	o.points, o.apex = []point{{X1: -5, X2: -3}, {X1: 5, X2: -3}, {X2: 6}}, map[edge]int32{}
	o.newest = map[int32][3]int32{}
	o.add([3]int32{0, 1, 2})
	local := func(p point) point { return p.Sub(centre).Scale(1 / scale) }
	for _, loop := range d.Loops {
		var ring []int32
		var walls []int
		for _, w := range loop.Walls {
			w.From, w.To, w.Centre, w.Radius = local(w.From), local(w.To), local(w.Centre), w.Radius/scale
			pieces := 1
			if w.Radius > 0 {
				pieces = arcsPerCircle
			}
			for i := range pieces {
				ring, walls = append(ring, o.insert(w.At(float64(i)/float64(pieces)), int32(len(o.points)-1))), append(walls, len(o.walls))
			}
			o.walls = append(o.walls, w)
		}
		for i, v := range ring {
			next := ring[(i+1)%len(ring)]
			o.addSegment(edge{v, next}, walls[i])
			o.lying[v] = append(o.lying[v], walls[i])
			if len(loop.Walls) > 1 {
				o.lying[next] = append(o.lying[next], walls[i])
			}
		}
	}
	return o
}

func (o *constrained) addSegment(e edge, wall int) {
	o.segments, o.wallOf[e] = append(o.segments, e), wall
}

// splitPoint is where a segment is divided. Next to a corner that is at a power of
// two from it, so that the two walls of a sharp corner stop splitting each other.
func (o *constrained) splitPoint(e edge) point {
	a, b := o.points[e.from], o.points[e.to]
	if w := o.walls[o.wallOf[e]]; w.Radius > 0 {
		return circle{w.Centre, w.Radius}.midpoint(a, b)
	}
	fromCorner, toCorner := len(o.lying[e.from]) > 1, len(o.lying[e.to]) > 1
	if fromCorner == toCorner {
		return a.Add(b).Scale(0.5)
	}
	if toCorner {
		a, b = b, a
	}
	length := b.Sub(a).Norm()
	return a.Add(b.Sub(a).Scale(math.Exp2(math.Floor(math.Log2(length/1.45))) / length))
}

// divide records that vertex v splits a segment.
func (o *constrained) divide(e edge, v int32) {
	wall := o.wallOf[e]
	delete(o.wallOf, e)
	o.addSegment(edge{e.from, v}, wall)
	o.addSegment(edge{v, e.to}, wall)
	o.lying[v] = []int{wall}
}

// encroached reports whether a segment is no edge, or sees an obtuse angle from the domain's side.
func (o *constrained) encroached(e edge) bool {
	apex, ok := o.apex[e]
	return !ok || o.encroaches(o.points[apex], e)
}

// recoverWalls splits segments until each is an edge that nothing encroaches on.
func (o *constrained) recoverWalls() {
	for before := 0; before < len(o.points) && len(o.points) < maxCoarseVertices; {
		before = len(o.points)
		for _, e := range o.segments {
			if _, whole := o.wallOf[e]; whole && o.encroached(e) && len(o.points) < maxCoarseVertices {
				o.divide(e, o.insert(o.splitPoint(e), e.from))
			}
		}
	}
}

// carve removes the triangles outside the domain.
func (o *constrained) carve() {
	var outside []edge
	for _, e := range o.segments {
		if _, whole := o.wallOf[e]; whole {
			outside = append(outside, e.reversed())
		}
	}
	for i := 0; i < len(outside); i++ {
		_, wall := o.wallOf[outside[i]]
		if t, ok := o.leftOf(outside[i]); ok && !wall {
			o.remove(t)
			outside = append(outside, edge{t[0], t[2]}, edge{t[1], t[0]})
		}
	}
}

// splitWall divides a segment of the carved triangulation.
func (o *constrained) splitWall(e edge) {
	p := o.splitPoint(e)
	t, _ := o.leftOf(e)
	c := o.cavityOf(p, t)
	c.rim = c.rim[1:] // e itself
	o.divide(e, o.fill(c, p))
}
