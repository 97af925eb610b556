package problem

import (
	"cmp"
	"slices"

	"pinnoc/internal/problem/formula"
)

// InnerFormulas returns the formulas that are integrated over the domain.
func (p *Problem) InnerFormulas() (all []*formula.Expr) {
	for _, c := range p.components(inCells...) {
		if c.Formula != nil {
			all = append(all, c.Formula)
		}
	}
	return all
}

// An Integrand is a function of x1 and x2 that quadrature must follow. Sources, bounds and coefficients have the unit of the control.
type Integrand struct {
	Field
	Role Role
}

// Integrands returns the data in the domain. The coefficients stand there by their terms of the
// state equation, for both ends of the states within reach, and for a change of the state and of its gradient.
func (in *Instance) Integrands() []Integrand { return in.bound.integrands() }

func (p *Problem) integrands() (all []Integrand) {
	for _, c := range p.components(AsTarget, AsSource, AsBound, AsInitial, AsFinalTarget) {
		all = append(all, Integrand{*c.Field, c.Role})
	}
	for _, c := range p.components(AsRegion, AsWeight, AsCapacity, AsFinalWeight) {
		if spatial(c.Formula) {
			all = append(all, Integrand{*c.Field, c.Role})
		}
	}
	if !slices.ContainsFunc(p.components(AsCoefficient), func(c component) bool { return spatial(c.Formula) }) {
		return all
	}
	states, seen := p.givenStates(), map[string]bool{}
	change, wave := cmp.Or(states.width(), states.magnitude(), 1), 1/p.Domain.Inradius()
	add := func(e *formula.Expr, size float64) {
		for _, y := range []float64{states.Low, states.High} {
			if term := e.Bind(map[string]float64{State: y}).Times(size); spatial(term) && !seen[term.String()] {
				all, seen[term.String()] = append(all, Integrand{Field{Formula: term}, AsCoefficient}), true
			}
		}
	}
	operator := p.linearisation()
	add(operator.value, 1)
	add(operator.reaction, change)
	for _, b := range operator.velocity {
		add(b, change*wave)
	}
	add(operator.diffusion, change*wave*wave)
	return all
}
