package mesh

import "pinnoc/internal/problem/geometry"

// leafSize is the most triangles in a leaf of the locator.
const leafSize = 4

// locator is a tree of bounding boxes. Its size goes with the number of triangles, however thin or graded they are.
type locator struct {
	triangles []int32 // leaf by leaf
	nodes     []node  // each one is followed by its descendants
}

type node struct {
	box      geometry.Box
	diameter float64 // of its largest triangle
	from, to int32   // a leaf's triangles
	next     int32   // the first node that is no descendant
}

func newLocator(m *Mesh) *locator {
	l := &locator{triangles: make([]int32, len(m.Triangles))}
	centres := make([]point, len(m.Triangles))
	for t := range centres {
		shape := m.chords(t)
		l.triangles[t], centres[t] = int32(t), shape.Centre()
	}
	l.add(m, centres, 0)
	return l
}

// add makes the subtree of the triangles that begin at from, which have these centres, and returns its root.
func (l *locator) add(m *Mesh, centres []point, from int) node {
	index, triangles := len(l.nodes), l.triangles[from:][:len(centres)]
	l.nodes = append(l.nodes, node{})
	var n node
	if half := halve(triangles, centres); half > 0 {
		n = joined(l.add(m, centres[:half], from), l.add(m, centres[half:], from+half))
	} else {
		n = m.leaf(triangles[0])
		for _, t := range triangles[1:] {
			n = joined(n, m.leaf(t))
		}
		n.from, n.to = int32(from), int32(from+len(triangles))
	}
	n.next = int32(len(l.nodes))
	l.nodes[index] = n
	return n
}

// halve moves the triangles in the lower half of their centres' box to the front, and counts them. It is 0 for a leaf.
func halve(triangles []int32, centres []point) (lower int) {
	if len(centres) <= leafSize {
		return 0
	}
	box := bounds(centres...)
	middle, across := box.Centre(), point{X1: 1}
	if box.Size().X2 > box.Size().X1 {
		across = point{X2: 1}
	}
	for i, c := range centres {
		if c.Sub(middle).Dot(across) < 0 {
			centres[i], centres[lower] = centres[lower], c
			triangles[i], triangles[lower] = triangles[lower], triangles[i]
			lower++
		}
	}
	return lower % len(centres)
}

func (m *Mesh) leaf(t int32) node {
	shape, corners := m.chords(int(t)), m.Triangles[t]
	diameter := shape.Diameter()
	margin := point{X1: 1e-9 * diameter, X2: 1e-9 * diameter}
	for side := range 3 {
		if _, curved := m.circleOf(int(t), side); curved || m.partOf(int(t)) != nil {
			margin = point{X1: diameter / 4, X2: diameter / 4}
		}
	}
	box := bounds(m.Vertices[corners[0]], m.Vertices[corners[1]], m.Vertices[corners[2]])
	return node{box: geometry.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}, diameter: diameter}
}

func joined(a, b node) node {
	return node{box: bounds(a.box.Min, a.box.Max, b.box.Min, b.box.Max), diameter: max(a.diameter, b.diameter)}
}

func bounds(points ...point) geometry.Box {
	box := geometry.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		box.Min = point{X1: min(box.Min.X1, p.X1), X2: min(box.Min.X2, p.X2)}
		box.Max = point{X1: max(box.Max.X1, p.X1), X2: max(box.Max.X2, p.X2)}
	}
	return box
}

// near visits the triangles that may come within so many of their diameters of p, until visit returns false.
func (l *locator) near(p point, diameters float64, visit func(t int) bool) {
	for i := int32(0); int(i) < len(l.nodes); i++ {
		n := &l.nodes[i]
		if r := diameters * n.diameter; p.X1+r < n.box.Min.X1 || p.X1-r > n.box.Max.X1 || p.X2+r < n.box.Min.X2 || p.X2-r > n.box.Max.X2 {
			i = n.next - 1
			continue
		}
		for _, t := range l.triangles[n.from:n.to] {
			if !visit(int(t)) {
				return
			}
		}
	}
}

// Locate returns the triangle that holds p, and p's reference coordinates in it.
// A point just outside the mesh gets the nearest triangle; one far outside gets none.
func (m *Mesh) Locate(p point) (triangle int, reference point, ok bool) {
	const reach, rounding = -0.5, -1e-13 // in barycentric coordinates
	depthOf := func(r point) float64 { return min(r.X1, r.X2, 1-r.X1-r.X2) }
	deepest, bulge := reach, rounding
	var shape Shape
	try := func(t int) bool {
		shape.Load(m, t)
		r := solve(shape.u, shape.v, p.Sub(shape.origin))
		if shape.arcs != nil && depthOf(r) > bulge || shape.part != nil {
			r = shape.reference(p)
		} else if shape.arcs != nil {
			return true
		}
		if depth := depthOf(r); depth > deepest {
			triangle, reference, ok, deepest = t, r, true, depth
		}
		return deepest <= rounding
	}
	// Inverting a curved map is slow, and most points lie between the chords of their own triangle.
	m.locator().near(p, 0, try)
	if bulge = reach; deepest <= rounding && m.circles != nil {
		m.locator().near(p, 0, try)
	}
	const nearlyInside = -1e-6
	if deepest < nearlyInside {
		m.locator().near(p, -reach, try)
	}
	return triangle, reference, ok
}
