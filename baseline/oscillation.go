package baseline

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/baseline/quadrature"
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
	if f.trajectory != nil {
		return s.oscillationOverTime(f)
	}
	misjudged, f := s.misjudged(f), f.plain()
	local, dipoles := make([]unseen, len(f.Mesh.Triangles)), make([]pair, len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		if rule := s.dataRule(c, nil); rule != c.Gauss() {
			local[c.Triangle], dipoles[c.Triangle] = s.oscillationInside(c, rule)
		}
		s.eachSide(c, func(w side, e *equations) { local[c.Triangle].merge(s.oscillationAlong(c, w, e, &local[c.Triangle])) })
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
	for t, left := range misjudged {
		local[t].squares.merge(left)
	}
	for t, steep := range s.steepness(f) {
		local[t].merge(steep)
	}
	return local
}

// respond bounds the solution of [[a, k], [k, −c]] e = ±d, which is the optimality system for one wave.
func respond(a, k, c float64, d pair) pair {
	return pair{Y: c*d.Y + k*d.Q, Q: k*d.Y + a*d.Q}.Times(1 / (a*c + k*k))
}

// waveLengths are those of the data's fine part, at each point of a rule on patches.
func (c *cell) waveLengths(rule *quadrature.Rule) []float64 {
	side, longest := math.Sqrt(2*c.Shape.Area()), 0.5/float64(c.field.Order+1) // longer waves are polynomials
	lengths := make([]float64, len(rule.Points))
	for q := range lengths {
		lengths[q] = side * min(rule.Widths[q]/math.Sqrt2, longest)
	}
	return lengths
}

func (s *solver) oscillationInside(c *cell, rule *quadrature.Rule) (u unseen, dipole pair) {
	c.sample(rule)
	lengths, drives := c.waveLengths(rule), make([]pair, len(c.Points))
	columns := c.evaluate(s.cells.drive.pointwise, nil)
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
		dipole = s.homogenisation(c, lengths)
	}
	for q, d := range drives {
		p, v := c.Points[q], c.values[q]
		k := s.root * s.CoefficientsAt(p).Diffusion / (lengths[q] * lengths[q]) // √γ times the eigenvalue
		var e pair
		observed, control := s.Observe(p.X1, p.X2)/s.weight, 0.0
		if s.zoned() { // whose control follows no wave
			e = respond(observed, k, 0, d)
		} else {
			e = respond(observed, k, s.Acts(p.X1, p.X2), d)
			control = s.root * (s.cells.control(c.field, p, v.Plus(1, e)) - s.cells.control(c.field, p, v.Plus(-1, e)))
		}
		u.add(c.Weights[q], e.Y, control/2, e.Q)
		u.objective += c.Weights[q] * d.Dot(e)
	}
	return u, dipole
}

// oscillationAlong is the same for a side with a flux. A wave of the data with the number k meets the
// conductance κk, and reaches 1/k deep. What is unseen inside the triangle shows in the wall's control, too.
func (s *solver) oscillationAlong(c *cell, w side, e *equations, inside *unseen) (u unseen) {
	length := floats.Sum(c.Weights)
	var mean, fine [3]float64 // of the symbol's entries
	for i, column := range c.evaluate(e.symbol, nil) {
		mean[i], fine[i] = math.Abs(floats.Dot(w.weights, column)), element.FineNorms(c.field.Order, w.nodes, w.weights, column)[0]
	}
	u.control = mean[2] * inside.adjoint * float64(c.field.Order+1) / length
	var trace pair // the root mean square of the response on the wall
	for unknown, column := range c.evaluate(e.drive.pointwise, nil) {
		norms := element.FineNorms(c.field.Order, w.nodes, w.weights, column)
		if norms[2] == 0 {
			continue
		}
		d := [2]pair{{Y: norms[0]}, {Q: norms[0]}}[unknown]
		conductance := s.CoefficientsAt(c.Shape.Centre()).Diffusion * norms[0] / (length * norms[1])
		r, depth := respond(mean[0], s.root*conductance+mean[1], mean[2], d), length*norms[2]/(2*norms[1])
		u.add(length*depth, r.Y, 0, r.Q)
		u.add(length*mean[2], 0, r.Q, 0)
		u.objective, trace = u.objective+length*d.Dot(r), trace.Plus(1, r)
	}
	// Where the coefficients are fine too, as a narrow cooled spot is, their product with the response has a mean, which acts far away.
	u.merge(s.pointError(c.field, pair{Y: fine[0]*trace.Y + fine[1]*trace.Q, Q: fine[1] * trace.Y}.Times(length)))
	return u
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
	missed, regions, squared := f.all.missed()
	if missed.Q *= s.root; regions != (pair{}) {
		misfit, centre := f.largest.Y+s.misfit(), s.Domain.Incentre()
		missed = missed.Plus(1, pair{Y: regions.Y * misfit, Q: regions.Q * (f.largest.Q + s.root*math.Abs(s.cells.control(f, centre, pair{})))})
		squared += regions.Y * misfit * misfit
	}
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
	response, damping := s.pointResponse(s.everywhere)
	y, q := response*(damping*missed.Y+missed.Q), response*(missed.Y+damping*missed.Q)
	u.add(1, y, q, q)
	u.objective = missed.Dot(f.largest)
	return u
}
