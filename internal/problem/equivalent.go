package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// An Equivalent compares a problem with one that has w = 1 and its control in all cells, for which the rules of thumb
// are made. What lies on a wall or a small patch counts as spread over the inradius.
type Equivalent struct {
	Weight float64 // a typical w
	Spread float64 // the source that a control of 1 amounts to
	ZoneScales
	extent float64 // the area over which it is spread, over the area or length on which the control acts
}

// Gamma is the factor that takes γ to the equivalent problem's.
func (e Equivalent) Gamma() float64 { return 1 / (e.Weight * e.Spread * e.Spread * e.extent) }

// Stiffening is the factor by which the Floor raises the equivalent γ.
func (e Equivalent) Stiffening() *formula.Expr {
	return formula.Template("1 + floor/gamma", map[string]*formula.Expr{"floor": formula.Number(e.Floor / e.Gamma()), "gamma": formula.Variable("gamma")})
}

func (p *Problem) findEquivalent() error {
	in, inradius, e := p.At(p.Middle()), p.Domain.Inradius(), Equivalent{Weight: 1, Spread: 1, ZoneScales: ZoneScales{Felt: 1, Fading: formula.Number(1)}, extent: 1}
	patch := inradius * inradius / 4
	e.Weight = in.typicalWeight(in.bound.Observe.Formula, patch)
	if slices.ContainsFunc(p.Conditions, Condition.Tracked) {
		e.Weight += 1 / inradius
	}
	for _, s := range p.Sensors {
		e.Weight += s.Weight / p.Domain.Area()
	}
	if p.WallControl() {
		square := p.squaredWallGain(in)
		e.extent = max(inradius, patch/in.Lumped().Support)
		e.Spread = math.Sqrt(cmp.Or(square/in.Lumped().Support, 1)) / e.extent
	} else if spatial(p.acting()) {
		e.extent = max(1, patch/in.Lumped().Support)
		e.Spread = 1 / e.extent
	}
	if p.Zones != nil {
		e.ZoneScales = in.zoneScales()
	}
	if p.TracksEnd() { // which counts as a target over the slowest wave's time
		gain := in.Typical().Gain(max(in.Eigenvalue(), in.Cooling()))
		if e.Weight == 0 { // nothing hurries the state, however small γ is
			e.Floor = max(e.Floor, 1/(gain*gain))
		}
		e.Weight += in.typicalWeight(in.bound.FinalObserve.Formula, patch) * gain / p.Value(p.MeanOperator().Capacity(), p.Middle())
	}
	p.Equivalent = e
	return nil
}

// squaredWallGain is the integral along the walls of the square of the heat that a control of 1 brings in, in the middle case.
// Over time it is that at T/2, unless the control is all but cut off then.
func (p *Problem) squaredWallGain(in *Instance) float64 {
	const cutOff = 0.01
	y := in.Lumped().Target
	at := func(moment Case) (square float64) {
		for _, s := range p.Stretches {
			if c := p.Conditions[s.Condition]; c.Controlled() {
				gain := c.Flux.Formula.Bind(p.Values(moment)).Derivative(Control)
				square += roughArc(p.Arc(s)).of(formula.Call(formula.Mul, gain, gain))(y) / math.Pow(1+in.Biot(s, y), 2)
			}
		}
		return square
	}
	var gains []*formula.Expr
	for _, c := range p.Conditions {
		if c.Controlled() {
			gains = append(gains, c.Flux.Formula.Derivative(Control))
		}
	}
	middle, largest := at(p.Middle()), 0.0
	for _, moment := range p.moments(p.Whole().Middle(), early, gains...) {
		largest = max(largest, at(moment))
	}
	if middle < cutOff*largest {
		return largest
	}
	return middle
}

// typicalWeight is that of w where it counts, spread over a patch of some area if it has less.
func (in *Instance) typicalWeight(w *formula.Expr, patch float64) float64 {
	if constant, ok := w.Constant(); ok {
		return constant
	}
	observed, f := roughCells(in.Domain, in.Spots()).within(in.Domain, w), function(w)
	total := observed.sum(f)
	return min(observed.sum(func(x1, x2 float64) float64 { return math.Pow(f(x1, x2), 2) })/total, total/patch)
}
