package problem

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// boundZones finds each zone's bounds.
func (p *Problem) boundZones() error {
	if p.Zones == nil {
		return nil
	}
	lower, upper := p.Lower.Formula, p.Upper.Formula
	moments := p.moments(p.Whole().Middle(), early, lower, upper)
	var others []Case
	for _, whole := range p.Whole().LandmarkCases() {
		others = append(others, p.moments(whole, late, lower, upper)...)
	}
	for i := range p.Zones {
		z := &p.Zones[i]
		z.Lower, z.Upper = p.tightest(*z, lower, 1, moments), p.tightest(*z, upper, -1, moments)
		if err := p.checkZoneBounds(*z, others); err != nil && !p.restored {
			return err
		}
	}
	return nil
}

// A zoneBound is a bound on the control, times the sign that makes it tightest where it is greatest.
type zoneBound struct {
	*Problem
	bound *formula.Expr
	sign  float64
}

func (b zoneBound) in(c Case) Func { return function(b.bound.Bind(b.Values(c)).Times(b.sign)) }

// exceeds reports whether in one case the bound is tighter, at the point that find gives, than its value for the whole zone.
func (b zoneBound) exceeds(value *formula.Expr, c Case, find func(Func) geometry.Point) bool {
	f := b.in(c)
	v := f.at(find(f))
	return v-b.sign*b.Value(value, c) > 1e-7*math.Abs(v)
}

// tightest returns a bound at the point of the zone where it is greatest, or for the sign −1 least.
// A schedule may have another such point at each of the moments.
func (p *Problem) tightest(z Zone, bound *formula.Expr, sign float64, moments []Case) *formula.Expr {
	if bound == nil || !spatial(bound) {
		return bound
	}
	b, tighter := zoneBound{p, bound, sign}, formula.Max
	if sign < 0 {
		tighter = formula.Min
	}
	atSummit := func(c Case) *formula.Expr {
		x := p.summit(z, b.in(c))
		return bound.Bind(map[string]float64{"x1": x.X1, "x2": x.X2})
	}
	value := atSummit(p.Middle())
	for _, c := range moments {
		if b.exceeds(value, c, z.bestPoint) {
			value = formula.Call(tighter, value, atSummit(c))
		}
	}
	return value
}

// checkZoneBounds tries a zone's bounds at the ends of the family, and at other moments than those that they were found at.
func (p *Problem) checkZoneBounds(z Zone, moments []Case) error {
	moves := func(bound, value *formula.Expr, sign float64) bool {
		b, summit := zoneBound{p, bound, sign}, func(f Func) geometry.Point { return p.summit(z, f) }
		return bound != nil && spatial(bound) &&
			(slices.ContainsFunc(p.LandmarkCases()[1:], func(c Case) bool { return b.exceeds(value, c, summit) }) ||
				slices.ContainsFunc(moments, func(c Case) bool { return b.exceeds(value, c, z.bestPoint) }))
	}
	if moves(p.Lower.Formula, z.Lower, 1) || moves(p.Upper.Formula, z.Upper, -1) {
		return fmt.Errorf("in the zone %.40q, the place where a bound is tightest moves with a parameter or the time; give the zone one bound, as in x1<0.5 ? 4000 : 6000", z.Name)
	}
	for _, c := range append(p.LandmarkCases(), moments...) {
		if z.Lower != nil && z.Upper != nil && p.Value(z.Lower, c) > p.Value(z.Upper, c)+1e-12*math.Abs(p.Value(z.Upper, c)) {
			return fmt.Errorf("in the zone %.40q PINN_LOWER rises to %.6g and PINN_UPPER falls to %.6g, so no constant lies between them; widen the bounds, or split the zone",
				z.Name, p.Value(z.Lower, c), p.Value(z.Upper, c))
		}
	}
	return nil
}

// bestPoint is that of the zone's rule at which f is greatest.
func (z Zone) bestPoint(f Func) geometry.Point {
	best, greatest := z.Inside, f.at(z.Inside)
	for _, x := range z.Rule().Points {
		if v := f.at(x); v > greatest {
			best, greatest = x, v
		}
	}
	return best
}

// summit climbs from the zone's best point, by steps in random directions.
func (p *Problem) summit(z Zone, f Func) geometry.Point {
	r, where, rng := plane(p.Domain), function(z.Where), rand.New(rand.NewPCG(0, 0))
	if p.WallControl() {
		r.onBoundary, r.arcs, where = true, p.Arcs(Condition.Controlled), function(p.OnWalls(z.Where))
	}
	best := z.bestPoint(f)
	for step := z.Box.Side() / 16; step > 1e3*p.Domain.Rounding(); step *= 0.9 {
		for range 4 {
			x := r.project(best.Add(geometry.Heading(2 * math.Pi * rng.Float64()).Scale(step)))
			back := func(t float64) geometry.Point { return r.project(x.Add(z.Inside.Sub(x).Scale(t))) }
			if where.at(x) == 0 { // so that it slides along the border
				x = back(bisect(func(t float64) float64 { return where.at(back(t)) }, 0, 1) + 1e-9)
			}
			if where.at(x) != 0 && f.at(x) > f.at(best) {
				best = x
			}
		}
	}
	return best
}
