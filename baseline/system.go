package baseline

import (
	"slices"

	"pinnoc/baseline/quadrature"
	"pinnoc/baseline/sparse"
)

// system is the discrete optimality system on one field, which it updates.
type system struct {
	*solver
	*field
	assembler *sparse.Assembler
	analysis  *sparse.Analysis
	loads     []pair             // ∫ y_d φ and ∫ f φ, for each node of each triangle
	rules     []*quadrature.Rule // for the nonlinear terms on each triangle; nil for Gauss's
	convex    bool               // whether the Jacobian leaves out the reaction's negative curvature
}

// newSystem gives f its boundary values, and integrates the data.
func (s *solver) newSystem(f *field) (*system, error) {
	s.setBoundary(f)
	if f.all == nil || f.all.share > s.quadratureShare {
		s.divide(f)
	}
	sys := &system{solver: s, field: f, assembler: sparse.NewAssembler(s.pool, f.Connectivity())}
	var interpolant []pair
	if s.options.InterpolateTarget {
		interpolant = make([]pair, f.Total)
		f.EachNode(0, func(node int32, t int, r point) {
			p := f.Mesh.At(t, r)
			interpolant[node].Y = s.Target(p.X1, p.X2) - s.offset
		})
	}
	sys.loads = sparse.Large[pair](f.Size() * len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		c.Use(s.dataRule(c, nil))
		c.terms = c.terms[:0]
		for _, p := range c.Points {
			c.terms = append(c.terms, pair{Y: s.Target(p.X1, p.X2) - s.offset, Q: s.Source(p.X1, p.X2)})
		}
		if interpolant != nil {
			c.values = c.Evaluate(c.values, interpolant)
			for q, v := range c.values {
				c.terms[q].Y = v.Y
			}
		}
		c.Test(sys.loads[c.Triangle*f.Size():][:f.Size()], c.terms)
	})
	return sys, s.ctx.Err()
}

// cutAlongActiveSet fixes the rules for the nonlinear terms. They follow the edge of
// the present active set, so they are accurate for fields close to the present one.
func (sys *system) cutAlongActiveSet() {
	sys.rules = make([]*quadrature.Rule, len(sys.Mesh.Triangles))
	sys.eachTriangle(sys.field, func(c *cell) {
		if rule := c.termRule(); rule != c.Gauss() {
			sys.rules[c.Triangle] = &quadrature.Rule{Points: slices.Clone(rule.Points), Weights: slices.Clone(rule.Weights)}
		}
	})
}

// sample places the rule for the nonlinear terms on c, and evaluates the field there.
func (sys *system) sample(c *cell) {
	if rule := sys.rules[c.Triangle]; rule != nil {
		c.Use(rule)
	} else {
		c.Use(c.Gauss())
	}
	c.values = c.Evaluate(c.values, sys.x)
}

// linearise assembles the Jacobian, and returns minus the residual.
func (sys *system) linearise() ([]pair, error) {
	cells, n := sys.newCells(sys.field), sys.Size()
	locals := make([]local, len(cells))
	for i := range locals {
		locals[i].Local = sparse.Local{A: make([]float64, n*n), K: make([]float64, n*n), C: make([]float64, n*n), Right: make([]pair, n)}
	}
	right := sparse.Large[pair](sys.Free)
	err := sys.assembler.Assemble(sys.ctx, right, func(worker, t int) *sparse.Local {
		c, l := cells[worker], &locals[worker]
		c.Move(t)
		sys.setLinearTerms(c, l)
		if !sys.linear() {
			sys.addNonlinearTerms(c, l)
		}
		return &l.Local
	})
	return right, err
}
