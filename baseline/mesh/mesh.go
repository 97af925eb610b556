// Package mesh covers a domain with triangles, which follow its walls and seams exactly,
// refines them, and finds the triangle that holds a point.
package mesh

import (
	"math"
	"sync"

	"pinnoc/internal/problem/geometry"
)

type point = geometry.Point

// Mesh is a conforming triangulation. It does not change once made.
type Mesh struct {
	Vertices []point
	// Triangles run anticlockwise. Side k lies opposite vertex k, and side 0 is the next to be bisected.
	Triangles [][3]int32
	Sides     [][3]int32 // the edge on each side of each triangle
	Boundary  []bool     // whether each edge lies on a wall

	circles []*circle         // for each edge, the one that it follows; nil if all are straight
	parts   []*part           // for each triangle; nil if none is one
	cores   map[int32]float64 // the powers at the vertices that have one
	locator func() *locator
	arcs    func() [][]arc
}

type circle struct {
	centre point
	radius float64
}

// midpoint halves the shorter arc from a to b.
func (c circle) midpoint(a, b point) point {
	outward := a.Sub(c.centre).Add(b.Sub(c.centre))
	return c.centre.Add(outward.Scale(c.radius / outward.Norm()))
}

// bulge is the angle between a chord of that length and its arc.
func (c circle) bulge(chord float64) float64 { return math.Asin(chord / (2 * c.radius)) }

// connect numbers the edges of the triangles, of which some are arcs.
func connect(vertices []point, triangles [][3]int32, arcs map[edge]*circle) *Mesh {
	m := &Mesh{Vertices: vertices, Triangles: triangles, Sides: make([][3]int32, len(triangles))}
	m.locator = sync.OnceValue(func() *locator { return newLocator(m) })
	m.arcs = sync.OnceValue(m.findArcs)

	// Each vertex heads a list of its edges to higher vertices. Links count from 1.
	type link struct{ to, next int32 }
	heads := make([]int32, len(vertices))
	links := make([]link, 1, len(vertices)+len(triangles)+1)
	m.Boundary = make([]bool, 0, cap(links))
	find := func(a, b int32) int32 {
		edge := heads[min(a, b)]
		for edge != 0 && links[edge].to != max(a, b) {
			edge = links[edge].next
		}
		return edge
	}
	for t := range triangles {
		for side := range 3 {
			a, b := m.ends(t, side)
			a, b = min(a, b), max(a, b)
			edge := find(a, b)
			if edge == 0 {
				edge = int32(len(links))
				links, m.Boundary = append(links, link{b, heads[a]}), append(m.Boundary, true)
				heads[a] = edge
			} else {
				m.Boundary[edge-1] = false
			}
			m.Sides[t][side] = edge - 1
		}
	}
	if len(arcs) > 0 {
		m.circles = make([]*circle, len(m.Boundary))
	}
	for e, c := range arcs {
		m.circles[find(e.from, e.to)-1] = c
	}
	return m
}

// ends returns the vertices of a triangle's side, anticlockwise.
func (m *Mesh) ends(t, side int) (from, to int32) {
	return m.Triangles[t][(side+1)%3], m.Triangles[t][(side+2)%3]
}

// circleOf returns the circle that a triangle's side follows, if any.
func (m *Mesh) circleOf(t, side int) (circle, bool) {
	if m.circles == nil || m.circles[m.Sides[t][side]] == nil {
		return circle{}, false
	}
	return *m.circles[m.Sides[t][side]], true
}

// sharpest returns the corner of a triangle at which its chords make the least angle.
func (m *Mesh) sharpest(t int) (corner int, least float64) {
	least = math.Pi
	for k, v := range m.Triangles[t] {
		from, to := m.ends(t, k)
		a, b := m.Vertices[from].Sub(m.Vertices[v]), m.Vertices[to].Sub(m.Vertices[v])
		if angle := math.Atan2(a.Cross(b), a.Dot(b)); angle < least {
			corner, least = k, angle
		}
	}
	return corner, least
}

// Weights returns the trapezoidal rule on the vertices.
func (m *Mesh) Weights() []float64 {
	weights := make([]float64, len(m.Vertices))
	var shape Shape
	for t, triangle := range m.Triangles {
		shape.Load(m, t)
		third := shape.Area() / 3
		for _, v := range triangle {
			weights[v] += third
		}
	}
	return weights
}

// Rectangle returns the regular mesh of a box with that many cells along its
// longer side. Each cell is split by its rising diagonal.
func Rectangle(box geometry.Box, cells int) *Mesh {
	columns, rows := Grid(box, cells)
	ticks := func(low, high float64, n int) (all []float64) {
		for i := range n {
			all = append(all, low+(high-low)*float64(i)/float64(n))
		}
		return append(all, high)
	}
	return Tensor(ticks(box.Min.X1, box.Max.X1, columns), ticks(box.Min.X2, box.Max.X2, rows))
}

// Tensor is Rectangle with the lines at any ascending coordinates.
func Tensor(x1, x2 []float64) *Mesh {
	columns, rows := len(x1)-1, len(x2)-1
	vertices := make([]point, 0, (columns+1)*(rows+1))
	triangles := make([][3]int32, 0, 2*columns*rows)
	for i := range columns + 1 {
		for j := range rows + 1 {
			if v, right := int32(len(vertices)), int32(rows+1); i < columns && j < rows {
				triangles = append(triangles, [3]int32{v + 1, v, v + right + 1}, [3]int32{v + right, v + right + 1, v})
			}
			vertices = append(vertices, point{X1: x1[i], X2: x2[j]})
		}
	}
	return connect(vertices, triangles, nil)
}

// Grid returns the number of cells along x₁ and x₂ in Rectangle's mesh.
func Grid(box geometry.Box, cells int) (columns, rows int) {
	size := box.Size()
	along := func(side float64) int {
		const tie = 1e-6 // rounding in the box must not decide a half
		return max(min(cells, 2), int(math.Round(float64(cells)*side/max(size.X1, size.X2)+tie)))
	}
	return along(size.X1), along(size.X2)
}
