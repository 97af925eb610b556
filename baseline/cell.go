package baseline

import (
	"pinnoc/baseline/element"
	"pinnoc/baseline/quadrature"
	"pinnoc/internal/problem/formula"
)

// How often quadrature may quarter a patch to follow a curve. The edge of the active set can be ragged.
const dataDepth, kinkDepth = 4, 2

// cell is one worker's view of a field, a triangle at a time.
type cell struct {
	*element.Cell
	field  *field
	levels []quadrature.Level // the edges of the active set, in reference coordinates
	rough  *quadrature.Roughness

	patches               []quadrature.Patch
	cuts                  []quadrature.Level
	values, others, terms []pair       // at the points
	controls              [2][]float64 // likewise
	zones                 []int        // likewise
	variables             [][]float64
	lawColumns            [len(lawNames)][]float64
	results               formula.Results

	poles       func(t int) []*pole // that rules heed; nil for none
	logs        []terms             // at logPoints of logTriangle
	logPoints   []point
	logTriangle int
	logSlopes   bool
}

func (s *solver) newCells(f *field) []*cell {
	cells := make([]*cell, s.pool.Workers())
	for i := range cells {
		cells[i] = s.newCell(f)
	}
	return cells
}

func release(cells []*cell) {
	for _, c := range cells {
		c.Release()
	}
}

func (s *solver) newCell(f *field) *cell {
	if f.all == nil {
		s.divide(f)
	}
	c := &cell{Cell: f.NewCell(), field: f}
	c.levels, c.rough = s.switchingLevels(c, f), s.roughness.on(c)
	if f.logs != nil {
		c.poles = func(t int) []*pole { return f.logs.near[t] }
	}
	return c
}

// heedPoles has c's rules resolve the logarithms that another solution has, even if c's field has none.
func (s *solver) heedPoles(c *cell) {
	if c.poles == nil && s.poles != nil {
		c.poles = func(int) []*pole { return s.polesNear(s.poles, &c.Shape) }
		c.Quarterings = 1
	}
}

// switchingLevels vanish on c's triangle at the kinks of f's control.
func (s *solver) switchingLevels(c *cell, f *field) (levels []quadrature.Level) {
	for _, level := range s.cells.switching {
		levels = append(levels, quadrature.Level{Depth: kinkDepth, At: func(r point) float64 { return c.at(level, f, r) }})
	}
	return levels
}

// at evaluates a function of x1, x2, y, q and t at a reference point, for a field on c's space.
func (c *cell) at(function *formula.Program, f *field, r point) float64 {
	p, v := c.Shape.At(r), f.value(c.Triangle, r)
	return function.At(p.X1, p.X2, v.Y, v.Q, f.time)
}

// sample places a rule, and sets c.values to the field at its points.
func (c *cell) sample(rule *quadrature.Rule) {
	c.Use(rule)
	c.values = c.own(c.values, element.Value, false)
}

// foreign returns another field's values at the points. It reuses dst.
func (c *cell) foreign(dst []pair, other *field) []pair {
	if other.Mesh == c.field.Mesh && other.Order <= c.field.Order && !other.logs.has(c.Triangle) {
		c.terms = c.Restrict(c.terms, other.Space, other.x)
		return c.Combine(dst, element.Value, c.terms)
	}
	dst = dst[:0]
	for _, r := range c.Reference {
		dst = append(dst, other.within(c.field.Mesh, c.Triangle, r))
	}
	return dst
}

// rule follows the partition's patches and their cuts, and the further levels.
func (c *cell) rule(p *partition, further []quadrature.Level, rough *quadrature.Roughness) *quadrature.Rule {
	c.patches, c.cuts = c.patches[:0], c.cuts[:0]
	if p.patches == nil || p.patches[c.Triangle] == nil {
		c.patches = append(c.patches, quadrature.Patch{Polygon: quadrature.Whole, Width: 1, Levels: further})
		return c.Rule(c.patches, rough, c.apexes()...)
	}
	for i := range p.patches[c.Triangle] {
		patch, first := &p.patches[c.Triangle][i], len(c.cuts)
		for _, cut := range patch.cuts {
			level := patch.data.regularity.Level(cut)
			c.cuts = append(c.cuts, quadrature.Level{Depth: dataDepth, At: func(r point) float64 {
				x := c.Shape.At(r)
				return level.At(x.X1, x.X2)
			}})
		}
		c.cuts = append(c.cuts, further...)
		c.patches = append(c.patches, quadrature.Patch{Polygon: patch.Polygon, Width: max(patch.smooth, patch.Frame(patch.along).Width()), Levels: c.cuts[first:]})
	}
	return c.Rule(c.patches, rough, c.apexes()...)
}

// apexes are the poles in or just beside the triangle, in reference coordinates.
func (c *cell) apexes() (found []point) {
	if c.poles == nil {
		return nil
	}
	diameter := c.Shape.Diameter()
	c.Aspect = diameter * diameter / (2 * c.Shape.Area())
	for _, p := range c.poles(c.Triangle) {
		if r := c.Shape.Reference(p.at); c.Near(r) && !p.image {
			found = append(found, r)
		}
	}
	return found
}

// dataRule resolves all the data, and follows the further levels.
func (s *solver) dataRule(c *cell, further []quadrature.Level) *quadrature.Rule {
	if c.rough != nil {
		c.rough.MinArea = s.roughness.pointArea * float64(len(c.Gauss().Points)) / (2 * c.Shape.Area())
	}
	return c.rule(c.field.all, further, c.rough)
}

// termRule resolves the bounds, the coefficients and the edge of the active set.
func (c *cell) termRule() *quadrature.Rule { return c.rule(c.field.terms, c.levels, nil) }

// inRuns visits 0 to n − 1 in parallel. Each run of them has a total of its own, so that sums do not
// depend on the workers. It stops early if the context is cancelled, which the callers' callers look for.
func inRuns[T any](s *solver, n int, visit func(worker, i int, total *T)) []T {
	run := max(4, n/512)
	totals := make([]T, (n+run-1)/run)
	s.pool.For(len(totals), func(worker, k int) {
		var total T
		for i := k * run; i < min(n, (k+1)*run) && s.ctx.Err() == nil; i++ {
			visit(worker, i, &total)
		}
		totals[k] = total
	})
	return totals
}

// overTriangles visits every triangle of f, in runs.
func overTriangles[T any](s *solver, f *field, visit func(c *cell, total *T)) []T {
	cells := s.newCells(f)
	defer release(cells)
	return inRuns(s, len(f.Mesh.Triangles), func(worker, t int, total *T) {
		cells[worker].Move(t)
		visit(cells[worker], total)
	})
}

// eachTriangle is overTriangles without totals.
func (s *solver) eachTriangle(f *field, visit func(c *cell)) {
	overTriangles(s, f, func(c *cell, _ *struct{}) { visit(c) })
}
