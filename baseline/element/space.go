package element

import (
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/sparse"
)

// Space is the continuous piecewise polynomials of one order on a mesh. Its free
// nodes come first, in the order in which the triangles meet them.
type Space struct {
	Lagrange
	Mesh  *mesh.Mesh
	Free  int // nodes with unknown values
	Total int // and those on the fixed sides
	Fixed []Side

	nodes     []int32 // Size() for each triangle
	reference *reference
}

// NewSpace numbers the nodes.
func NewSpace(m *mesh.Mesh, order int, fixed []Side) *Space {
	s := &Space{Lagrange: newLagrange(order), Mesh: m, Fixed: fixed, reference: references[order]()}
	perEdge, inner := order-1, s.Size()-3*order
	s.Total = len(m.Vertices) + perEdge*len(m.Boundary) + inner*len(m.Triangles)

	// The first node of each vertex and edge, plus 1. The fixed ones count down from the end.
	vertices, edges := make([]int32, len(m.Vertices)), make([]int32, len(m.Boundary))
	last := s.Total
	fix := func(first *int32, count int) {
		if *first == 0 {
			last -= count
			*first = int32(last + 1)
		}
	}
	for _, side := range fixed {
		fix(&edges[m.Sides[side.Triangle][side.Index]], perEdge)
		for _, end := range side.Ends() {
			fix(&vertices[m.Triangles[side.Triangle][end]], 1)
		}
	}
	claim := func(first *int32, count int) int32 {
		if *first == 0 {
			*first = int32(s.Free + 1)
			s.Free += count
		}
		return *first - 1
	}
	s.nodes = make([]int32, 0, s.Size()*len(m.Triangles))
	for t, corners := range m.Triangles {
		for _, v := range corners {
			s.nodes = append(s.nodes, claim(&vertices[v], 1))
		}
		for side, edge := range m.Sides[t] {
			first := claim(&edges[edge], perEdge)
			for k := range perEdge {
				if corners[(side+1)%3] > corners[(side+2)%3] {
					k = perEdge - 1 - k
				}
				s.nodes = append(s.nodes, first+int32(k))
			}
		}
		for range inner {
			s.nodes = append(s.nodes, int32(s.Free))
			s.Free++
		}
	}
	return s
}

// Nodes returns the nodes of triangle t.
func (s *Space) Nodes(t int) []int32 { return s.nodes[t*s.Size():][:s.Size()] }

// Connectivity tells which nodes share a triangle.
func (s *Space) Connectivity() sparse.Connectivity {
	return sparse.Connectivity{Nodes: s.nodes, Size: s.Size(), Free: s.Free}
}

// EachNode calls visit once for each node from first onwards, with a triangle
// that holds it and its reference coordinates there.
func (s *Space) EachNode(first int, visit func(node int32, t int, r point)) {
	seen := make([]bool, s.Total-first)
	for t := range s.Mesh.Triangles {
		for i, node := range s.Nodes(t) {
			if k := int(node) - first; k >= 0 && !seen[k] {
				seen[k] = true
				visit(node, t, s.Node(i))
			}
		}
	}
}

// Value evaluates the function with nodal values x at reference point r of triangle t.
func (s *Space) Value(x []sparse.Pair, t int, r point) (v sparse.Pair) {
	var f [3]binomials
	s.factors(&f, r)
	for i, node := range s.Nodes(t) {
		n := &s.Lagrange.nodes[i]
		v = v.Plus(f[0][n[0]&15]*f[1][n[1]&15]*f[2][n[2]&15], x[node])
	}
	return v
}

// Embedding returns the matrix that takes the piecewise linear functions that
// vanish on the fixed sides into the space.
func (s *Space) Embedding() *sparse.Prolongation {
	column, columns := make([]int32, s.Free), int32(0) // of each vertex's node, plus 1
	p := &sparse.Prolongation{Start: make([]int32, 1, s.Free+1), Column: make([]int32, 0, 2*s.Free), Weight: make([]float64, 0, 2*s.Free)}
	for t := range s.Mesh.Triangles {
		nodes := s.Nodes(t)
		for _, node := range nodes[:3] {
			if int(node) < s.Free && column[node] == 0 {
				columns++
				column[node] = columns
			}
		}
		// The nodes that this triangle meets first are the next rows, but sides may list theirs backwards.
		for i := 0; i < len(nodes); i++ {
			if row := len(p.Start) - 1; int(nodes[i]) != row || row == s.Free {
				continue
			}
			for c, share := range s.Lagrange.nodes[i] {
				if share > 0 && int(nodes[c]) < s.Free {
					p.Column = append(p.Column, column[nodes[c]]-1)
					p.Weight = append(p.Weight, float64(share)/float64(s.Order))
				}
			}
			p.Start = append(p.Start, int32(len(p.Column)))
			i = max(-1, i-s.Order)
		}
	}
	p.Columns = int(columns)
	return p
}
