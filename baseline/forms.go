package baseline

import (
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/sparse"
	"pinnoc/internal/problem/formula"
)

// A linearForm is ∫ f₀v + f₁·∇v for both equations. Its columns are those of a jet, but for an f₁ that vanishes.
type linearForm struct{ *pointwise }

func (s *solver) newLinearForm(f residual) linearForm {
	columns := f.all()
	if !slices.ContainsFunc(columns[2:], nonzero) {
		columns = columns[:2]
	}
	return linearForm{s.newPointwise(columns...)}
}

// addTo adds the form's value for each basis function to dst, by the rule in use.
func (f linearForm) addTo(dst []pair, c *cell, step []pair) {
	columns := c.evaluate(f.pointwise, step)
	for k := range len(columns) / 2 {
		c.Test(dst, element.Derivative(k), c.pairs(columns[2*k], columns[2*k+1]))
	}
}

// A position is that of ∫ Dₖφᵢ Dₗφⱼ in the upper triangle of the 2 × 2 blocks, which symmetry completes.
type position struct {
	row, column int // unknowns
	k, l        element.Derivative
}

func (p position) block() int { return p.row + p.column }

// A bilinearForm is the sum of those integrals, each with a coefficient.
type bilinearForm struct {
	*pointwise
	positions []position
}

func (s *solver) newBilinearForm(coefficients []coefficient) (f bilinearForm) {
	var columns []*formula.Expr
	for _, c := range coefficients {
		f.positions, columns = append(f.positions, c.position), append(columns, c.Expr)
	}
	f.pointwise = s.newPointwise(columns...)
	return f
}

// addTo adds the form's matrix to l, by the rule in use.
func (f bilinearForm) addTo(l *sparse.Local, c *cell) {
	for i, values := range c.evaluate(f.pointwise, nil) {
		p := f.positions[i]
		c.AddProduct(l.Blocks[p.block()], p.k, p.l, values)
	}
}

// assemble sets l to a triangle's share of the Jacobian, and of minus the residual.
func (sys *system) assemble(l *sparse.Local, c *cell) {
	for block, matrix := range l.Blocks {
		clear(matrix)
		c.AddConstant(matrix, &sys.cells.constant[block])
	}
	sys.eachIntegral(c, func(e *equations) { e.variable.addTo(l, c) })
	sys.load(l.Right, c)
	l.AddProduct(c.Nodes, sys.x)
	if sys.logs.has(c.Triangle) {
		advance(l.Right, 1, sys.logLoads[c.Triangle])
	}
	sys.addSensors(l.Right, c)
	sys.addSensorSlopes(l, c)
	if !sys.linear() || sys.zoned() {
		sys.eachIntegral(c, func(e *equations) {
			if !e.linear {
				e.nonlinear.addTo(l.Right, c, nil)
				sys.model(e).jacobian.addTo(l, c)
			}
		})
	}
	for i, r := range l.Right {
		l.Right[i] = r.Times(-1)
	}
}

// missed assembles a remainder at the step d.
func (sys *system) missed(remainder func(*equations) linearForm, d []pair) []pair {
	return sys.gather(func(c *cell, part []pair) {
		sys.eachIntegral(c, func(e *equations) {
			if !e.linear {
				remainder(e).addTo(part, c, d)
			}
		})
	})
}

// residual is that of assemble, but from the field's slopes. The matrix times a constant rounds to a source, and
// a good conductor that is poorly cooled magnifies that. A slope rounds to a flux, which sums to nothing.
func (sys *system) residual() []pair {
	return sys.gather(func(c *cell, part []pair) {
		sys.load(part, c)
		sys.addSensors(part, c)
		add := func(e *equations) {
			sys.addProduct(part, c, e)
			e.nonlinear.addTo(part, c, nil)
		}
		if !sys.cells.varies() {
			c.Use(c.termRule())
			add(sys.cells)
		}
		sys.eachIntegral(c, add)
	})
}

// addProduct adds the linear terms of the residual, by the rule in use.
func (s *solver) addProduct(dst []pair, c *cell, e *equations) {
	if e.product.addTo(dst, c, nil); e == s.cells {
		s.mendConduction(dst, c)
	}
}

func (sys *system) load(dst []pair, c *cell) {
	for i, load := range sys.loads[c.Triangle*len(dst):][:len(dst)] {
		dst[i] = pair{Y: load.Y, Q: sys.root * load.Q}
	}
}

// gather sums the triangles' parts at the free nodes.
func (sys *system) gather(fill func(c *cell, part []pair)) []pair {
	n := sys.Size()
	parts := sparse.Large[pair](n * len(sys.Mesh.Triangles))
	sys.eachTriangle(sys.field, func(c *cell) { fill(c, parts[c.Triangle*n:][:n]) })
	sum := make([]pair, sys.Free)
	sys.Connectivity().Sum(sum, parts)
	return sum
}
