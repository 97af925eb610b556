package baseline

import (
	"math"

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
	norms    squares   // of the first field
	distance float64   // relative, in L²; the larger of the state's and the control's
	origins  []float64 // for each triangle, in proportion to what it causes of the squared distance
	kinked   []bool    // for each triangle, whether the solution is rough on it
}

// compare integrates over the triangles of f, and relative to f.
func (s *solver) compare(f, other *field) comparison {
	type totals struct{ difference, norms squares }
	local, kinked := make([]squares, len(f.Mesh.Triangles)), make([]bool, len(f.Mesh.Triangles))
	var sum totals
	for _, part := range overTriangles(s, f, func(c *cell, total *totals) {
		rule := c.termRule()
		kinked[c.Triangle] = rule != c.Gauss()
		c.sample(rule)
		var atCorners [3]pair
		for k := range atCorners {
			atCorners[k] = f.x[c.Nodes[k]].Plus(-1, other.within(f.Mesh, c.Triangle, f.Node(k)))
		}
		for q, v := range c.values {
			w := other.within(f.Mesh, c.Triangle, c.Reference[q])
			d, control := v.Plus(-1, w), s.control(c.Points[q], v.Q)
			controlChange := control - s.control(c.Points[q], w.Q)
			total.norms.add(c.Weights[q], v.Y, control, v.Q)
			total.difference.add(c.Weights[q], d.Y, controlChange, d.Q)
			// Error that was made elsewhere is smooth here, and goes with the linear part.
			for k, share := range mesh.Barycentric(c.Reference[q]) {
				d = d.Plus(-share, atCorners[k])
			}
			if controlChange != 0 {
				controlChange = d.Q
			}
			local[c.Triangle].add(c.Weights[q], d.Y, controlChange, d.Q)
		}
	}) {
		sum.difference.merge(part.difference)
		sum.norms.merge(part.norms)
	}
	result := comparison{norms: sum.norms, distance: sum.difference.relative(sum.norms), origins: make([]float64, len(local)), kinked: kinked}
	for t := range local {
		result.origins[t] = local[t].origin(sum.norms)
	}
	return result
}

// weighCorners raises the origins near re-entrant corners, whose error spreads: the
// weight is the dual solution's excess over a smooth one.
func (s *solver) weighCorners(m *mesh.Mesh, origins []float64) {
	const closeness = 10 // the error sits this much nearer to the corner than the triangle's centre
	corners := s.reentrantCorners()
	for t := range origins {
		shape, weight := m.Shape(t), 1.0
		for _, c := range corners {
			if r, reach := shape.Centre().Sub(c.at).Norm(), min(c.reach, 3*c.layer); r < reach {
				if r < shape.Diameter() {
					r /= closeness
				}
				weight = max(weight, math.Pow(reach/r, 2*(1-c.exponent)))
			}
		}
		origins[t] *= weight
	}
}
