package adversary

import (
	"math"

	"pinnoc/internal/measure/exact"
)

// A pair is a chosen state and adjoint on the unit square, with the data that make them optimal.
type pair struct {
	state, control, adjoint term
	target, source          term
	rule                    exact.Rule
	alongWalls              []float64 // where g is steep
}

// pair adds a term to a smooth state; the caller must supply its −Δ. The adjoint is smooth, and has the given sign.
func (d dice) pair(added term, sign float64, rule exact.Rule) pair {
	size := sign * d.between(2, 5)
	p := pair{state: mode.plus(added), control: mode.scaled(size), adjoint: mode.scaled(d.gamma * size), rule: rule}
	p.target = p.state.plus(mode.scaled(eigenvalue * d.gamma * size))
	p.source = mode.scaled(eigenvalue - size)
	return p
}

func (d dice) manufactured(p pair, settings map[string]string) Problem {
	settings["domain"], settings["boundary"] = d.frame.square(), p.state.text
	settings["target"], settings["source"] = p.target.text, p.source.text
	return single(settings, func() exact.Solution {
		s := exact.Solution{Gamma: d.gamma, Rule: p.rule, At: func(x, y float64) exact.Values {
			return exact.Values{State: p.state.at(x, y), Control: p.control.at(x, y), Adjoint: p.adjoint.at(x, y), Target: p.target.at(x, y)}
		}}
		for _, n := range exact.Line(0, 1, p.alongWalls, 4) {
			s.BaseState += n.Weight * (p.state.at(n.At, 0) + p.state.at(n.At, 1) + p.state.at(0, n.At) + p.state.at(1, n.At)) / 4
		}
		return s
	})
}

func (d dice) inSource(c charge) Problem {
	p := d.pair(c.potential, 1, c.rule)
	p.source = p.source.plus(c.density())
	return d.manufactured(p, map[string]string{})
}

// inBound has a bound force the charge into the control. A sharp bound is active on the charge alone, a smooth one everywhere.
func (d dice) inBound(c charge) Problem {
	name, sign := "lower", 1.0
	if d.chance(0.5) {
		name, sign = "upper", -1
	}
	p := d.pair(c.potential.scaled(sign), sign, c.rule)
	var bound term
	if c.sharp {
		bound = c.profile.times(p.control.plus(constant(sign * (c.height + 1)))).minus(constant(sign))
		p.control = p.control.plus(c.profile.scaled(sign * c.height))
	} else {
		bound = p.control.plus(constant(sign)).plus(c.profile.scaled(sign * c.height))
		p.control, p.source = bound, p.source.minus(constant(sign))
	}
	return d.manufactured(p, map[string]string{name: bound.text})
}

// inReaction makes the charge a summand of c(x, y), or its coefficient.
func (d dice) inReaction(c charge) Problem {
	if d.chance(0.5) {
		p := d.pair(c.potential, 1, c.rule)
		p.source = p.source.plus(p.state.apply("S^3", func(y float64) float64 { return y * y * y }))
		p.target = p.target.plus(p.state.apply("3*S^2", func(y float64) float64 { return 3 * y * y }).times(p.adjoint))
		return d.manufactured(p, map[string]string{"reaction": "y^3-" + c.density().text})
	}
	p := d.pair(c.potential.scaled(-1), 1, c.rule)
	p.source = p.source.plus(c.density().times(p.state.minus(constant(1))))
	p.target = p.target.plus(c.density().times(p.adjoint))
	return d.manufactured(p, map[string]string{"reaction": c.density().text + "*y"})
}

// bump gives the state itself a Gaussian ridge or peak, as high as it takes to count in L².
func (d dice) bump() Problem {
	w := d.halfWidth
	if d.chance(0.5) {
		b, rule := d.spot()
		peak := b.apply("exp(-S/W)", func(t float64) float64 { return math.Exp(-t) }).scaled(rounded(d.mass()/w, 2))
		factor := b.apply("4*(1-S/W)/W", func(t float64) float64 { return 4 * (1 - t) / (w * w) })
		p := d.pair(peak, 1, rule)
		p.source = p.source.plus(peak.times(factor))
		return d.manufactured(p, map[string]string{})
	}
	b, rule, steepness := d.slanted()
	ridge := d.write(gaussian, b).scaled(rounded(d.mass()/math.Sqrt(w), 2))
	factor := b.apply("(2-4*T^2)/V", func(t float64) float64 { return (2 - 4*t*t) / (w * w) }).scaled(steepness)
	p := d.pair(ridge, 1, rule)
	p.source = p.source.plus(ridge.times(factor))
	// The band's coordinate falls by its slope from the bottom to the top.
	p.alongWalls = append(exact.Around(b.centre, w), exact.Around(b.centre-b.coordinate.at(0, 1), w)...)
	return d.manufactured(p, map[string]string{})
}

// peakOnWall adds Poisson's kernel, with its pole just below the bottom. It is harmonic, so the source stays smooth.
func (d dice) peakOnWall() Problem {
	c, w := d.between(0.15, 0.85), d.halfWidth
	reciprocal := d.squaredRadius(c, -w, w*w).apply("1/S", func(s float64) float64 { return 1 / s })
	kernel := ordinate.plus(constant(w)).times(reciprocal).scaled(rounded(d.mass()/math.Pi, 2))
	p := d.pair(kernel, 1, exact.Rows(exact.Around(c, w), 0, exact.Around(0, w)))
	p.alongWalls = exact.Around(c, w)
	return d.manufactured(p, map[string]string{})
}
