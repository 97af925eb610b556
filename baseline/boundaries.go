package baseline

import (
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// setBoundaries gives f its boundary values at each time. If g is smooth and keeps its shapes, one rule serves for all.
func (s *solver) setBoundaries(f *field) {
	on, values := f.trajectory, s.Evolution.WallValues()
	set := func(from, to int, project func(g *field)) {
		g := field{Space: f.Space, x: make([]pair, f.Total)}
		project(&g)
		for node := f.Free; node < f.Total; node++ {
			for j := from; j < to; j++ {
				on.x[state].row(node)[j], on.x[adjoint].row(node)[j] = g.x[node].Y, 0
			}
		}
	}
	if !slices.ContainsFunc(values, timed) {
		set(0, len(on.times), s.setBoundary)
		return
	}
	project := func(g *field, t float64) { s.moment(t).setBoundary(g) }
	if f.Order > 1 && !slices.ContainsFunc(values, unsteadyShape) {
		project = s.projection(f)
	}
	inRuns(s, len(on.times), func(_, j int, _ *struct{}) { set(j, j+1, func(g *field) { project(g, on.times[j]) }) })
}

// unsteadyShape reports whether a formula moves, or has jumps or kinks in place.
func unsteadyShape(e *formula.Expr) bool {
	products, rest := separate(e)
	return nonzero(rest) || slices.ContainsFunc(products, func(p product) bool { return len(p.place.Interfaces()) > 0 })
}

// projection returns what setBoundary does at any time, by rules that are made once.
func (s *solver) projection(f *field) func(g *field, t float64) {
	type sampled struct {
		side
		points []point
	}
	byMiddle := map[point]sampled{}
	for _, w := range f.fixed {
		w.nodes, w.weights = s.wallRule(f.Mesh, w)
		rule, shape := sampled{side: w}, f.Mesh.Shape(w.Triangle)
		for _, node := range w.nodes {
			rule.points = append(rule.points, shape.At(w.At(node)))
		}
		byMiddle[shape.At(w.At(0.5))] = rule
	}
	return func(g *field, t float64) {
		g.ProjectBoundary(g.x, func(_, middle, _ point) (nodes, weights, values []float64) {
			rule := byMiddle[middle]
			for _, p := range rule.points {
				values = append(values, s.wallValues[s.Stretches[rule.stretch].Condition].At(p.X1, p.X2, t)-s.offset)
			}
			return slices.Clone(rule.nodes), slices.Clone(rule.weights), values
		})
	}
}

// wallRule returns a rule on a side for all times. If its data vary in place and time, that is
// the finest of a few snapshots' rules, and if they move it is made of several parts.
func (s *solver) wallRule(m *mesh.Mesh, w side) (nodes, weights []float64) {
	parts := 1
	if e := s.on(w.stretch); s.evolves() && e != nil && e.timedLoad().moves() {
		parts = 8
	}
	for _, in := range append([]*problem.Instance{s.Instance}, s.wallMoments...) {
		var own, ownWeights []float64
		for k := range parts {
			x, weights, _ := element.BoundaryRule(in.BoundaryRule).On(m, w.Side, float64(k)/float64(parts), float64(k+1)/float64(parts))
			own, ownWeights = append(own, x...), append(ownWeights, weights...)
		}
		if len(own) > len(nodes) {
			nodes, weights = own, ownWeights
		}
	}
	return nodes, weights
}
