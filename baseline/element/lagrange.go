// Package element holds the Lagrange elements: their basis, the numbering of
// their nodes on a mesh, and the integrals over one triangle.
package element

import (
	"pinnoc/baseline/mesh"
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
	return Lagrange{order, nodes}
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

// gradients writes the basis functions' derivatives along the two reference coordinates at r.
func (l *Lagrange) gradients(along, across []float64, r point) {
	var f, slope [3]binomials
	l.factors(&f, r)
	order := float64(l.Order)
	for c, lambda := range mesh.Barycentric(r) {
		for k := range l.Order {
			slope[c][k+1] = (slope[c][k]*(order*lambda-float64(k)) + f[c][k]*order) * reciprocals[k]
		}
	}
	along, across = along[:len(l.nodes)], across[:len(l.nodes)]
	for i := range l.nodes {
		n := &l.nodes[i]
		a, b, c := f[0][n[0]&15], f[1][n[1]&15], f[2][n[2]&15]
		first := slope[0][n[0]&15] * b * c
		along[i], across[i] = a*slope[1][n[1]&15]*c-first, a*b*slope[2][n[2]&15]-first
	}
}
