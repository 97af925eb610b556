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
	local, dipoles := make([]unseen, len(f.Mesh.Triangles)), make([]pair, len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		rule := s.dataRule(c, nil)
		if rule == c.Gauss() {
			return
		}
		c.sample(rule)
		side, longest := math.Sqrt(2*c.Shape.Area()), 0.5/float64(f.Order+1) // longer waves are polynomials
		lengths, drives := make([]float64, len(c.Points)), make([]pair, len(c.Points))
		for q := range lengths {
			lengths[q] = side * min(rule.Widths[q]/math.Sqrt2, longest)
		}
		columns := c.evaluate(s.drive.pointwise, nil)
		for k := range len(columns) / 2 {
			fine := c.pairs(columns[2*k], columns[2*k+1])
			c.RemoveProjection(fine)
			for q, d := range fine {
				if k > 0 { // a flux acts by its divergence
					d = d.Times(1 / lengths[q])
				}
				drives[q] = drives[q].Plus(1, pair{Y: math.Abs(d.Y), Q: math.Abs(d.Q)})
			}
		}
		if len(columns) > 2 {
			dipoles[c.Triangle] = s.homogenisation(c, lengths)
		}
		for q, d := range drives {
			k := s.root * s.CoefficientsAt(c.Points[q]).Diffusion / (lengths[q] * lengths[q]) // √γ times the eigenvalue
			e := pair{Y: d.Y + k*d.Q, Q: k*d.Y + d.Q}.Times(1 / (1 + k*k))
			control := s.control(c.Points[q], c.values[q].Q+e.Q) - s.control(c.Points[q], c.values[q].Q-e.Q)
			local[c.Triangle].add(c.Weights[q], e.Y, control/2, e.Q)
			local[c.Triangle].objective += c.Weights[q] * d.Dot(e)
		}
	})
	var total pair
	for _, dipole := range dipoles {
		total = total.Plus(1, dipole)
	}
	for t, d := range dipoles { // they add up before they are squared
		local[t].squares.merge(squares{d.Y * total.Y, d.Q * total.Q, d.Q * total.Q})
	}
	for t, square := range s.boundaryErrors(f) {
		local[t].squares.merge(squares{square, square, square})
	}
	for t, steep := range s.steepness(f) {
		local[t].merge(steep)
	}
	return local
}

// homogenisation estimates the L² error that coefficients finer than c's polynomials cause far away. Elements of any order
// see their mean, whereas the medium acts as one whose κ differs by the square of their relative variation δ. The flux
// δ²κ∇v that this leaves out is a dipole.
func (s *solver) homogenisation(c *cell, lengths []float64) (dipole pair) {
	n := len(c.Points)
	diffusion, fine, velocity := make([]float64, n), make([]pair, n), make([]pair, n)
	for q, p := range c.Points {
		a := s.CoefficientsAt(p)
		diffusion[q], fine[q], velocity[q] = a.Diffusion, pair{Y: a.Diffusion, Q: 1 / a.Diffusion}, pair{Y: a.Velocity.X1, Q: a.Velocity.X2}
	}
	c.RemoveProjection(fine)
	c.RemoveProjection(velocity)
	along, across := c.Evaluate(nil, 1, c.field.x), c.Evaluate(nil, 2, c.field.x)
	for q, kappa := range diffusion {
		delta := max(math.Abs(fine[q].Y)/kappa, math.Abs(fine[q].Q)*kappa) + math.Hypot(velocity[q].Y, velocity[q].Q)*lengths[q]/kappa
		dipole = dipole.Plus(c.Weights[q]*delta*delta, pair{Y: math.Hypot(along[q].Y, across[q].Y), Q: math.Hypot(along[q].Q, across[q].Q)})
	}
	return dipole
}

// quadratureError is what the fields and J would lose if all that quadrature may miss lay in one point.
func (s *solver) quadratureError(f *field) (u unseen) {
	missed, squared := f.all.missed()
	missed.Q *= s.root
	doubt := s.boundaryDoubt()
	if missed != (pair{}) {
		u = s.pointError(f, missed)
		u.objective += squared / 2
	}
	u.squares.merge(squares{doubt, doubt, doubt})
	return u
}

// pointError is the effect of a source in each equation, if they lay in the worst point.
func (s *solver) pointError(f *field, missed pair) (u unseen) {
	response, damping := s.pointResponse()
	y, q := response*(damping*missed.Y+missed.Q), response*(missed.Y+damping*missed.Q)
	u.add(1, y, q, q)
	largest := func(of func(pair) float64) float64 {
		return of(slices.MaxFunc(f.x, func(a, b pair) int { return cmp.Compare(of(a), of(b)) }))
	}
	u.objective = missed.Y*largest(func(v pair) float64 { return math.Abs(v.Y) }) + missed.Q*largest(func(v pair) float64 { return math.Abs(v.Q) })
	return u
}
