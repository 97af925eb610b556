package problem

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Lumped is the problem for a state and a control that are each one number, and with no heat through fixed walls.
// It gives both solvers their first guess and their scales.
type Lumped struct {
	Weight   float64 // the integral of w, and the length of the tracked walls
	Target   float64 // its weighted mean,
	Variance float64 // and its weighted variance
	Support  float64 // the area or length on which the control acts

	lower, upper float64
	uncontrolled float64 // the share of the domain
	source       float64
	loss, gain   []func(y float64) float64 // terms of the heat that leaves (the cells' first), and of what enters for each unit of control
	gamma        float64
}

// Lumped returns the instance's.
func (in *Instance) Lumped() *Lumped { return in.lumped() }

func (in *Instance) lump() *Lumped {
	p := in.bound
	cells, l := cellRule(p.Domain, in.Spots()), &Lumped{gamma: p.Gamma.Low, lower: math.Inf(-1), upper: math.Inf(1)}
	var targets, weights []float64
	track := func(r rule, w, target Func) {
		for _, n := range r {
			targets, weights = append(targets, target.at(n.Point)), append(weights, n.weight*w.at(n.Point))
		}
	}
	track(cells.within(p.Domain, p.Observe.Formula), p.Observe.Func(), p.Target.Func())
	acting, one := rule{}, formula.Number(1)
	if !p.WallControl() {
		acting = cells.within(p.Domain, p.Control.Formula)
		l.Support, l.gain = acting.of(one)(0), append(l.gain, acting.of(one))
	}
	l.uncontrolled = max(1-l.Support/p.Domain.Area(), 0)
	l.source, l.loss = cells.sum(p.Source.Func()), append(l.loss, cells.of(p.linearisation().value))
	for _, s := range p.Stretches {
		c, r := p.Conditions[s.Condition], arcRule(p.Arc(s))
		if c.Tracked() {
			track(r, function(one), c.Target.Func())
		}
		if !c.Fixed() {
			l.loss = append(l.loss, r.of(c.Flux.Formula.Bind(map[string]float64{Control: 0}).Times(-1)))
		}
		if c.Controlled() {
			acting, l.Support, l.gain = r, l.Support+p.Arc(s).Length(), append(l.gain, r.of(c.Flux.Formula.Derivative(Control)))
		}
	}
	for bound, f := range map[*float64]Field{&l.lower: p.Lower, &l.upper: p.Upper} {
		if f.Formula != nil && len(acting) > 0 {
			*bound = acting.of(f.Formula)(0) / acting.of(one)(0)
		}
	}
	for i, w := range weights { // Welford's sums, which keep the digits of a large mean
		if l.Weight += w; w > 0 {
			step := targets[i] - l.Target
			l.Target += step * w / l.Weight
			l.Variance += w * step * (targets[i] - l.Target)
		}
	}
	l.Variance = max(l.Variance, 0) / max(l.Weight, math.SmallestNonzeroFloat64)
	return l
}

func total(terms []func(float64) float64, y float64) (sum float64) {
	for _, term := range terms {
		sum += term(y)
	}
	return sum
}

// Loss is the heat that leaves at a constant state without a control.
func (l *Lumped) Loss(y float64) float64 { return total(l.loss, y) - l.source }

// Conducted is the part of the loss that has to be conducted from where the control acts, by its size.
func (l *Lumped) Conducted(y float64) float64 {
	heat := math.Abs(l.loss[0](y)-l.source) * l.uncontrolled
	for _, wall := range l.loss[1:] {
		heat += math.Abs(wall(y))
	}
	return heat
}

// Gain is the heat that a control of 1 brings in.
func (l *Lumped) Gain(y float64) float64 { return total(l.gain, y) }

// Conductance is the slope of Loss.
func (l *Lumped) Conductance(y float64) float64 {
	step := 1e-6 * (math.Abs(y) + math.Sqrt(l.Variance) + 1e-20)
	return (total(l.loss, y+step) - total(l.loss, y-step)) / (2 * step)
}

