package baseline

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
)

// heat returns ∫ κ ∂y/∂n over each stretch. On a fixed one that is the residual of the state equation at its nodes,
// which converges twice as fast as the slope does, and balances the sources exactly.
func (s *solver) heat(f *field) []float64 {
	if on := f.trajectory; on != nil {
		return s.heatOf(f, func(row []float64) float64 { return floats.Dot(row, on.weights) })
	}
	type flow struct {
		to   int32
		heat float64
	}
	type flows struct{ stretches, nodes []flow }
	heat, held := make([]float64, len(s.Stretches)), make([]float64, f.Total-f.Free)
	for _, part := range overTriangles(s, f, func(c *cell, found *flows) {
		touches := slices.Max(c.Nodes[:3]) >= int32(f.Free)
		if !touches && f.flux[c.Triangle] == nil {
			return
		}
		residual := make([]pair, len(c.Nodes))
		s.eachSide(c, func(w side, e *equations) {
			e.whole.addTo(residual, c, nil)
			for q, density := range c.results.Columns[adjoint] {
				found.stretches = append(found.stretches, flow{int32(w.stretch), -c.Weights[q] * density / s.root})
			}
		})
		if !touches {
			return
		}
		c.Use(s.dataRule(c, c.levels))
		s.cells.whole.addTo(residual, c, nil)
		for i, node := range c.Nodes {
			if int(node) >= f.Free {
				found.nodes = append(found.nodes, flow{node - int32(f.Free), residual[i].Q / s.root})
			}
		}
	}) {
		for _, flow := range part.stretches {
			heat[flow.to] += flow.heat
		}
		for _, flow := range part.nodes {
			held[flow.to] += flow.heat
		}
	}
	s.shareOut(heat, held, f)
	return heat
}

// shareOut adds the heat of the fixed nodes to their stretches. A vertex may belong to two, so each side
// first gets what the slope of y gives it, and only the small rest is shared evenly.
func (s *solver) shareOut(heat, held []float64, f *field) {
	c, sides := s.newCell(f), make([]float64, len(held))
	defer c.Release()
	each := func(visit func(w side, i, node int)) {
		for _, w := range f.fixed {
			for _, i := range f.On(w.Side) {
				visit(w, i, int(f.Nodes(w.Triangle)[i])-f.Free)
			}
		}
	}
	each(func(_ side, _, node int) { sides[node]++ })
	for _, w := range f.fixed {
		conducted := s.conducted(c, w.Side)
		for _, i := range f.On(w.Side) {
			heat[w.stretch] += conducted[i].Y
			held[int(c.Nodes[i])-f.Free] -= conducted[i].Y
		}
	}
	each(func(w side, _, node int) { heat[w.stretch] += held[node] / sides[node] })
}

// conducted returns ∫ κ ∂y/∂n φ along a side for each basis function φ, as Y.
func (s *solver) conducted(c *cell, w element.Side) []pair {
	c.Move(w.Triangle)
	nodes, weights := c.Line()
	c.UseSide(w, nodes, weights)
	along, across := c.Evaluate(nil, 1, c.field.x), c.Evaluate(nil, 2, c.field.x)
	flux, tested := make([]pair, len(nodes)), make([]pair, len(c.Nodes))
	for q, p := range c.Points {
		tangent := w.Tangent(&c.Shape, nodes[q])
		inside := p.Add(c.Shape.Centre().Sub(p).Scale(1e-6)) // κ may jump at the wall
		flux[q].Y = s.CoefficientsAt(inside).Diffusion * point{X1: along[q].Y, X2: across[q].Y}.Cross(tangent) / tangent.Norm()
	}
	c.Test(tested, element.Value, flux)
	return tested
}
