package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/geometry"
)

// BoundaryMean returns the mean of g along the boundary. It is exact for a constant.
func (in *Instance) BoundaryMean() float64 {
	const panels = 512 // on the whole boundary, before they adapt
	walls, perimeter := in.Domain.Walls(), in.Domain.Perimeter()
	offset, values := in.Boundary.at(walls[0].From), in.boundaryValues()
	q := quadrature{tolerance: 1e-10*values.width() + 1e-14*values.magnitude(), budget: 100_000}
	integral := 0.0
	for _, w := range walls {
		q.f = func(t float64) float64 { return in.Boundary.at(w.At(t)) - offset }
		n := math.Ceil(panels * w.Length() / perimeter)
		for k := 0.0; k < n; k++ {
			integral += w.Length() * q.integrate(k/n, (k+1)/n)
		}
	}
	return offset + integral/perimeter
}

func (in *Instance) boundaryValues() Range {
	return plane(in.Domain).boundary().sample(func(at ...float64) float64 { return in.Boundary(at[0], at[1]) })
}

// quadrature is Simpson's rule, halving the panels in which f jumps.
type quadrature struct {
	f         func(float64) float64
	tolerance float64 // on the values of f
	budget    int     // of halvings
}

func (q *quadrature) integrate(a, b float64) float64 {
	h := (b - a) / 4
	ends, middle, quarters := q.f(a)+q.f(b), q.f(a+2*h), q.f(a+h)+q.f(a+3*h)
	coarse, fine := (ends+4*middle)/6, (ends+4*quarters+2*middle)/12
	if math.Abs(fine-coarse) <= q.tolerance || h < 1e-12 || q.budget == 0 {
		return (b - a) * fine
	}
	q.budget--
	return q.integrate(a, a+2*h) + q.integrate(a+2*h, b)
}

// BoundaryBreaks returns the points at which g has a kink or a jump along the boundary.
func (in *Instance) BoundaryBreaks() []geometry.Point {
	if len(in.boundaryInterfaces) == 0 {
		return nil
	}
	d, values := in.Domain, in.boundaryValues()
	var breaks []geometry.Point
	note := func(p geometry.Point) {
		if !slices.ContainsFunc(breaks, func(q geometry.Point) bool { return q.Sub(p).Norm() <= 10*d.Allowance() }) {
			breaks = append(breaks, p)
		}
	}
	// A condition such as x1>=1 picks out a whole wall, and its level never changes sign.
	for _, c := range d.Corners() {
		beside := func(direction float64) float64 {
			return in.Boundary.at(d.Nearest(c.At.Add(geometry.Heading(direction).Scale(10 * d.Allowance()))))
		}
		if math.Abs(beside(c.Direction)-beside(c.Direction+c.Angle)) > 1e-4*values.width()+1e-12*values.magnitude() {
			note(c.At)
		}
	}
	for _, curve := range in.boundaryInterfaces {
		for _, p := range d.Crossings(function(curve.Level).at) {
			if in.breaksAt(p, 1e-13*values.magnitude()) {
				note(p)
			}
		}
	}
	return breaks
}

// breaksAt tells a true break of g from a mere crossing of a level, such as the
// far side of the line along one edge of a box. Fourth differences of a smooth
// function fall by 256 when the step is quartered, and by at most 16 at a break.
func (in *Instance) breaksAt(p geometry.Point, rounding float64) bool {
	w := slices.MinFunc(in.Domain.Walls(), func(v, w geometry.Wall) int { return cmp.Compare(v.Distance(p), w.Distance(p)) })
	along := w.To.Sub(w.From).Scale(1e-3)
	if w.Radius > 0 {
		along = p.Sub(w.Centre).Left().Scale(1e-3)
	}
	// Past the end of a wall Nearest stands still, so a crossing at a corner counts unless g is flat there.
	difference := func(step float64) float64 {
		sum := 0.0
		for k, weight := range []float64{1, -4, 6, -4, 1} {
			sum += weight * in.Boundary.at(w.Nearest(p.Add(along.Scale(step*(float64(k)-1.7)))))
		}
		return math.Abs(sum)
	}
	for _, step := range []float64{1, 1e-2, 1e-4} { // a narrow window fits between the points of a long step
		if short := difference(step / 4); short > rounding && short > difference(step)/100 {
			return true
		}
	}
	return false
}
