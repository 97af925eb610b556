package element

import (
	"slices"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
	"pinnoc/baseline/sparse"
	"pinnoc/internal/compute/kernel"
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
	basis     tables // on the triangle itself
	sloped    bool   // whether that has the gradients yet
	side      quadrature.Rule
	room      *scratch
	projected []sparse.Pair
	scaled    []float64 // the weights, times a coefficient

	restricted  int       // the order whose basis
	restriction []float64 // this holds at the nodes
}

// NewCell returns a cell that is not yet on any triangle.
func (s *Space) NewCell() *Cell {
	c := &Cell{Builder: s.newBuilder(), reference: s.reference, space: s}
	select {
	case c.room = <-spareRooms:
	default:
		c.room = &scratch{}
	}
	return c
}

var spareRooms = make(chan *scratch, 4)

// Release gives the cell's tables to a later one, unless they have grown large. The cell must not be used again.
func (c *Cell) Release() {
	const mostEntries = 1 << 17
	if cap(c.room.tabulated[Value].Entries) <= mostEntries {
		select {
		case spareRooms <- c.room:
		default:
		}
	}
	c.room = nil
}

// newBuilder makes rules of degree 2·Order + 1.
func (l *Lagrange) newBuilder() *quadrature.Builder { return quadrature.NewBuilder(l.Order + 1) }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Move makes the cell triangle t.
func (c *Cell) Move(t int) {
	c.Triangle, c.Nodes, c.rule = t, c.space.Nodes(t), nil
	c.Shape.Load(c.space.Mesh, t)
	c.determinant = c.chain.setChainRule(c.Shape.Jacobian(point{}))
}

// Use places a rule on the triangle.
func (c *Cell) Use(rule *quadrature.Rule) {
	c.rule, c.basis[Value], c.sloped = rule, c.gauss[Value], false
	if rule != c.Gauss() {
		c.room.tabulateValues(&c.room.tabulated[Value], &c.space.Lagrange, rule.Points)
		c.basis[Value] = c.room.tabulated[Value]
	}
	c.Reference, c.Points, c.Weights = rule.Points, resized(c.Points, len(rule.Points)), resized(c.Weights, len(rule.Points))
	c.Shape.Place(c.Points, c.Weights, rule.Points, rule.Weights)
}

// Table returns Dₖφ at the points.
func (c *Cell) Table(k Derivative) *Table {
	if k != Value && !c.sloped {
		c.mapGradients()
	}
	return &c.basis[k]
}

// mapGradients takes them from the reference triangle, by the chain rule at each point.
func (c *Cell) mapGradients() {
	from, chain, factors := &c.gauss, c.chain, &c.room.weighted
	if c.rule != c.Gauss() {
		from = &c.room.tabulated
		c.room.tabulateGradients(&from[1], &from[2], &c.space.Lagrange)
	}
	factors.reset(5, len(c.Reference))
	a, b, d, e, term := factors.row(0), factors.row(1), factors.row(2), factors.row(3), factors.row(4)
	for q, r := range c.Reference {
		if c.Shape.Curved() {
			chain.setChainRule(c.Shape.Frame(r))
		}
		a[q], b[q], d[q], e[q] = chain[1][1], chain[1][2], chain[2][1], chain[2][2]
	}
	kernels := kernel.For[float64]()
	for k, by := range [2][2][]float64{{a, b}, {d, e}} {
		mapped := &c.room.mapped[k]
		mapped.resize(len(c.Nodes), len(c.Reference))
		for i := range c.Nodes {
			kernels.Mul(mapped.row(i), by[0], from[1].row(i))
			kernels.Mul(term, by[1], from[2].row(i))
			kernels.Add(mapped.row(i), mapped.row(i), term)
		}
		c.basis[k+1] = *mapped
	}
	c.sloped = true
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
	dst = resized(dst, len(c.Points))
	c.room.combine(dst, c.Table(k), local)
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
	c.room.test(moments[:n], f, c.Table(Value), c.rule.Weights)
	inverse := c.inverseMass()
	for i := range n {
		for j, moment := range moments[:n] {
			coefficients[i] = coefficients[i].Plus(inverse.At(i, j), moment)
		}
	}
	c.projected = c.Combine(c.projected, Value, coefficients[:n])
	for q := range f {
		f[q] = f[q].Plus(-1, c.projected[q])
	}
}

// Test adds ∫ f Dₖφᵢ to dst[i], for f given at the points.
func (c *Cell) Test(dst []sparse.Pair, k Derivative, f []sparse.Pair) {
	c.room.test(dst, f, c.Table(k), c.Weights)
}
