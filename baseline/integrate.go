package baseline

import (
	"maps"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/geometry"
)

const (
	// leastPoints lets a rule on a coarse mesh integrate functions that are not the mesh's own.
	leastPoints = 1 << 13
	// On more triangles than this, a second space would take much memory and change little.
	mostEnriched = 1 << 17
	// batchPoints bounds the memory that a fine rule takes.
	batchPoints = 1 << 16
)

// Batch is a part of a quadrature rule, with the solution at its points.
type Batch struct {
	Points                  []geometry.Point
	Weights                 []float64
	State, Control, Adjoint []float64
}

// Adjoint evaluates the adjoint of another solution to the same problem.
type Adjoint func([]geometry.Point) ([]float64, error)

// Mesh returns the elements' own triangles.
func (s *Solution) Mesh() *mesh.Mesh { return s.field.Mesh }

// Integrate hands visit, in batches that it may keep, a rule that avoids the vertices, and resolves the data's jumps, the sensors' logarithms and the
// edge of the active set. If other is not nil it is also cut along the edge of that solution's active set: two
// controls that switch between their bounds differ only on the strip between the two edges, however thin that is.
func (s *Solution) Integrate(other Adjoint, visit func(Batch) error) error {
	f := s.solver.enriched(s.field)
	c := s.solver.newCell(f)
	s.solver.heedPoles(c)
	c.Quarterings = 1
	levels := c.levels
	if s.uncut {
		levels = nil
	}
	if other != nil && levels != nil {
		g, err := s.solver.interpolate(f, other)
		if err != nil {
			return err
		}
		levels = slices.Concat(levels, s.solver.switchingLevels(c, g))
	}
	var b Batch
	for t := range f.Mesh.Triangles {
		c.Move(t)
		c.sample(s.solver.dataRule(c, levels))
		s.solver.collect(&b, c, s.solver.cells)
		if len(b.Points) >= batchPoints || t == len(f.Mesh.Triangles)-1 {
			if err := visit(b); err != nil {
				return err
			}
			b = Batch{}
		}
	}
	return nil
}

// Uncut returns the solution with rules in the cells that pass over the edge of the active set. They are far smaller, and suit other times as well.
func (s *Solution) Uncut() *Solution {
	out := *s
	out.uncut = true
	return &out
}

// IntegrateWalls hands visit a rule on each stretch of the walls, which resolves the data and the edge of the active set. The control is the wall's.
func (s *Solution) IntegrateWalls(visit func(stretch int, b Batch) error) error {
	solver, f := s.solver, s.field
	c, batches := solver.newCell(f), make([]Batch, len(solver.Stretches))
	for _, t := range slices.Sorted(maps.Keys(f.flux)) {
		c.Move(t)
		solver.eachSide(c, func(w side, e *equations) {
			c.values = c.own(c.values, element.Value, false)
			solver.collect(&batches[w.stretch], c, e)
		})
	}
	for _, w := range f.fixed {
		nodes, weights, values := element.BoundaryRule(solver.BoundaryRule).On(f.Mesh, w.Side, 0, 1)
		c.Move(w.Triangle)
		c.UseSide(w.Side, nodes, weights)
		b, zeros := &batches[w.stretch], make([]float64, len(nodes))
		b.Points, b.Weights = append(b.Points, c.Points...), append(b.Weights, c.Weights...)
		b.State, b.Control, b.Adjoint = append(b.State, values...), append(b.Control, zeros...), append(b.Adjoint, zeros...)
	}
	for stretch, b := range batches {
		if err := visit(stretch, b); err != nil {
			return err
		}
	}
	return nil
}

// collect adds the rule in use to a batch, with c's values.
func (s *solver) collect(b *Batch, c *cell, e *equations) {
	b.Points, b.Weights = append(b.Points, c.Points...), append(b.Weights, c.Weights...)
	for q, p := range c.Points {
		y, u, adjoint := s.unscale(c.field, e, p, c.values[q])
		b.State, b.Control, b.Adjoint = append(b.State, y), append(b.Control, u), append(b.Adjoint, adjoint)
	}
}

// Quadrature returns the whole rule of Integrate.
func (s *Solution) Quadrature() (points []geometry.Point, weights []float64) {
	_ = s.Integrate(nil, func(b Batch) error { // only visit and another adjoint can fail
		points, weights = append(points, b.Points...), append(weights, b.Weights...)
		return nil
	})
	return points, weights
}

// enriched returns the same field in a space whose Gauss rules have enough points, and integrate
// the square of a quadratic, which is what the error of linear elements is.
func (s *solver) enriched(f *field) *field {
	if f.logs != nil {
		return f
	}
	m, order := f.Mesh, f.Order
	if len(m.Triangles) <= mostEnriched {
		order = max(order, 2)
	}
	for len(m.Triangles)*(order+1)*(order+1) < leastPoints {
		if order < MaxOrder {
			order++
		} else {
			m = m.Refine(slices.Repeat([]int{1}, len(m.Triangles)))
		}
	}
	if m == f.Mesh && order == f.Order {
		return f
	}
	return s.newField(m, order, f)
}

// interpolate returns a field on f's space whose q is that of the given adjoint.
func (s *solver) interpolate(f *field, adjoint Adjoint) (*field, error) {
	nodes := make([]point, f.Total)
	f.EachNode(0, func(node int32, t int, r point) { nodes[node] = f.Mesh.At(t, r) })
	values, err := adjoint(nodes)
	g := &field{Space: f.Space, x: make([]pair, f.Total)}
	for i, p := range values {
		g.x[i].Q = p / (s.weight * s.root)
	}
	return g, err
}
