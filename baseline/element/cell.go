package element

import (
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
	"pinnoc/baseline/sparse"
)

// Cell is one triangle of a space at a time, with a quadrature rule on it. It
// reuses its memory, so each goroutine needs its own.
type Cell struct {
	*quadrature.Builder
	Triangle int
	Shape    mesh.Shape
	Nodes    []int32

	// Set by Use:
	Reference, Points []point
	Weights           []float64

	*reference
	space *Space
	basis []float64 // values at the points, [point][node]

	other, table, weighted, sums []float64 // room to work in
}

// NewCell returns a cell that is not yet on any triangle.
func (s *Space) NewCell() *Cell {
	return &Cell{Builder: s.newBuilder(), reference: s.reference, space: s}
}

// newBuilder makes rules of degree 2·Order + 1.
func (l *Lagrange) newBuilder() *quadrature.Builder { return quadrature.NewBuilder(l.Order + 1) }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (l *Lagrange) tabulate(table []float64, rule *quadrature.Rule) []float64 {
	table = resized(table, len(rule.Points)*l.Size())
	for q, r := range rule.Points {
		l.Values(table[q*l.Size():], r)
	}
	return table
}

// Move makes the cell triangle t.
func (c *Cell) Move(t int) {
	c.Triangle, c.Shape, c.Nodes = t, c.space.Mesh.Shape(t), c.space.Nodes(t)
}

// Use places a rule on the triangle.
func (c *Cell) Use(rule *quadrature.Rule) {
	c.basis = c.gauss
	if rule != c.Gauss() {
		c.other = c.space.tabulate(c.other, rule)
		c.basis = c.other
	}
	c.Reference, c.Points, c.Weights = rule.Points, resized(c.Points, len(rule.Points)), resized(c.Weights, len(rule.Points))
	c.Shape.Place(c.Points, c.Weights, rule.Points, rule.Weights)
}

// Evaluate returns the values at the points of the function with nodal values x. It reuses dst.
func (c *Cell) Evaluate(dst, x []sparse.Pair) []sparse.Pair {
	var buffer [maxNodes]sparse.Pair
	local := buffer[:len(c.Nodes)]
	for i, node := range c.Nodes {
		local[i] = x[node]
	}
	dst = resized(dst, len(c.Points))
	for q := range dst {
		var sum sparse.Pair
		for i, phi := range c.basis[q*len(local):][:len(local)] {
			sum = sum.Plus(phi, local[i])
		}
		dst[q] = sum
	}
	return dst
}

// RemoveProjection takes from f, given at the points of the rule in use, its L² projection onto the basis.
func (c *Cell) RemoveProjection(f []sparse.Pair, rule *quadrature.Rule) {
	n := len(c.Nodes)
	var moments, coefficients [maxNodes]sparse.Pair
	c.test(moments[:n], f, rule.Weights)
	inverse := c.inverseMass()
	for i := range n {
		for j, moment := range moments[:n] {
			coefficients[i] = coefficients[i].Plus(inverse.At(i, j), moment)
		}
	}
	for q := range f {
		for i, phi := range c.basis[q*n:][:n] {
			f[q] = f[q].Plus(-phi, coefficients[i])
		}
	}
}

// Test adds ∫ f φᵢ to dst[i], for f given at the points.
func (c *Cell) Test(dst, f []sparse.Pair) { c.test(dst, f, c.Weights) }

func (c *Cell) test(dst, f []sparse.Pair, weights []float64) {
	for q, value := range f {
		if value == (sparse.Pair{}) {
			continue
		}
		value = value.Times(weights[q])
		for i, phi := range c.basis[q*len(dst):][:len(dst)] {
			dst[i] = dst[i].Plus(phi, value)
		}
	}
}
