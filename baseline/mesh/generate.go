package mesh

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/geometry"
)

const (
	// maxCoarseVertices bounds the mesh that the shape of a domain alone may need.
	maxCoarseVertices = 50_000
	// maxSlenderness bounds circumradius over shortest side: angles are at least 22.6°.
	maxSlenderness = 1.3
)

// ErrTooNarrow is the error for a domain that Generate gives up on.
var ErrTooNarrow = fmt.Errorf("the domain's narrow parts need more than %d vertices to mesh, or are thinner than a millionth of its size", maxCoarseVertices)

// Generate meshes any domain by Ruppert's Delaunay refinement, with sides of at most size, and with edges along
// the arcs. Those may lie on walls, and may end on each other but not cross. Small angles remain only in sharp
// corners, and in thin layers beside an arc.
func Generate(d *geometry.Domain, size float64, along ...geometry.Arc) (*Mesh, error) {
	box := d.Bounds()
	o := newConstrained(d, along, box.Centre(), box.Side())
	if o.recoverSegments(); o.failed() {
		return nil, ErrTooNarrow
	}
	o.carve()
	for i := 0; i < len(o.made) && !o.failed(); i++ {
		if t := o.made[i]; o.alive(t) {
			o.improve(t, size/box.Side())
		}
	}
	if o.failed() {
		return nil, ErrTooNarrow
	}
	return o.mesh(box.Centre(), box.Side()), nil
}

// improve inserts a vertex if t encroaches on a segment, is too large or too slender, or is pinched by an arc.
func (o *constrained) improve(t [3]int32, size float64) {
	for k, e := range sidesOf(t) {
		if o.curveAt(e) == nil {
			continue
		}
		if at, ok := o.encroachment(e, t[k]); ok {
			o.split(e, at)
			return
		}
	}
	if o.refine(t, size) {
		return
	}
	for k, e := range sidesOf(t) {
		if o.pinched(t, k) {
			o.split(e, o.splitPoint(e))
			return
		}
	}
}

// refine inserts t's circumcentre, or splits the segment in its way, if t calls for that.
func (o *constrained) refine(t [3]int32, size float64) bool {
	sides := sidesOf(t)
	slices.SortStableFunc(sides[:], func(a, b edge) int { return cmp.Compare(o.length(a), o.length(b)) })
	centre, large := o.circumcentre(t), o.length(sides[2]) > size*(1+flat)
	slender := centre.Sub(o.points[t[0]]).Norm() > maxSlenderness*o.length(sides[0]) && !o.spansSharpCorner(sides[0]) && !o.inLayer(t)
	if !slender && !large {
		return false
	}
	c := o.cavityOf(centre, t)
	for _, e := range c.rim {
		if o.curveAt(e) != nil && (o.encroaches(centre, e) || o.sine(e, centre) < flat) {
			if !large && o.endsInCusp(e) {
				return false
			}
			o.split(e, o.splitPoint(e))
			o.made = append(o.made, t) // to be seen again, if it is still there
			return true
		}
	}
	o.fill(c, centre)
	return true
}

// spansSharpCorner reports whether e joins two curves of a corner under 60°, at
// equal distances from it. Refining there would never end.
func (o *constrained) spansSharpCorner(e edge) bool {
	if len(o.lying[e.from]) != 1 || len(o.lying[e.to]) != 1 {
		return false
	}
	a, b, alike := &o.curves[o.lying[e.from][0]], &o.curves[o.lying[e.to][0]], 1e-3
	if a.seam || b.seam { // which may have been split opposite a third curve's vertex
		alike = parallel * parallel
	}
	return a != b && slices.ContainsFunc(a.ends[:], func(corner int32) bool {
		r, s := o.length(edge{corner, e.from}), o.length(edge{corner, e.to})
		return slices.Contains(b.ends[:], corner) && math.Abs(r-s) < alike*r && o.length(e) < r
	})
}

// mesh returns the living triangles in the domain's own coordinates.
func (o *constrained) mesh(centre point, scale float64) *Mesh {
	const frame = 3 // the first vertices, which only the removed triangles use
	global := func(p point) point { return centre.Add(p.Scale(scale)) }
	vertices, arcs := make([]point, len(o.points)-frame), map[edge]*circle{}
	for v := range vertices {
		vertices[v] = global(o.points[v+frame])
	}
	for e, i := range o.curveOf {
		if c := &o.curves[i]; c.round() {
			// A welded end may lie just off its curve, so the circle is moved to pass through both.
			from, to := o.points[e.from], o.points[e.to]
			depth := c.Curve.Radius * math.Cos(o.bulge(e)) / math.Copysign(o.length(e), -o.bulge(e))
			middle := from.Add(to).Scale(0.5).Add(to.Sub(from).Left().Scale(depth))
			arcs[edge{e.from - frame, e.to - frame}] = &circle{global(middle), c.Curve.Radius * scale}
		}
	}
	var living [][3]int32
	for _, t := range o.made {
		if o.alive(t) {
			living = append(living, t)
			o.remove(t) // it may be listed twice
		}
	}
	slices.SortStableFunc(living, func(a, b [3]int32) int { return cmp.Compare(o.zOrder(a), o.zOrder(b)) })
	for i, t := range living {
		sides, longest := sidesOf(t), 0
		for k := range sides {
			if o.length(sides[k]) > o.length(sides[longest])*(1+1e-6) {
				longest = k
			}
		}
		living[i] = [3]int32{t[longest] - frame, sides[longest].from - frame, sides[longest].to - frame}
	}
	m := connect(vertices, living, arcs)
	parts := make([]*part, len(living))
	for t := range parts {
		parts[t] = m.wholePart(t)
	}
	if slices.ContainsFunc(parts, func(p *part) bool { return p != nil }) {
		m.parts = parts
	}
	return m
}

// zOrder is a triangle's place on Morton's curve, which keeps neighbours close in memory.
func (o *constrained) zOrder(t [3]int32) (key uint32) {
	const bits = 10
	c := o.points[t[0]].Add(o.points[t[1]]).Add(o.points[t[2]]).Scale(1.0 / 3)
	x, y := uint32((c.X1+0.5)*(1<<bits)), uint32((c.X2+0.5)*(1<<bits))
	for b := range bits {
		key |= (x>>b&1)<<(2*b) | (y>>b&1)<<(2*b+1)
	}
	return key
}
