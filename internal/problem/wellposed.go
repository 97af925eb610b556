package problem

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// requireHeld refuses walls under which the state has no level of its own, or runs away. Over a finite time neither does harm.
func (p *Problem) requireHeld() error {
	if !p.HasFlux() || p.Evolves() {
		return nil
	}
	for _, c := range p.slopeCases() {
		in, at := p.At(c), ""
		for _, input := range p.Params {
			if !input.Fixed() {
				at += fmt.Sprintf(" at %s = %g,", input.Name, p.Values(c)[input.Name])
			}
		}
		switch energy, anchored := in.held(); {
		case !anchored && slices.ContainsFunc(in.Conditions, func(c Condition) bool { return c.Flux.Formula.Uses(State) }):
			return fmt.Errorf("the problem is ill-posed:%s heat leaves only through the control, so at u = 0 nothing sets the state's level; keep u from 0 with PINN_LOWER", at)
		case !anchored:
			return fmt.Errorf("the problem is ill-posed:%s no wall has a value, and no flux or reaction depends on y, so nothing sets the state's level; "+
				"fix a wall with y=, or let heat leave, as in flux=-10*(y-20)", at)
		case energy < 0 || in.runsAway():
			return fmt.Errorf("the problem is ill-posed:%s near y = %.4g a warmer state draws in more heat, and so would run away; "+
				"flux is the heat that enters, so cooling has a minus sign, as in flux=-10*(y-20)", at, in.BaseState())
		}
	}
	return nil
}

// slopeCases are those in which to try the fluxes' slopes: the landmarks, and the corners of the parameters that slopes depend on.
func (p *Problem) slopeCases() []Case {
	cases, middle := p.LandmarkCases(), len(p.LandmarkCases())
	for axis, input := range p.Varying() {
		if slices.ContainsFunc(p.Conditions, func(c Condition) bool { return !c.Fixed() && c.Flux.Formula.Derivative(State).Uses(input.Name) }) {
			corners := cases[middle:]
			if len(corners) == 0 {
				corners = cases[:1]
			}
			cases = slices.Clip(cases[:middle])
			for _, c := range corners {
				cases = append(cases, p.Shifted(c, axis, -1), p.Shifted(c, axis, 1))
			}
		}
	}
	return cases
}

// runsAway reports whether some wall draws in more heat as it warms than the worst conductor could take from it: to a
// fixed wall or across the domain, or into a reaction. The slowest function does not see such a local mode.
func (in *Instance) runsAway() bool {
	y, fixed := in.BaseState(), in.Arcs(Condition.Fixed)
	for _, s := range in.Stretches {
		c := in.Conditions[s.Condition]
		if c.Fixed() {
			continue
		}
		slope := c.Flux.Formula.Bind(map[string]float64{Control: in.Lumped().Least()}).Derivative(State).Func()
		for _, n := range roughArc(in.Arc(s)) {
			if h := slope(n.X1, n.X2, y); h > 0 {
				_, distance := geometry.NearestArc(fixed, n.Point)
				kappa := plane(in.Domain).values(in.bound.Diffusion).Low
				if h*min(distance, in.Domain.Bounds().Side()) > kappa && h*h > kappa*in.CoefficientsAt(n.Point).Reaction {
					return true
				}
			}
		}
	}
	return false
}

// held returns the linearised operator's energy on the slowest function, and whether any wall or term depends on the state's level.
func (in *Instance) held() (energy float64, anchored bool) {
	v, slope := in.slowest()
	y, cells, o := in.BaseState(), roughCells(in.Domain, in.Spots()), in.bound.linearisation()
	weighted := func(r roughRule, coefficient *formula.Expr) float64 {
		f := coefficient.Func()
		return r.sum(func(x1, x2 float64) float64 { return f(x1, x2, y) * v(x1, x2) * v(x1, x2) })
	}
	energy, anchored = slope*cells.of(o.diffusion)(y)+weighted(cells, o.reaction), in.HasFixed() || o.value.Uses(State)
	for _, s := range in.Stretches {
		if c := in.Conditions[s.Condition]; c.Free() {
			flux := c.Flux.Formula.Bind(map[string]float64{Control: in.Lumped().Least()})
			energy, anchored = energy-weighted(roughArc(in.Arc(s)), flux.Derivative(State)), anchored || flux.Uses(State)
		}
	}
	return energy, anchored
}

// requireCoercive requires ∂c/∂y > −λ₁, which makes the state operator strongly monotone, or ∂c/∂y ≥ 0,
// which gives it a maximum principle. With diffusion and convection, λ₁ stands for the least gain.
func (p *Problem) requireCoercive() error {
	if !p.Reaction.Formula.Uses(State) || p.Evolves() {
		return nil
	}
	slope, states := p.Reaction.Formula.Derivative(State), p.States()
	r, eigenvalue := p.scope().times(Param{State, states}), max(p.leastGain(p.heldEigenvalue()), math.SmallestNonzeroFloat64)
	least := -eigenvalue * (1 - 1e-12) // resonance itself is refused, however it is rounded
	program, s := r.compile(slope), r.search(slope)
	s.suspect = func(box []formula.Interval) bool { return program.Enclose(box...).Low <= least }
	s.examine = func(at []float64) (float64, bool) {
		v := program.At(at...)
		return -v, v <= least
	}
	if at, _ := s.run(); at != nil {
		return fmt.Errorf("the state equation is ill-posed: ∂c/∂y = %.4g%s is not above −λ₁ = %.4g, so it may have no solution or several "+
			"(states from %.4g to %.4g are within reach); check the sign of c, weaken its falling part or shrink the domain",
			program.At(at...), s.where(at), -eigenvalue, states.Low, states.High)
	}
	return nil
}

// heldEigenvalue is the part of λ₁ that the fixed walls give for certain, or nearly so.
func (p *Problem) heldEigenvalue() float64 {
	if !p.HasFixed() {
		return 0
	}
	return p.Eigenvalue()
}