// Control is what the control law gives at a constant state.
func (l *Lumped) Control(y float64) float64 {
	adjoint := l.Weight * (l.Target - y) / max(l.Conductance(y), 1e-100)
	return min(max(adjoint*l.Gain(y)/(l.gamma*l.Support), l.lower), l.upper)
}

// State is the optimal one that is nearest to the target.
func (l *Lumped) State() float64 {
	excess := func(y float64) float64 { return l.Loss(y) - l.Gain(y)*l.Control(y) }
	atTarget := excess(l.Target)
	for step := 1e-9 * (math.Abs(l.Target) + 1e-20); step < maxValue && atTarget != 0; step *= 2 {
		if y := l.Target - math.Copysign(step, atTarget); excess(y)*atTarget <= 0 {
			return bisect(excess, l.Target, y)
		}
	}
	return l.Target
}

// BaseState is the constant state about which the problem is linearised: the mean of g or, where no wall is fixed, the lumped state.
func (in *Instance) BaseState() float64 { return in.baseState() }

// slowest returns v, the distance from the fixed walls or else 1, whose Rayleigh quotient is a little above the operator's least eigenvalue.
func (l *Layout) slowest() (v Func, slope float64) {
	fixed := l.Arcs(Condition.Fixed)
	if fixed == nil {
		return function(formula.Number(1)), 0
	}
	return func(x1, x2 float64) float64 {
		_, distance := geometry.NearestArc(fixed, geometry.Point{X1: x1, X2: x2})
		return distance
	}, 1
}

// Eigenvalue is about the least eigenvalue of −Δ that vanishes on the fixed walls, leaving out the constant if there are none.
func (l *Layout) Eigenvalue() float64 {
	if !l.HasFlux() {
		return l.domain.Eigenvalue()
	}
	return l.eigenvalue()
}

func (l *Layout) findEigenvalue() float64 {
	v, slope := l.slowest()
	if slope == 0 {
		return math.Pow(math.Pi/l.domain.Bounds().Side(), 2)
	}
	return 0.8 * l.domain.Area() / cellRule(l.domain, nil).sum(func(x1, x2 float64) float64 { return v(x1, x2) * v(x1, x2) })
}

// requireHeld refuses walls under which the state has no level of its own, or runs away.
func (p *Problem) requireHeld() error {
	if !p.HasFlux() {
		return nil
	}
	for _, c := range p.landmarkCases() {
		in := p.At(c)
		v, slope := in.slowest()
		y, cells := in.BaseState(), cellRule(p.Domain, in.Spots())
		energy := func(r rule, coefficient *formula.Expr) float64 {
			f := coefficient.Func()
			return r.sum(func(x1, x2 float64) float64 { return f(x1, x2, y) * v(x1, x2) * v(x1, x2) })
		}
		o := in.bound.linearisation()
		held, slopes := slope*cells.of(o.diffusion)(y)+energy(cells, o.reaction), o.value.Uses(State)
		for _, s := range in.Stretches {
			if flux := in.Conditions[s.Condition].Flux.Formula; flux != nil {
				held -= energy(arcRule(in.Arc(s)), flux.Bind(map[string]float64{Control: 0}).Derivative(State))
				slopes = slopes || flux.Bind(map[string]float64{Control: 0}).Uses(State)
			}
		}
		switch {
		case slope == 0 && !slopes:
			return errors.New("the problem is ill-posed: no wall has a value, and no flux or reaction depends on y, so nothing sets the state's level; " +
				"fix a wall with y=, or let heat leave, as in flux=-10*(y-20)")
		case held < 0:
			return fmt.Errorf("the problem is ill-posed: near y = %.4g a warmer state draws in more heat, and so would run away; "+
				"flux is the heat that enters, so cooling has a minus sign, as in flux=-10*(y-20)", y)
		}
	}
	return nil
}

// landmarkCases are the middle of a family and both its ends.
func (p *Problem) landmarkCases() []Case {
	cases := []Case{p.Middle()}
	if n := p.NumVarying(); n > 0 {
		cases = append(cases, p.CaseAt(make([]float64, n)), p.CaseAt(slices.Repeat([]float64{1}, n)))
	}
	return cases
}
