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

// Size is the number of nodes of one triangle.
func (l *Lagrange) Size() int { return len(l.nodes) }

// Node returns the reference coordinates of node i.
func (l *Lagrange) Node(i int) point {
	return point{X1: float64(l.nodes[i][1]) / float64(l.Order), X2: float64(l.nodes[i][2]) / float64(l.Order)}
}

var reciprocals = [MaxOrder]float64{1, 1. / 2, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7, 1. / 8}

// factors sets f[c][k] to the binomial coefficient (Order·λ_c choose k). A basis
// function is the product of three of them.
func (l *Lagrange) factors(f *[3][MaxOrder + 1]float64, r point) {
	for c, lambda := range mesh.Barycentric(r) {
		x, product := float64(l.Order)*lambda, 1.0
		f[c][0] = 1
		for k, reciprocal := range reciprocals[:l.Order] {
			product *= (x - float64(k)) * reciprocal
			f[c][k+1] = product
		}
	}
}

// Values writes the basis functions at r.
func (l *Lagrange) Values(dst []float64, r point) {
	var f [3][MaxOrder + 1]float64
	l.factors(&f, r)
	for i := range l.nodes {
		n := &l.nodes[i]
		dst[i] = f[0][n[0]] * f[1][n[1]] * f[2][n[2]]
	}
}

// gradients writes the basis functions' derivatives along the reference coordinates at r.
func (l *Lagrange) gradients(dst []point, r point) {
	var f, slope [3][MaxOrder + 1]float64
	l.factors(&f, r)
	order := float64(l.Order)
	for c, lambda := range mesh.Barycentric(r) {
		for k := range l.Order {
			slope[c][k+1] = (slope[c][k]*(order*lambda-float64(k)) + f[c][k]*order) * reciprocals[k]
		}
	}
	for i, n := range l.nodes {
		a, b, c := f[0][n[0]], f[1][n[1]], f[2][n[2]]
		first := slope[0][n[0]] * b * c
		dst[i] = point{X1: a*slope[1][n[1]]*c - first, X2: a*b*slope[2][n[2]] - first}
	}
}
