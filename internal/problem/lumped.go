package problem

import (
	"math"

	"pinnoc/internal/problem/formula"
)

// Lumped is the problem for a state and a control that are each one number, and with no heat through fixed walls.
// It gives both solvers their first guess and their scales.
type Lumped struct {
	Weight   float64 // the integral of w, the length of the tracked walls, and the sensors' weights
	Target   float64 // its weighted mean,
	Variance float64 // and its weighted variance
	Support  float64 // the area or length on which the control acts

	lower, upper float64
	uncontrolled float64 // the share of the domain
	source       float64
	loss, gain   []func(y float64) float64 // terms of the heat that leaves (the cells' first), and of what enters for each unit of control
	far          []func(y float64) float64 // the terms of the walls that are not controlled
	gamma        float64
}

// Lumped returns the instance's.
func (in *Instance) Lumped() *Lumped { return in.lumped() }

func (in *Instance) lump() *Lumped {
	p := in.bound
	cells, l := roughCells(p.Domain, in.Spots()), &Lumped{gamma: p.Gamma.Low, lower: math.Inf(-1), upper: math.Inf(1)}
	var targets, weights []float64
	track := func(r roughRule, w, target Func) {
		for _, n := range r {
			targets, weights = append(targets, target.at(n.Point)), append(weights, n.weight*w.at(n.Point))
		}
	}
	track(cells.within(p.Domain, p.Observe.Formula), p.Observe.Func(), p.Target.Func())
	if p.TracksEnd() {
		track(cells.within(p.Domain, p.FinalObserve.Formula), function(p.FinalObserve.Formula.Times(1/p.Duration)), p.FinalTarget.Func())
	}
	for _, s := range p.Sensors {
		targets, weights = append(targets, s.Reading), append(weights, s.Weight)
	}
	acting, one := roughRule{}, formula.Number(1)
	if !p.WallControl() {
		acting = cells.within(p.Domain, p.acting())
		l.Support, l.gain = acting.of(one)(0), append(l.gain, acting.of(one))
	}
	l.uncontrolled = max(1-l.Support/p.Domain.Area(), 0) // no wall is in Support yet
	l.source, l.loss = cells.sum(p.Source.Func()), append(l.loss, cells.of(p.linearisation().value))
	if p.Evolves() { // one implicit step over the whole duration
		rho, initial := p.Capacity.Func(), p.Initial.Func()
		capacity, heat := cells.sum(rho), cells.sum(func(x1, x2 float64) float64 { return rho(x1, x2) * initial(x1, x2) })
		reaction := l.loss[0]
		l.loss[0] = func(y float64) float64 { return reaction(y) + (capacity*y-heat)/p.Duration }
	}
	for _, s := range p.Stretches {
		c, r := p.Conditions[s.Condition], roughArc(p.Arc(s))
		if c.Tracked() {
			track(r, function(one), c.Target.Func())
		}
		if c.Free() {
			l.loss = append(l.loss, r.of(c.Flux.Formula.Bind(map[string]float64{Control: 0}).Times(-1)))
			if !c.Controlled() {
				l.far = append(l.far, l.loss[len(l.loss)-1])
			}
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
func (l *Lumped) Conducted(y float64) (heat float64) {
	heat = math.Abs(l.loss[0](y)-l.source) * l.uncontrolled
	for _, wall := range l.far {
		heat += math.Abs(wall(y))
	}
	return heat
}

// Gain is the heat that a control of 1 brings in.
func (l *Lumped) Gain(y float64) float64 { return total(l.gain, y) }

// Least is the admissible control that is nearest to 0.
func (l *Lumped) Least() float64 { return min(max(0, l.lower), l.upper) }

// Conductance is the slope of the heat that leaves under that control.
func (l *Lumped) Conductance(y float64) float64 {
	step := 1e-6 * (math.Abs(y) + math.Sqrt(l.Variance) + 1e-20)
	leaves := func(y float64) float64 { return total(l.loss, y) - l.Least()*l.Gain(y) }
	for step < 1 && math.Abs(leaves(y+step)-leaves(y-step)) < 1e-9*math.Abs(leaves(y)) { // lost in rounding, as near a target of 0
		step *= 100
	}
	return (leaves(y+step) - leaves(y-step)) / (2 * step)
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
