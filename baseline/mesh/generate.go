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
var ErrTooNarrow = fmt.Errorf("the domain's narrow parts need more than %d vertices to mesh", maxCoarseVertices)

// Generate meshes any domain by Ruppert's Delaunay refinement, with sides of at
// most size. Small angles remain only in the domain's own sharp corners.
func Generate(d *geometry.Domain, size float64) (*Mesh, error) {
	box := d.Bounds()
	scale := max(box.Size().X1, box.Size().X2)
	o := newConstrained(d, box.Centre(), scale)
	o.recoverWalls()
	if len(o.points) >= maxCoarseVertices {
		return nil, ErrTooNarrow
	}
	o.carve()
	for i := 0; i < len(o.made) && len(o.points) < maxCoarseVertices; i++ {
		if t := o.made[i]; o.alive(t) {
			o.improve(t, size/scale)
		}
	}
	if len(o.points) >= maxCoarseVertices {
		return nil, ErrTooNarrow
	}
	return o.mesh(box.Centre(), scale), nil
}

// improve inserts a vertex if t is too large or too slender, or encroaches on a wall.
func (o *constrained) improve(t [3]int32, size float64) {
	sides := sidesOf(t)
	for _, e := range sides {
		if _, wall := o.wallOf[e]; wall && o.encroached(e) {
			o.splitWall(e)
			return
		}
	}
	slices.SortStableFunc(sides[:], func(a, b edge) int { return cmp.Compare(o.length(a), o.length(b)) })
	centre := o.circumcentre(t)
	slender := centre.Sub(o.points[t[0]]).Norm() > maxSlenderness*o.length(sides[0]) && !o.spansSharpCorner(sides[0])
	if !slender && o.length(sides[2]) <= size*(1+flat) {
		return
	}
	c := o.cavityOf(centre, t)
	for _, e := range c.rim {
		if _, wall := o.wallOf[e]; wall && (o.encroaches(centre, e) || o.sine(e, centre) < flat) {
			o.splitWall(e)
			o.made = append(o.made, t) // to be seen again, if it is still there
			return
		}
	}
	o.fill(c, centre)
}

func (o *constrained) length(e edge) float64 { return o.points[e.to].Sub(o.points[e.from]).Norm() }

// spansSharpCorner reports whether e joins the two walls of a corner under 60°, at
// equal distances from it. Refining there would never end.
func (o *constrained) spansSharpCorner(e edge) bool {
	if len(o.lying[e.from]) != 1 || len(o.lying[e.to]) != 1 {
		return false
	}
	a, b := o.walls[o.lying[e.from][0]], o.walls[o.lying[e.to][0]]
	if b.To == a.From {
		a, b = b, a
	}
	if a.Radius > 0 || b.Radius > 0 || a.To != b.From {
		return false
	}
	r, s := o.points[e.from].Sub(a.To).Norm(), o.points[e.to].Sub(a.To).Norm()
	return math.Abs(r-s) < 1e-3*r && o.length(e) < r
}

// mesh returns the living triangles in the domain's own coordinates.
func (o *constrained) mesh(centre point, scale float64) *Mesh {
	const frame = 3 // the first vertices, which only the removed triangles use
	global := func(p point) point { return centre.Add(p.Scale(scale)) }
	vertices, circles := make([]point, len(o.points)-frame), map[int32]circle{}
	for v := range vertices {
		vertices[v] = global(o.points[v+frame])
		for _, wall := range o.lying[int32(v+frame)] {
			if w := o.walls[wall]; w.Radius > 0 {
				circles[int32(v)] = circle{global(w.Centre), w.Radius * scale}
			}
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
	return connect(vertices, living, circles)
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
