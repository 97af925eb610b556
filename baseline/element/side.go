package element

import (
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
)

// A Side is that side of a triangle which lies opposite its vertex Index. It runs anticlockwise.
type Side struct{ Triangle, Index int }

// BoundarySides lists those on the walls, by triangle.
func BoundarySides(m *mesh.Mesh) (all []Side) {
	for t, edges := range m.Sides {
		for k, edge := range edges {
			if m.Boundary[edge] {
				all = append(all, Side{t, k})
			}
		}
	}
	return all
}

// Ends returns the triangle's nodes at which the side starts and ends.
func (s Side) Ends() [2]int { return [2]int{(s.Index + 1) % 3, (s.Index + 2) % 3} }

// At returns the reference coordinates at a fraction of the side's length.
func (s Side) At(fraction float64) point {
	switch s.Index {
	case 0:
		return point{X1: 1 - fraction, X2: fraction}
	case 1:
		return point{X2: 1 - fraction}
	}
	return point{X1: fraction}
}

// Tangent is the derivative of the side's place by the fraction. Its norm is the side's length.
func (s Side) Tangent(shape *mesh.Shape, fraction float64) point {
	u, v := shape.Jacobian(s.At(fraction))
	along := s.At(1).Sub(s.At(0))
	return u.Scale(along.X1).Add(v.Scale(along.X2))
}

// UseSide places a rule on [0, 1] along a side of the cell's triangle.
func (c *Cell) UseSide(s Side, nodes, weights []float64) {
	rule := &c.side
	*rule = quadrature.Rule{Points: resized(rule.Points, len(nodes)), Weights: weights, OnSide: true}
	for q, node := range nodes {
		rule.Points[q] = s.At(node)
	}
	c.Use(rule)
	length := s.Tangent(&c.Shape, 0.5).Norm()
	for q, w := range weights {
		c.Weights[q] = w * length
	}
}

// OnSide reports whether the rule in use lies along a side.
func (c *Cell) OnSide() bool { return c.rule.OnSide }

// On lists the triangle's nodes that lie on a side.
func (l *Lagrange) On(s Side) (nodes []int) {
	for i, node := range l.nodes {
		if node[s.Index] == 0 {
			nodes = append(nodes, i)
		}
	}
	return nodes
}
