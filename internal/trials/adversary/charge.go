package adversary

import (
	"math"

	"pinnoc/internal/measure/exact"
)

// A charge is a narrow density on the unit square, with a potential in closed form: −Δ potential = density.
// The potential has only a rounded kink or a logarithm.
type charge struct {
	profile, potential term // the density is height · profile
	height             float64
	sharp              bool // the profile is 0 or 1
	rule               exact.Rule
}

func (c charge) density() term { return c.profile.scaled(c.height) }

// slanted is a band from the bottom to the top, with its rule and the squared gradient of its coordinate.
func (d dice) slanted() (b band, rule exact.Rule, steepness float64) {
	slope := d.between(-0.2, 0.2)
	b = band{abscissa.minus(ordinate.scaled(slope)), d.between(0.35, 0.65), d.halfWidth}
	return b, exact.Rows(exact.Around(b.centre, b.halfWidth), slope, nil), 1 + slope*slope
}

func (d dice) slantedStrip() charge {
	b, rule, steepness := d.slanted()
	c := charge{height: rounded(d.mass()/(2*b.halfWidth), 2), rule: rule}
	// Each potential's second derivative in T is the profile.
	switch d.IntN(4) {
	case 0:
		c.profile = b.apply("(1+T^2)^(-1.5)", func(t float64) float64 { return math.Pow(1+t*t, -1.5) })
		c.potential = b.apply("sqrt(1+T^2)", func(t float64) float64 { return math.Hypot(1, t) })
	case 1:
		c.profile = d.write(sechSquared, b)
		c.potential = b.apply("(abs(T)+log(1+exp(-2*abs(T))))", func(t float64) float64 { return math.Abs(t) + math.Log1p(math.Exp(-2*math.Abs(t))) })
	default:
		c.profile, c.sharp = d.write(box, b), true
		c.potential = b.apply("(abs(T)+max(0,1-abs(T))^2/2)", func(t float64) float64 { return math.Abs(t) + square(max(0, 1-math.Abs(t)))/2 })
	}
	c.potential = c.potential.scaled(-c.height * square(b.halfWidth) / steepness)
	return c
}

func (d dice) chargedRing() charge {
	a, b, r, w := d.between(0.42, 0.58), d.between(0.42, 0.58), d.between(0.22, 0.3), d.halfWidth
	ring := band{d.squaredRadius(a, b, r*w), r * r, 2 * r * w}
	c := charge{profile: d.write(box, ring), height: rounded(d.mass()/(4*math.Pi*r*w), 2), sharp: true, rule: exact.Rays(a, b, roots(ring.breaks(box)))}
	inner, outer := ring.centre-ring.halfWidth, ring.centre+ring.halfWidth
	// In s = r² the Laplacian is 4 (s Φ′)′.
	c.potential = ring.apply("(min(max(S,A),B)-A-A*log(min(max(S,A),B)/A)+2*W*log(max(S,B)/B))", func(t float64) float64 {
		s := ring.centre + t*ring.halfWidth
		across := min(max(s, inner), outer) - inner
		return across - inner*math.Log1p(across/inner) + (outer-inner)*math.Log(max(s, outer)/outer)
	}).scaled(-c.height / 4)
	return c
}

// spot is a band in r² about a point, with its rule.
func (d dice) spot() (band, exact.Rule) {
	a, b, w := d.between(0.3, 0.7), d.between(0.3, 0.7), d.halfWidth
	return band{d.squaredRadius(a, b, w*w), 0, w * w}, exact.Rays(a, b, roots(exact.Around(0, w*w)))
}

func (d dice) chargedPeak() charge {
	b, rule := d.spot()
	c := charge{height: rounded(d.mass()/(math.Pi*b.halfWidth), 2), sharp: d.chance(0.5), rule: rule}
	// Each potential has (T Φ′)′ = profile.
	if c.sharp {
		c.profile = b.apply(oneOf(d, "(S<W)", "(sqrt(abs(S))<sqrt(W))", "(S/W>=1 ? 0 : 1)"), box.at)
		c.potential = b.apply("(min(S/W,1)-1+log(max(S,W)))", func(t float64) float64 { return min(t, 1) - 1 + math.Log(max(t, 1)*b.halfWidth) })
	} else {
		c.profile = b.apply(oneOf(d, "1/(1+S/W)^2", "(W/(S+W))^2"), func(t float64) float64 { return 1 / square(1+t) })
		c.potential = b.apply("log(S+W)", func(t float64) float64 { return math.Log((t + 1) * b.halfWidth) })
	}
	c.potential = c.potential.scaled(-c.height * b.halfWidth / 4)
	return c
}
