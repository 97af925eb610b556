package mesh

import "math"

// edge is directed, with its triangle on the left.
type edge struct{ from, to int32 }

func (e edge) reversed() edge { return edge{e.to, e.from} }

// triangulation is a Delaunay triangulation that grows by Bowyer and Watson's insertion.
type triangulation struct {
	points []point
	apex   map[edge]int32     // the third vertex of each edge's triangle
	made   [][3]int32         // every triangle in order of creation, dead ones included
	newest map[int32][3]int32 // of the triangles at each vertex

	barrier func(edge) bool // which edges no cavity crosses; may be nil
}

func sidesOf(t [3]int32) [3]edge { return [3]edge{{t[1], t[2]}, {t[2], t[0]}, {t[0], t[1]}} }

func (d *triangulation) add(t [3]int32) {
	for k, side := range sidesOf(t) {
		d.apex[side], d.newest[t[k]] = t[k], t
	}
	d.made = append(d.made, t)
}

func (d *triangulation) remove(t [3]int32) {
	for _, side := range sidesOf(t) {
		delete(d.apex, side)
	}
}

// leftOf returns the triangle of an edge, which becomes its side 0.
func (d *triangulation) leftOf(e edge) ([3]int32, bool) {
	apex, ok := d.apex[e]
	return [3]int32{apex, e.from, e.to}, ok
}

func (d *triangulation) alive(t [3]int32) bool {
	found, ok := d.leftOf(edge{t[1], t[2]})
	return ok && found == t
}

// sine is that of the angle under which p sees e: positive on its left.
func (d *triangulation) sine(e edge, p point) float64 {
	a, b := d.points[e.from].Sub(p), d.points[e.to].Sub(p)
	return a.Cross(b) / math.Sqrt(a.Dot(a)*b.Dot(b))
}

// cosine is that of the same angle.
func (d *triangulation) cosine(e edge, p point) float64 {
	a, b := d.points[e.from].Sub(p), d.points[e.to].Sub(p)
	return a.Dot(b) / math.Sqrt(a.Dot(a)*b.Dot(b))
}

func (d *triangulation) angle(e edge, p point) float64 {
	return math.Atan2(d.sine(e, p), d.cosine(e, p))
}

func (d *triangulation) length(e edge) float64 { return d.points[e.to].Sub(d.points[e.from]).Norm() }

// flat is the sine below which three points count as collinear, and the like for
// four on a circle. Walls bring many such ties, which rounding must not decide.
const flat = 1e-9

func (d *triangulation) inCircumcircle(t [3]int32, p point) bool {
	a, b, c := d.points[t[0]].Sub(p), d.points[t[1]].Sub(p), d.points[t[2]].Sub(p)
	x, y, z := a.Dot(a)*b.Cross(c), b.Dot(b)*c.Cross(a), c.Dot(c)*a.Cross(b)
	return x+y+z > flat*(math.Abs(x)+math.Abs(y)+math.Abs(z))
}

func (d *triangulation) circumcentre(t [3]int32) point {
	origin := d.points[t[0]]
	u, v := d.points[t[1]].Sub(origin), d.points[t[2]].Sub(origin)
	w := v.Scale(u.Dot(u)).Sub(u.Scale(v.Dot(v))).Scale(0.5 / u.Cross(v))
	return origin.Add(point{X1: w.X2, X2: -w.X1})
}

// holder walks from a vertex to the triangle that holds p.
func (d *triangulation) holder(p point, from int32) [3]int32 {
	t := d.newest[from]
	for range d.made {
		next := t
		for _, side := range sidesOf(t) {
			if beyond, ok := d.leftOf(side.reversed()); ok && d.sine(side, p) < -flat {
				next = beyond
			}
		}
		if next == t {
			break
		}
		t = next
	}
	return t
}

// cavity is what inserting a point removes: triangles, and the edges around them.
type cavity struct {
	triangles [][3]int32
	rim       []edge
}

// cavityOf grows p's cavity from one of its triangles.
func (d *triangulation) cavityOf(p point, first [3]int32) cavity {
	c := cavity{triangles: [][3]int32{first}}
	taken := map[int32]bool{first[0]: true, first[1]: true, first[2]: true}
	var cross func(e edge)
	cross = func(e edge) {
		t, ok := d.leftOf(e.reversed())
		if !ok || taken[t[0]] || d.barrier != nil && d.barrier(e) || (!d.inCircumcircle(t, p) && d.sine(e, p) > flat) {
			c.rim = append(c.rim, e)
			return
		}
		taken[t[0]], c.triangles = true, append(c.triangles, t)
		cross(edge{e.from, t[0]})
		cross(edge{t[0], e.to})
	}
	for _, side := range sidesOf(first) {
		cross(side)
	}
	return c
}

// fill replaces a cavity by the triangles from its rim to the new vertex p.
func (d *triangulation) fill(c cavity, p point) int32 {
	v := int32(len(d.points))
	d.points = append(d.points, p)
	for _, t := range c.triangles {
		d.remove(t)
	}
	for _, e := range c.rim {
		d.add([3]int32{v, e.from, e.to})
	}
	return v
}

// insert adds p, and is quick if that is near the given vertex.
func (d *triangulation) insert(p point, near int32) int32 {
	return d.fill(d.cavityOf(p, d.holder(p, near)), p)
}

// encroaches reports whether p lies inside the circle with diameter e.
func (d *triangulation) encroaches(p point, e edge) bool { return d.cosine(e, p) < -flat }
