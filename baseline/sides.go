package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
	"pinnoc/internal/problem"
)

// A side is that of a triangle on a wall.
type side struct {
	element.Side
	stretch        int
	nodes, weights []float64 // of a rule on [0, 1] that resolves the data of a flux wall
}

// sides are a mesh's, by their kind of wall.
type sides struct {
	fixed []side
	flux  map[int][]side // by triangle
}

func (s *solver) findSides(m *mesh.Mesh) sides {
	found := sides{flux: map[int][]side{}}
	for _, b := range element.BoundarySides(m) {
		w := side{Side: b, stretch: s.StretchAt(m.At(b.Triangle, b.At(0.5)))}
		if s.condition(w.stretch).Fixed() {
			found.fixed = append(found.fixed, w)
			continue
		}
		w.nodes, w.weights = s.wallRule(m, w)
		found.flux[b.Triangle] = append(found.flux[b.Triangle], w)
	}
	return found
}

func (s *solver) condition(stretch int) problem.Condition {
	return s.Conditions[s.Stretches[stretch].Condition]
}

// on returns the equations of a stretch, which are nil if it is fixed.
func (s *solver) on(stretch int) *equations { return s.walls[s.Stretches[stretch].Condition] }

// eachSide places a rule on each side of c's triangle that has a flux, and visits it with its equations.
func (s *solver) eachSide(c *cell, visit func(side, *equations)) {
	for _, w := range c.field.flux[c.Triangle] {
		w = s.cut(c, w)
		c.UseSide(w.Side, w.nodes, w.weights)
		visit(w, s.on(w.stretch))
	}
}

// cut returns the side with a rule that follows the edges of the active set and the poles, and is cut at some further fractions.
func (s *solver) cut(c *cell, w side, ends ...float64) side {
	const least = 1e-6 // a part that is a smaller share of the side is not worth its rounding
	for _, level := range s.on(w.stretch).switching {
		ends = quadrature.AppendRoots(ends, func(t float64) float64 { return c.at(level, c.field, w.At(t)) }, 0, 1, 4*c.field.Order)
	}
	if c.poles != nil {
		ends = append(ends, c.towardsPoles(w.Side, c.poles(c.Triangle))...)
	}
	slices.Sort(ends)
	if ends = slices.DeleteFunc(ends, func(t float64) bool { return t > 1-least }); len(ends) == 0 {
		return w
	}
	from, parts := 0.0, side{Side: w.Side, stretch: w.stretch}
	for _, to := range append(ends, 1) {
		if to-from >= least {
			nodes, weights, _ := element.BoundaryRule(s.BoundaryRule).On(c.field.Mesh, w.Side, from, to)
			parts.nodes, parts.weights, from = append(parts.nodes, nodes...), append(parts.weights, weights...), to
		}
	}
	return parts
}

// aliasing is by how much another rule differs from the one in use on a side. That is rounding, unless the wall's data have too many features to count.
func (s *solver) aliasing(c *cell, w side, e *equations) pair {
	const stride = 11 // under a panel's nodes, so that each is cut
	integral := func() pair {
		columns := c.evaluate(e.drive.pointwise, nil)
		return pair{Y: floats.Dot(c.Weights, columns[state]), Q: floats.Dot(c.Weights, columns[adjoint])}
	}
	first := integral()
	var ends []float64
	for q := stride / 2; q < len(w.nodes); q += stride {
		ends = append(ends, w.nodes[q])
	}
	w = s.cut(c, w, ends...)
	c.UseSide(w.Side, w.nodes, w.weights)
	d := integral().Plus(-1, first)
	return pair{Y: math.Abs(d.Y), Q: math.Abs(d.Q)}
}

func (s *solver) controlledStretches() (all []int) {
	for i := range s.Stretches {
		if s.condition(i).Controlled() {
			all = append(all, i)
		}
	}
	return all
}

// controlledAt returns the equations of a controlled wall on which p lies, or nil.
func (s *solver) controlledAt(p point) *equations {
	var nearest *equations
	reach := s.WallReach()
	for _, i := range s.controlled {
		if d := s.Arc(s.Stretches[i]).Distance(p); d <= reach {
			nearest, reach = s.on(i), d
		}
	}
	return nearest
}
