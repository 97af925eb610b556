package baseline

import (
	"cmp"
	"math"
	"slices"
)

// unseen is the error that two orders share, so that comparing them does not show it.
type unseen struct {
	squares           // of the fields' error
	objective float64 // the error of J
}

func (u *unseen) merge(other unseen) {
	u.squares.merge(other.squares)
	u.objective += other.objective
}

// oscillation estimates, for each triangle, the part of the solution that is too fine for its polynomials:
// the response to the data less their projection, taken as waves on the scale of the patches, and
// to g less its projection.
func (s *solver) oscillation(f *field) []unseen {
	local := make([]unseen, len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		rule := s.dataRule(c, nil)
		if rule == c.Gauss() {
			return
		}
		c.Use(rule)
		c.values, c.terms = c.Evaluate(c.values, f.x), c.terms[:0]
		for q, p := range c.Points {
			c.terms = append(c.terms, s.drive(p, c.values[q]))
		}
		c.RemoveProjection(c.terms, rule)
		side, longest := math.Sqrt(2*c.Shape.Area()), 0.5/float64(f.Order+1) // longer waves are polynomials
		for q, d := range c.terms {
			length := side * min(rule.Widths[q]/math.Sqrt2, longest)
			k := s.root / (length * length) // √γ times the eigenvalue
			e := pair{Y: math.Abs(d.Y) + k*math.Abs(d.Q), Q: k*math.Abs(d.Y) + math.Abs(d.Q)}.Times(1 / (1 + k*k))
			control := s.control(c.Points[q], c.values[q].Q+e.Q) - s.control(c.Points[q], c.values[q].Q-e.Q)
			local[c.Triangle].add(c.Weights[q], e.Y, control/2, e.Q)
			local[c.Triangle].objective += c.Weights[q] * (math.Abs(d.Y)*e.Y + math.Abs(d.Q)*e.Q)
		}
	})
	for t, square := range s.boundaryErrors(f) {
		local[t].squares.merge(squares{square, square, square})
	}
	return local
}

// drive is y_d − √γ c_y q and √γ (f + u − c): all that acts on the two Laplacians, but for the fields themselves.
func (s *solver) drive(p point, v pair) pair {
	d := pair{Y: s.Target(p.X1, p.X2) - s.offset, Q: s.root*s.Source(p.X1, p.X2) + s.control(p, v.Q)}
	if y := v.Y + s.offset; s.reactive() {
		d = d.Plus(-s.root, pair{Y: s.ReactionY(p.X1, p.X2, y) * v.Q, Q: s.Reaction(p.X1, p.X2, y)})
	}
	return d
}

// quadratureError is what the fields and J would lose if all that quadrature may miss lay in one point.
func (s *solver) quadratureError(f *field) (u unseen) {
	missed, squared := f.all.missed()
	missed.Q *= s.root
	doubt := s.boundaryDoubt()
	if u.squares = (squares{doubt, doubt, doubt}); missed == (pair{}) {
		return u
	}
	response, damping := s.pointResponse()
	y, q := response*(damping*missed.Y+missed.Q), response*(missed.Y+damping*missed.Q)
	u.add(1, y, q, q)
	largest := func(of func(pair) float64) float64 {
		return of(slices.MaxFunc(f.x, func(a, b pair) int { return cmp.Compare(of(a), of(b)) }))
	}
	u.objective = squared/2 + missed.Y*largest(func(v pair) float64 { return math.Abs(v.Y) }) + missed.Q*largest(func(v pair) float64 { return math.Abs(v.Q) })
	return u
}

// pointResponse is the L² norm of the response to a unit point load, (∫ dλ / 4π(1 + γλ²))^½ from λ₁ on by Weyl's
// law. The field that the load reaches only through the other one is damped by a further factor.
func (s *solver) pointResponse() (response, damping float64) {
	k := s.root * s.Domain.EigenvalueBound()
	return math.Sqrt(math.Atan(1/k) / (4 * math.Pi * s.root)), 1 / math.Hypot(1, k)
}
