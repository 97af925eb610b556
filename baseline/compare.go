package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
)

// squares holds squared L² norms of y less the offset, of √γ u and of q.
type squares struct{ state, control, adjoint float64 }

func (s *squares) add(weight, state, control, adjoint float64) {
	s.state += weight * state * state
	s.control += weight * control * control
	s.adjoint += weight * adjoint * adjoint
}

func (s *squares) merge(other squares) {
	s.state, s.control, s.adjoint = s.state+other.state, s.control+other.control, s.adjoint+other.adjoint
}

func (s squares) times(w float64) squares { return squares{w * s.state, w * s.control, w * s.adjoint} }

// over returns the quotients, with 0/0 as 0.
func (s squares) over(norms squares) squares {
	quotient := func(a, b float64) float64 {
		if a == 0 {
			return 0
		}
		return a / max(a, b)
	}
	return squares{quotient(s.state, norms.state), quotient(s.control, norms.control), quotient(s.adjoint, norms.adjoint)}
}

// relative is the larger of the state's and the control's relative L² norm.
func (s squares) relative(norms squares) float64 {
	quotients := s.over(norms)
	return math.Sqrt(max(quotients.state, quotients.control))
}

// origin is in proportion to what an error on one triangle causes of the squared relative error.
func (s squares) origin(norms squares) float64 {
	quotients := s.over(norms)
	return quotients.state + max(quotients.control, quotients.adjoint)
}

// comparison is how far two fields are apart.
type comparison struct {
	norms    squares   // of the first field; if any wall has a flux, the state's is about its mean
	distance float64   // relative, in L²; the larger of the state's and the control's, or of any zone's beside the largest
	rounding float64   // the relative error that the distance need not show
	origins  []float64 // for each triangle, in proportion to what it causes of the squared distance
	kinked   []bool    // for each triangle, whether the solution is rough on it
	// Over time, locate gives the origins, for the triangles and for the steps. It costs more than the distance does.
	locate func() (inSpace, inTime []float64)
}

// A tally sums over the cells and the walls.
type tally struct {
	difference, norms squares
	mass, spread      float64 // ∫ y and ∫ y², about a value of y, so that a state that is nearly constant keeps its digits
}

func (t *tally) merge(other tally) {
	t.difference.merge(other.difference)
	t.norms.merge(other.norms)
	t.mass, t.spread = t.mass+other.mass, t.spread+other.spread
}

func (t tally) times(w float64) tally {
	return tally{t.difference.times(w), t.norms.times(w), w * t.mass, w * t.spread}
}

// compare integrates over the triangles of f, and relative to f.
func (s *solver) compare(f, other *field) comparison {
	if f.trajectory != nil {
		return s.compareOverTime(f, other)
	}
	local, kinked := make([]squares, len(f.Mesh.Triangles)), make([]bool, len(f.Mesh.Triangles))
	var sum tally
	for _, part := range overTriangles(s, f, func(c *cell, total *tally) {
		s.heedPoles(c)
		rule := c.termRule()
		kinked[c.Triangle] = rule != c.Gauss()
		c.Use(rule)
		s.compareOn(c, other, s.cells, total, &local[c.Triangle])
		s.eachSide(c, func(w side, e *equations) {
			if slices.Contains(s.controlled, w.stretch) {
				s.compareOn(c, other, e, total, &local[c.Triangle])
			}
		})
	}) {
		sum.merge(part)
	}
	result := comparison{origins: make([]float64, len(local)), kinked: kinked}
	result.norms, result.rounding = s.normsOf(sum)
	result.distance = max(sum.difference.relative(result.norms), apart(f.zones, other.zones))
	for t := range local {
		result.origins[t] = local[t].origin(result.norms)
	}
	return result
}

// normsOf returns what errors are relative to, and the relative error that they need not show.
func (s *solver) normsOf(sum tally) (norms squares, rounding float64) {
	norms, rounding = sum.norms, roundoff
	if s.HasFlux() || s.evolves() {
		// The solver loses digits to the state's distance from the offset, and the data lose theirs to the offset itself.
		area := s.Domain.Area()
		variation, lost := math.Sqrt(max(0, sum.spread-sum.mass*sum.mass/area)), roundoff*math.Sqrt(sum.norms.state)+1e-15*math.Abs(s.offset)*math.Sqrt(area)
		if norms.state = variation * variation; variation > 10*lost {
			rounding = max(roundoff, lost/variation)
		} else { // it is constant
			norms.state = sum.norms.state + s.offset*s.offset*area
		}
	}
	return norms, rounding
}

// compareOn adds up by the rule in use. On a wall only the control counts.
func (s *solver) compareOn(c *cell, other *field, e *equations, total *tally, local *squares) {
	f, inside, unit := c.field, 0.0, s.controlUnit()
	if e == s.cells {
		inside = 1
	}
	var atCorners [3]pair
	for k := range atCorners {
		atCorners[k] = f.value(c.Triangle, f.Node(k)).Plus(-1, other.within(f.Mesh, c.Triangle, f.Node(k)))
	}
	c.values, c.others = c.own(c.values, element.Value, false), c.foreign(c.others, other)
	c.controls[0], c.controls[1] = e.controlsOn(c, c.controls[0], f, c.values), e.controlsOn(c, c.controls[1], other, c.others)
	for q, v := range c.values {
		p, weight, control := c.Points[q], c.Weights[q], c.controls[0][q]
		d, y, change := v.Plus(-1, c.others[q]), inside*(v.Y-f.x[0].Y), unit*(control-c.controls[1][q])
		total.norms.add(weight, inside*v.Y, unit*control, inside*v.Q)
		total.difference.add(weight, inside*d.Y, change, inside*d.Q)
		total.mass, total.spread = total.mass+weight*y, total.spread+weight*y*y
		// Error that was made elsewhere is smooth here, and goes with the linear part.
		for k, share := range mesh.Barycentric(c.Reference[q]) {
			d = d.Plus(-share, atCorners[k])
		}
		if change != 0 && e == s.cells && !s.zoned() {
			change = d.Q
		} else if change != 0 {
			change = unit * (control - e.control(f, p, v.Plus(-1, d)))
		}
		local.add(weight, inside*d.Y, change, inside*d.Q)
	}
}

// weighCorners raises the origins near singularities, whose error spreads: the
// weight is the dual solution's excess over a smooth one.
func (s *solver) weighCorners(m *mesh.Mesh, origins []float64) {
	const closeness = 10 // the error sits this much nearer to the corner than the triangle's centre
	for t := range origins {
		shape, weight := m.Shape(t), 1.0
		for _, c := range s.singular {
			if r, reach := shape.Centre().Sub(c.at).Norm(), min(c.reach, 3*c.layer); r < reach {
				if r < shape.Diameter() {
					r /= closeness
				}
				weight = max(weight, math.Pow(reach/max(r, 100*c.core), 2*(1-c.exponent)))
			}
		}
		origins[t] *= weight
	}
}
