package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// readContinuous reads a coefficient whose derivatives enter the equations.
func (p *Problem) readContinuous(text string) (*formula.Expr, error) {
	e, err := p.readInside(text)
	if err == nil && len(p.scope().crossingJumps(e)) > 0 {
		return nil, errors.New("it has a comparison or a branch cut that switches within the domain, and must not jump; write a kink with abs, min or max, and " + smoothTheStep)
	}
	return e, err
}

// requirePositive looks for a place where a coefficient is not.
func (p *Problem) requirePositive(symbol string, f Field) error {
	r := p.scope()
	value, s := r.compile(f.Formula), r.search(f.Formula)
	// Where it only touches zero, as x1^2 and sqrt(abs(x1)) do, no computed value need be 0.
	largest := r.sample(value.At).magnitude()
	least := 1e-12 * largest
	s.suspect = func(box []formula.Interval) bool { return value.Enclose(box...).Low <= least }
	s.examine = func(at []float64) (float64, bool) { return -value.At(at...), value.At(at...) <= least }
	s.closing = func(scores []float64) bool { return -scores[len(scores)-1] < 1e-3*largest }
	at, _ := s.run()
	if at == nil {
		return nil
	}
	fault := fmt.Sprintf("%s = %.4g%s", symbol, value.At(at...), s.where(at))
	if value.At(at...) > 0 {
		fault = symbol + " nearly vanishes" + s.where(s.rounded(at, 1e-5))
	}
	return fmt.Errorf("%s, and must be above 0 in the whole domain, walls included, and above 1e-12 of its largest value; "+
		"add a positive constant, or check the formula's sign", fault)
}

// readReaction requires c to be smooth among the states that the problem is likely to visit.
func (p *Problem) readReaction(text string) (*formula.Expr, error) {
	c, err := p.parse(text, append(p.scope().names(), State)...)
	if err != nil {
		return nil, err
	}
	return p.acceptInState(p.scope(), c)
}

// acceptInState refuses a formula that is not smooth in y, among those states.
func (p *Problem) acceptInState(r scope, c *formula.Expr) (*formula.Expr, error) {
	if !c.Uses(State) {
		return r.accept(c)
	}
	states := p.givenStates()
	r = r.times(Param{State, states})
	span := fmt.Sprintf("the target and boundary values lead to states from %.4g to %.4g", states.Low, states.High)
	c, flaw := r.requireFinite(c)
	if flaw != "" {
		return nil, fmt.Errorf("the formula %s, and %s; make it finite for all of them, as in log(max(y,0.01))", flaw, span)
	}
	slope := c.Derivative(State)
	for order, derivative := range []*formula.Expr{slope, slope.Derivative(State)} {
		if _, flaw := r.requireFinite(derivative); flaw != "" {
			return nil, fmt.Errorf("its %s derivative in y, which the solvers need, %s, and %s; round it off, as in y*(y^2+1e-6)^0.25 for y*sqrt(abs(y))",
				[]string{"first", "second"}[order], flaw, span)
		}
	}
	return c, r.requireContinuous(c)
}

// requireContinuous refuses a formula that jumps with y, the scope's last variable.
func (r scope) requireContinuous(c *formula.Expr) error {
	y := len(r.variables) - 1
	program := r.compile(c)
	size := r.sample(program.At)
	step := 1e-9*r.variables[y].width() + 1e-14*r.variables[y].magnitude()
	switches := c.Switches(State)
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
