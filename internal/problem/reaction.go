package problem

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// readReaction requires c to be smooth among the states that the problem is likely to visit.
func (p *Problem) readReaction(text string) (*formula.Expr, error) {
	c, err := p.parse(text, append(p.region().names(), State)...)
	if err != nil {
		return nil, err
	}
	return p.acceptInState(p.region(), c)
}

// acceptInState refuses a formula that is not smooth in y, among those states.
func (p *Problem) acceptInState(r region, c *formula.Expr) (*formula.Expr, error) {
	if !c.Uses(State) {
		return r.accept(c)
	}
	states := p.states()
	r = r.times(Param{State, states})
	span := fmt.Sprintf("the target and boundary values lead to states from %.4g to %.4g", states.Low, states.High)
	c, flaw := r.requireFinite(c)
	if flaw != "" {
		return nil, fmt.Errorf("the formula %s, and %s; make it finite for all of them, as in log(max(y,0.01))", flaw, span)
	}
	slope := c.Derivative("y")
	for order, derivative := range []*formula.Expr{slope, slope.Derivative("y")} {
		if _, flaw := r.requireFinite(derivative); flaw != "" {
			return nil, fmt.Errorf("its %s derivative in y, which the solvers need, %s, and %s; round it off, as in y*(y^2+1e-6)^0.25 for y*sqrt(abs(y))",
				[]string{"first", "second"}[order], flaw, span)
		}
	}
	return c, r.requireContinuous(c)
}

// values returns about the range of a field over the region.
func (r region) values(f Field) Range {
	if f.Samples != nil {
		return r.sample(func(at ...float64) float64 { return f.Samples.At(at[0], at[1]) })
	}
	return r.sample(r.compile(f.Formula).At)
}

// states returns the range that an optimal state is drawn to: from the
// boundary values to the target.
func (p *Problem) states() Range {
	states := p.onWalls(func(c Condition) Field { return c.Value }).join(p.onWalls(func(c Condition) Field { return c.Target })).join(p.readings())
	for _, c := range p.components(AsInitial, AsFinalTarget) {
		states = states.join(p.region().values(*c.Field))
	}
	if p.untargeted {
		return states
	}
	return states.join(p.region().values(p.Target))
}

// onWalls returns about the range of one of the conditions' fields.
func (p *Problem) onWalls(field func(Condition) Field) Range {
	values := noValues
	for k, c := range p.Conditions {
		if f := field(c); f.Formula != nil {
			values = values.join(p.regionOf(k).values(f))
		}
	}
	return values
}

func (r Range) join(other Range) Range { return r.with(other.Low).with(other.High) }

// driven widens a range of states by about as much as the part of the source
// that the control does not cancel, being too costly or bounded, can move them.
func (p *Problem) driven(states Range) Range {
	r, eigenvalue := p.region(), p.region().values(p.Diffusion).Low*p.Eigenvalue()
	f := r.values(p.Source)
	cost := stiffness(p.Gamma.High*p.Equivalent.Gamma(), eigenvalue)
	down, up := min(0, f.Low)*cost/(1+cost), max(0, f.High)*cost/(1+cost)
	if p.Upper.Formula != nil {
		down = min(down, f.Low+r.values(p.Upper).Low)
	}
	if p.Lower.Formula != nil {
		up = max(up, f.High+r.values(p.Lower).High)
	}
	walls := p.onWalls(func(c Condition) Field { return c.Value })
	if !p.HasFixed() {
		for _, c := range p.LandmarkCases() {
			states = states.with(p.At(c).BaseState())
		}
		return states
	}
	return states.with(walls.Low + down/eigenvalue).with(walls.High + up/eigenvalue)
}

// requireCoercive requires ∂c/∂y > −λ₁, which makes the state operator strongly monotone, or ∂c/∂y ≥ 0,
// which gives it a maximum principle. With diffusion and convection, λ₁ stands for the least gain.
func (p *Problem) requireCoercive() error {
	if !p.Reaction.Formula.Uses(State) || p.Evolves() {
		return nil
	}
	slope, states := p.Reaction.Formula.Derivative(State), p.driven(p.states())
	r, eigenvalue := p.region().times(Param{State, states}), max(p.leastGain(p.heldEigenvalue()), math.SmallestNonzeroFloat64)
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

// requireContinuous refuses a formula that jumps with y, the region's last variable.
func (r region) requireContinuous(c *formula.Expr) error {
	y := len(r.variables) - 1
	program := r.compile(c)
	size := r.sample(program.At)
	step := 1e-9*r.variables[y].width() + 1e-14*r.variables[y].magnitude()
	switches := c.Switches("y")
	s := r.search(c)
	s.breadth = 2 + s.breadth/(1+len(switches))
	for _, change := range switches {
		level := r.compile(change)
		s.suspect = func(box []formula.Interval) bool { return level.Enclose(box...).Holds(0) }
		s.examine = func(at []float64) (float64, bool) {
			below, above := slices.Clone(at), slices.Clone(at)
			below[y], above[y] = at[y]-step, at[y]+step
			jump := math.Abs(program.At(above...) - program.At(below...))
			return -math.Abs(level.At(at...)), jump > 1e-4*size.width()+1e-12*size.magnitude()
		}
		if at, _ := s.run(); at != nil {
			return fmt.Errorf("the state equation is ill-posed: the formula jumps with y%s, so it may have no solution; smooth the step, as in (1+tanh((y-1)/0.1))/2 for y>1", s.where(at))
		}
	}
	return nil
}
