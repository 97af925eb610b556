package mesh

import (
	"math"

	"pinnoc/internal/geometry"
)

// locator lists, for each cell of a grid, the triangles that may reach into it.
type locator struct {
	box           geometry.Box
	columns, rows int
	cells         [][]int32
}

func newLocator(m *Mesh) *locator {
	l := &locator{box: bounds(m.Vertices...)}
	size, n := l.box.Size(), float64(len(m.Triangles))
	l.columns = int(min(n, math.Ceil(math.Sqrt(n*size.X1/size.X2))))
	l.rows = int(math.Ceil(n / float64(l.columns)))
	l.cells = make([][]int32, l.columns*l.rows)
	for t, corners := range m.Triangles {
		shape := m.Shape(t)
		margin := 1e-3 * shape.Diameter()
		if shape.Curved() {
			margin = shape.Diameter() / 4
		}
		box := bounds(m.Vertices[corners[0]], m.Vertices[corners[1]], m.Vertices[corners[2]])
		left, bottom := l.cell(box.Min.Sub(point{X1: margin, X2: margin}))
		right, top := l.cell(box.Max.Add(point{X1: margin, X2: margin}))
		for i := left; i <= right; i++ {
			for j := bottom; j <= top; j++ {
				l.cells[i*l.rows+j] = append(l.cells[i*l.rows+j], int32(t))
			}
		}
	}
	return l
}

func (l *locator) cell(p point) (column, row int) {
	p, size := p.Sub(l.box.Min), l.box.Size()
	index := func(fraction float64, n int) int { return max(0, min(n-1, int(fraction*float64(n)))) }
	return index(p.X1/size.X1, l.columns), index(p.X2/size.X2, l.rows)
}

func bounds(points ...point) geometry.Box {
	box := geometry.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		box.Min = point{X1: min(box.Min.X1, p.X1), X2: min(box.Min.X2, p.X2)}
		box.Max = point{X1: max(box.Max.X1, p.X1), X2: max(box.Max.X2, p.X2)}
	}
	return box
}

// Locate returns the triangle that holds p, and p's reference coordinates in it.
// A point just outside the mesh gets the nearest triangle; one far outside gets none.
func (m *Mesh) Locate(p point) (triangle int, reference point, ok bool) {
	const reach, rounding = -0.5, -1e-13 // in barycentric coordinates
	depthOf := func(r point) float64 { return min(r.X1, r.X2, 1-r.X1-r.X2) }
	l := m.locator()
	column, row := l.cell(p)
	deepest := reach
	for _, t := range l.cells[column*l.rows+row] {
		shape := m.chords(int(t))
		r := shape.reference(p)
		if len(m.circles) > 0 && depthOf(r) > reach {
			shape = m.Shape(int(t))
			r = shape.reference(p)
		}
		if depth := depthOf(r); depth > deepest {
			triangle, reference, ok, deepest = int(t), r, true, depth
			if depth > rounding {
				break
			}
		}
	}
	return triangle, reference, ok
}
