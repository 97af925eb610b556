// Package element holds the Lagrange elements: their basis, the numbering of
// their nodes on a mesh, and the integrals over one triangle.
package element

import (
	"pinnoc/internal/problem/geometry"
)

type point = geometry.Point

const (
	// MaxOrder is the highest order at which equally spaced nodes are well conditioned.
	MaxOrder = 8
	// MaxNodes is the most nodes of one triangle.
	MaxNodes = (MaxOrder + 1) * (MaxOrder + 2) / 2
)

// Lagrange is the nodal basis of one order on the reference triangle. Its nodes
// are the three vertices, those inside each side in turn, and the inner ones.
type Lagrange struct {
	Order int
	nodes [][3]int // barycentric coordinates, times Order
	// affine has, for each barycentric coordinate λ and each k, the coefficients of 1 and the two
	// reference coordinates in the factor (Order·λ − k)/(k + 1), and then in its slope by λ.
	affine []float64
}

func newLagrange(order int) Lagrange {
	nodes := [][3]int{{order, 0, 0}, {0, order, 0}, {0, 0, order}}
	for side := range 3 {
		for k := 1; k < order; k++ {
			var node [3]int
			node[(side+1)%3], node[(side+2)%3] = order-k, k
			nodes = append(nodes, node)
		}
	}
	for i := 1; i < order; i++ {
		for j := 1; i+j < order; j++ {
			nodes = append(nodes, [3]int{order - i - j, i, j})
		}
	}
	var affine []float64
	for _, lambda := range [3][3]float64{{1, -1, -1}, {0, 1, 0}, {0, 0, 1}} {
		for k, reciprocal := range reciprocals[:order] {
			slope := float64(order) * reciprocal
			affine = append(affine, slope*lambda[0]-float64(k)*reciprocal, slope*lambda[1], slope*lambda[2], slope, 0, 0)
		}
	}
	return Lagrange{order, nodes, affine}
}

// NewLagrange returns the nodal basis of an order, apart from any mesh.
func NewLagrange(order int) *Lagrange { return new(newLagrange(order)) }

// Lattice returns node i's reference coordinates, times the order.
func (l *Lagrange) Lattice(i int) (along, across int) { return l.nodes[i][1], l.nodes[i][2] }

// Size is the number of nodes of one triangle.
func (l *Lagrange) Size() int { return len(l.nodes) }

// Node returns the reference coordinates of node i.
func (l *Lagrange) Node(i int) point {
	return point{X1: float64(l.nodes[i][1]) / float64(l.Order), X2: float64(l.nodes[i][2]) / float64(l.Order)}
}

var reciprocals = [MaxOrder]float64{1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8}

// binomials holds (Order·λ choose k) for one barycentric coordinate λ. A basis function is the product of three.
// Indices are masked to its length, which spares their checks.
type binomials [16]float64

func (l *Lagrange) factors(f *[3]binomials, r point) {
	order := float64(l.Order)
	x, y, z := order*(1-r.X1-r.X2), order*r.X1, order*r.X2
	a, b, c := 1.0, 1.0, 1.0
	f[0][0], f[1][0], f[2][0] = a, b, c
	for k, reciprocal := range reciprocals[:l.Order] {
		a, b, c = a*(x*reciprocal), b*(y*reciprocal), c*(z*reciprocal)
		f[0][k+1], f[1][k+1], f[2][k+1] = a, b, c
		x, y, z = x-1, y-1, z-1
	}
}

// Values writes the basis functions at r.
func (l *Lagrange) Values(dst []float64, r point) {
	var f [3]binomials
	l.factors(&f, r)
	dst = dst[:len(l.nodes)]
	for i := range l.nodes {
		n := &l.nodes[i]
		dst[i] = f[0][n[0]&15] * f[1][n[1]&15] * f[2][n[2]&15]
	}
}
