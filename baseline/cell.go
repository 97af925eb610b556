package baseline

import (
	"math"

	"pinnoc/baseline/element"
	"pinnoc/baseline/quadrature"
)

// How often quadrature may quarter a triangle to follow a curve. A kink costs two
// orders less than a jump, and the active set's can be ragged.
const jumpDepth, kinkDepth = 6, 2

// cell is one worker's view of a field, a triangle at a time.
type cell struct {
	*element.Cell
	// levels are those of the data, and then those of the active set, in reference coordinates.
	levels     []quadrature.Level
	dataLevels int
	rough      quadrature.Roughness

	values, steps, terms []pair // at the points
}

func (s *solver) newCells(f *field) []*cell {
	cells := make([]*cell, s.pool.Workers())
	for i := range cells {
		cells[i] = s.newCell(f)
	}
	return cells
}

func (s *solver) newCell(f *field) *cell {
	c := &cell{Cell: f.NewCell(), dataLevels: len(s.Interfaces)}
	for _, in := range s.Interfaces {
		level := quadrature.Level{Depth: kinkDepth, At: func(r point) float64 {
			p := c.Shape.At(r)
			return in.Level(p.X1, p.X2)
		}}
		if in.Jump {
			level.Depth = jumpDepth
		}
		c.levels = append(c.levels, level)
	}
	for _, bound := range []func(x1, x2 float64) float64{s.Lower, s.Upper} {
		if bound != nil {
			c.levels = append(c.levels, quadrature.Level{Depth: kinkDepth, At: func(r point) float64 {
				p := c.Shape.At(r)
				return f.Value(f.x, c.Triangle, r).Q - s.root*bound(p.X1, p.X2)
			}})
		}
	}
	c.rough.Probe = func(r point) float64 { return s.probe(c.Shape.At(r), s.roughness.sourceWeight) }
	c.rough.Tolerance = s.roughness.size * s.tolerance / 4
	return c
}

// roughRule also resolves target and source where they vary within the triangle.
func (s *solver) roughRule(c *cell, levels []quadrature.Level) *quadrature.Rule {
	c.rough.MinArea = s.roughness.pointArea * float64(len(c.Gauss().Points)) / (2 * c.Shape.Area())
	return c.Rule(levels, &c.rough)
}

// roughness is how quadrature finds where the data varies within a triangle.
type roughness struct {
	sourceWeight float64 // brings f to the unit of y_d
	size         float64 // root mean square of the probe
	pointArea    float64 // the least area for each quadrature point
}

// probe mixes target and source into one function that is as rough as either.
func (s *solver) probe(p point, sourceWeight float64) float64 {
	return s.Target(p.X1, p.X2) - s.offset + sourceWeight*s.Source(p.X1, p.X2)
}

func (s *solver) measureRoughness() roughness {
	const maxPoints, samples = 1 << 20, 2000
	const unlikely = 0.618 // so that target and source do not cancel
	r := roughness{sourceWeight: unlikely * min(s.root, 1/s.Domain.EigenvalueBound()), pointArea: s.Domain.Area() / maxPoints}
	box, inside := s.Domain.Bounds(), 1.0
	for i := range samples { // a Fibonacci lattice
		_, height := math.Modf(0.5 + float64(i)*math.Phi)
		p := box.Min.Add(point{X1: box.Size().X1 * (float64(i) + 0.5) / samples, X2: box.Size().X2 * height})
		if s.Domain.Contains(p) {
			r.size, inside = math.Hypot(r.size, s.probe(p, r.sourceWeight)), inside+1
		}
	}
	r.size /= math.Sqrt(inside)
	return r
}

// overTriangles visits every triangle of f, in parallel. Each run of triangles has a
// total of its own, so that sums do not depend on the workers. It stops early if the
// context is cancelled, which the callers' callers look for.
func overTriangles[T any](s *solver, f *field, visit func(c *cell, total *T)) []T {
	cells, n := s.newCells(f), len(f.Mesh.Triangles)
	run := max(16, n/512)
	totals := make([]T, (n+run-1)/run)
	s.pool.For(len(totals), func(worker, i int) {
		if s.ctx.Err() != nil {
			return
		}
		var total T
		for t := i * run; t < min(n, (i+1)*run); t++ {
			cells[worker].Move(t)
			visit(cells[worker], &total)
		}
		totals[i] = total
	})
	return totals
}

// eachTriangle is overTriangles without totals.
func (s *solver) eachTriangle(f *field, visit func(c *cell)) {
	overTriangles(s, f, func(c *cell, _ *struct{}) { visit(c) })
}
