package baseline

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/baseline/quadrature"
	"pinnoc/baseline/sparse"
)

// system is the discrete optimality system on one field, which it updates.
type system struct {
	*solver
	*field
	assembler   *sparse.Assembler   // once multigrid has needed it
	elimination *sparse.Elimination // likewise, for factors
	loads       []pair              // the load, for each node of each triangle
	logLoads    [][]pair            // the same of the logarithms, by triangle
	rules       []*quadrature.Rule  // for the varying coefficients on each triangle; nil for Gauss's
	cautious    bool                // whether the Jacobian leaves out the reaction's negative curvature
	assembling  []*cell             // those of the last linearisation
	last        *jacobian
	reduced     *reduced
}

// newSystem gives f its boundary values, and integrates the data.
func (s *solver) newSystem(f *field) (*system, error) {
	s.setBoundary(f)
	if f.all == nil || f.all.share > s.quadratureShare {
		s.divide(f)
	}
	sys := &system{solver: s, field: f}
	sys.loads = sparse.Large[pair](f.Size() * len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		loads := sys.loads[c.Triangle*f.Size():][:f.Size()]
		c.Use(s.dataRule(c, nil))
		s.cells.load.addTo(loads, c, nil)
		if s.options.InterpolateTarget {
			s.interpolateTarget(loads, c)
		}
		s.eachSide(c, func(_ side, e *equations) { e.load.addTo(loads, c, nil) })
	})
	sys.cutAlongActiveSet()
	return sys, s.ctx.Err()
}

// interpolateTarget replaces the adjoint equation's loads by those of its nodal interpolant.
func (s *solver) interpolateTarget(loads []pair, c *cell) {
	n := len(loads)
	nodes, mass := quadrature.Rule{Weights: make([]float64, n)}, make([]float64, n*n)
	for i := range n {
		nodes.Points = append(nodes.Points, c.field.Node(i))
	}
	c.AddConstant(mass, &element.Tensor{{1}})
	c.Use(&nodes)
	values := c.evaluate(s.cells.load.pointwise, nil)[state]
	for i := range loads {
		loads[i].Y = floats.Dot(mass[i*n:][:n], values)
	}
}

func (sys *system) model(e *equations) *model {
	if sys.cautious {
		return &e.convex
	}
	return &e.exact
}

// cutAlongActiveSet fixes the rules for the varying coefficients. They follow the edge of
// the present active set, so they are accurate for fields close to the present one.
func (sys *system) cutAlongActiveSet() {
	if !sys.cells.varies() {
		return
	}
	sys.rules = make([]*quadrature.Rule, len(sys.Mesh.Triangles))
	sys.eachTriangle(sys.field, func(c *cell) {
		if rule := c.termRule(); rule != c.Gauss() {
			sys.rules[c.Triangle] = &quadrature.Rule{Points: slices.Clone(rule.Points), Weights: slices.Clone(rule.Weights)}
		}
	})
}

// eachIntegral visits the equations on c's triangle and on its sides that have varying coefficients, each with its rule in use.
func (sys *system) eachIntegral(c *cell, visit func(*equations)) {
	if sys.cells.varies() {
		c.Use(cmp.Or(sys.rules[c.Triangle], c.Gauss()))
		visit(sys.cells)
	}
	sys.eachSide(c, func(_ side, e *equations) { visit(e) })
}

// linearisation returns a function that gives a triangle's share of the Jacobian, and of minus the residual. It is valid until the next.
func (sys *system) linearisation() func(worker, t int) *sparse.Local {
	if sys.logs != nil && sys.logLoads == nil {
		sys.loadLogarithms()
	}
	release(sys.assembling)
	cells := sys.newCells(sys.field)
	sys.assembling = cells
	locals := make([]*sparse.Local, len(cells))
	for i := range locals {
		locals[i] = sparse.NewLocal(sys.Size())
	}
	return func(worker, t int) *sparse.Local {
		cells[worker].Move(t)
		sys.assemble(locals[worker], cells[worker])
		return locals[worker]
	}
}
