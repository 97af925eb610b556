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
	space       *Space
	chain       Tensor // the chain rule, if the triangle is straight
	determinant float64

	rule      *quadrature.Rule
	basis     tables // on the triangle itself; the gradients' are empty until they are needed
	tabulated tables // on the reference triangle, for a rule that is not Gauss's
	gram      gram
	scaled    []float64 // the weights, times a coefficient

	restricted  int       // the order whose basis
	restriction []float64 // this holds at the nodes
}

// NewCell returns a cell that is not yet on any triangle.
func (s *Space) NewCell() *Cell {
	return &Cell{Builder: s.newBuilder(), reference: s.reference, space: s}
}

// newBuilder makes rules of degree 2·Order + 1.
func (l *Lagrange) newBuilder() *quadrature.Builder { return quadrature.NewBuilder(l.Order + 1) }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (l *Lagrange) tabulateValues(t *tables, points []point) {
	t[Value] = resized(t[Value], len(points)*l.Size())
	for q, r := range points {
		l.Values(t[Value][q*l.Size():], r)
	}
}

func (l *Lagrange) tabulateGradients(t *tables, points []point) {
	t[1], t[2] = resized(t[1], len(points)*l.Size()), resized(t[2], len(points)*l.Size())
	for q, r := range points {
		l.gradients(t[1][q*l.Size():], t[2][q*l.Size():], r)
	}
}

// Move makes the cell triangle t.
func (c *Cell) Move(t int) {
	c.Triangle, c.Nodes, c.rule = t, c.space.Nodes(t), nil
	c.Shape.Load(c.space.Mesh, t)
	c.determinant = c.chain.setChainRule(c.Shape.Jacobian(point{}))
}

// Use places a rule on the triangle.
func (c *Cell) Use(rule *quadrature.Rule) {
	c.rule, c.basis = rule, tables{c.gauss[Value], c.basis[1][:0], c.basis[2][:0]}
	if rule != c.Gauss() {
		c.space.tabulateValues(&c.tabulated, rule.Points)
		c.basis[Value] = c.tabulated[Value]
	}
	c.Reference, c.Points, c.Weights = rule.Points, resized(c.Points, len(rule.Points)), resized(c.Weights, len(rule.Points))
	c.Shape.Place(c.Points, c.Weights, rule.Points, rule.Weights)
}

// Table returns Dₖφ at the points, as [point][node].
func (c *Cell) Table(k Derivative) []float64 {
	if len(c.basis[k]) > 0 {
		return c.basis[k]
	}
	from, n, chain := &c.gauss, len(c.Nodes), c.chain
	if c.rule != c.Gauss() {
		from = &c.tabulated
		c.space.tabulateGradients(from, c.Reference)
	}
	c.basis[1], c.basis[2] = resized(c.basis[1], n*len(c.Reference)), resized(c.basis[2], n*len(c.Reference))
	for q, r := range c.Reference {
		if c.Shape.Curved() {
			chain.setChainRule(c.Shape.Frame(r))
		}
		along, across, d1, d2 := from[1][q*n:][:n], from[2][q*n:][:n], c.basis[1][q*n:][:n], c.basis[2][q*n:][:n]
		for i := range along {
			d1[i], d2[i] = chain[1][1]*along[i]+chain[1][2]*across[i], chain[2][1]*along[i]+chain[2][2]*across[i]
		}
	}
	return c.basis[k]
}

// Evaluate returns Dₖ, at the points, of the function with nodal values x. It reuses dst.
func (c *Cell) Evaluate(dst []sparse.Pair, k Derivative, x []sparse.Pair) []sparse.Pair {
	var buffer [MaxNodes]sparse.Pair
	local := buffer[:len(c.Nodes)]
	for i, node := range c.Nodes {
		local[i] = x[node]
	}
	return c.Combine(dst, k, local)
}

// Combine is Evaluate for the values at the triangle's own nodes.
func (c *Cell) Combine(dst []sparse.Pair, k Derivative, local []sparse.Pair) []sparse.Pair {
	dst, table, n := resized(dst, len(c.Points)), c.Table(k), len(local)
	for q := 0; q < len(dst); q += 2 { // two points at a time, as each sum waits for its last term
		next := min(q+1, len(dst)-1)
		first, second := table[q*n:][:n], table[next*n:][:n]
		var a, b sparse.Pair
		for i, v := range local {
			a, b = a.Plus(first[i], v), b.Plus(second[i], v)
		}
		dst[q], dst[next] = a, b
	}
	return dst
}

// Restrict returns the values at the triangle's own nodes of a function in another space on the same mesh.
// They give the same function if that space has no higher order.
func (c *Cell) Restrict(dst []sparse.Pair, from *Space, x []sparse.Pair) []sparse.Pair {
	n := from.Size()
	if c.restricted != from.Order {
		c.restricted, c.restriction = from.Order, resized(c.restriction, n*len(c.Nodes))
		for i := range c.Nodes {
			from.Values(c.restriction[i*n:], c.space.Node(i))
		}
	}
	dst = resized(dst, len(c.Nodes))
	clear(dst)
	for j, node := range from.Nodes(c.Triangle) {
		for i := range dst {
			dst[i] = dst[i].Plus(c.restriction[i*n+j], x[node])
		}
	}
	return dst
}

// RemoveProjection takes from f, given at the points of the rule in use, its L² projection onto the basis.
func (c *Cell) RemoveProjection(f []sparse.Pair) {
	n := len(c.Nodes)
	var moments, coefficients [MaxNodes]sparse.Pair
	test(moments[:n], f, c.basis[Value], c.rule.Weights)
	inverse := c.inverseMass()
	for i := range n {
		for j, moment := range moments[:n] {
			coefficients[i] = coefficients[i].Plus(inverse.At(i, j), moment)
		}
	}
	for q := range f {
		for i, phi := range c.basis[Value][q*n:][:n] {
			f[q] = f[q].Plus(-phi, coefficients[i])
		}
	}
}

// Test adds ∫ f Dₖφᵢ to dst[i], for f given at the points.
func (c *Cell) Test(dst []sparse.Pair, k Derivative, f []sparse.Pair) {
	test(dst, f, c.Table(k), c.Weights)
}

func test(dst, f []sparse.Pair, table, weights []float64) {
	for q, value := range f {
		if value == (sparse.Pair{}) {
			continue
		}
		value = value.Times(weights[q])
		for i, phi := range table[q*len(dst):][:len(dst)] {
			dst[i] = dst[i].Plus(phi, value)
		}
	}
}
