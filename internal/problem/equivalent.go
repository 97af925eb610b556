package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// An Equivalent compares a problem with one that has w = 1 and its control in all cells, for which the rules of thumb
// are made. What lies on a wall or a small patch counts as spread over the inradius.
type Equivalent struct {
	Weight float64 // a typical w
	Spread float64 // the source that a control of 1 amounts to
	// Floor is added to its γ: zones keep the control from following finer waves, just as such a γ would.
	Floor float64
	// Curvature is what the misfit adds to that γ for the finest pattern of zones.
	Curvature float64
	// Felt is the share of a zone's effect that reaches what is tracked.
	Felt float64
	// Fading is that share for a source at x, but no less than Felt.
	Fading *formula.Expr
	extent float64 // the area over which it is spread, over the area or length on which the control acts
}

// Gamma is the factor that takes γ to the equivalent problem's.
func (e Equivalent) Gamma() float64 { return 1 / (e.Weight * e.Spread * e.Spread * e.extent) }

// Stiffening is the factor by which the Floor raises the equivalent γ.
func (e Equivalent) Stiffening() *formula.Expr {
	return formula.Template("1 + floor/gamma", map[string]*formula.Expr{"floor": formula.Number(e.Floor / e.Gamma()), "gamma": formula.Variable("gamma")})
}

func (p *Problem) findEquivalent() error {
	in, inradius, e := p.At(p.Middle()), p.Domain.Inradius(), Equivalent{Weight: 1, Spread: 1, Felt: 1, Fading: formula.Number(1), extent: 1}
	patch := inradius * inradius / 4
	if w, ok := in.bound.Observe.Formula.Constant(); ok {
		e.Weight = w
	} else {
		observed := cellRule(p.Domain, in.Spots()).within(p.Domain, in.bound.Observe.Formula)
		total := observed.sum(in.Observe)
		e.Weight = min(observed.sum(func(x1, x2 float64) float64 { return math.Pow(in.Observe(x1, x2), 2) })/total, total/patch)
	}
	if slices.ContainsFunc(p.Conditions, Condition.Tracked) {
		e.Weight += 1 / inradius
	}
	for _, s := range p.Sensors {
		e.Weight += s.Weight / p.Domain.Area()
	}
	if p.WallControl() {
		square := 0.0
		for _, s := range p.Stretches {
			if c, r, y := in.Conditions[s.Condition], arcRule(p.Arc(s)), in.Lumped().Target; c.Controlled() {
				gain := c.Flux.Formula.Derivative(Control)
				square += r.of(formula.Call(formula.Mul, gain, gain))(y) / math.Pow(1+in.Biot(s, y), 2)
			}
		}
		e.extent = max(inradius, patch/in.Lumped().Support)
		e.Spread = math.Sqrt(cmp.Or(square/in.Lumped().Support, 1)) / e.extent
	} else if spatial(p.acting()) {
		e.extent = max(1, patch/in.Lumped().Support)
		e.Spread = 1 / e.extent
	}
	if p.Zones != nil {
		slowest := max(p.Eigenvalue(), in.Cooling())
		finest := slowest + in.zoneEigenvalue()
		low, high := in.Typical().Gain(slowest), in.Typical().Gain(finest)
		e.Fading, e.Felt = in.fading(math.Pow(slowest*finest, 0.25))
		e.Floor, e.Curvature = 1/(low*high), 1/(high*high)
	}
	p.Equivalent = e
	return nil
}

// zoneEigenvalue is that of −Δ on the finest wave that the zones can follow.
func (in *Instance) zoneEigenvalue() float64 {
	var corners []geometry.Point
	for _, z := range in.Zones {
		corners = append(corners, z.Box.Min, z.Box.Max)
	}
	n, size := float64(len(in.Zones)), geometry.BoxAround(corners...).Size()
	spacing := max(math.Sqrt(size.X1*size.X2/n), max(size.X1, size.X2)/n)
	if in.WallControl() {
		spacing = in.Lumped().Support / n
	}
	return (n - 1) / n * math.Pow(math.Pi/spacing, 2)
}

// fading returns exp(−rate · the distance to what is tracked), as far as the farthest zone, and its value there.
func (in *Instance) fading(rate float64) (*formula.Expr, float64) {
	const most, faintest = 24, 1e-4
	tracked := cellRule(in.Domain, in.Spots()).within(in.Domain, in.bound.Observe.Formula)
	for _, s := range in.Sensors {
		tracked = append(tracked, node{Point: s.At})
	}
	for _, a := range in.Arcs(Condition.Tracked) {
		tracked = append(tracked, arcRule(a)...)
	}
	gap := func(x geometry.Point, from rule) float64 {
		least := math.Inf(1)
		for _, n := range from {
			least = min(least, n.Sub(x).Norm())
		}
		return least
	}
	felt := 1.0
	for _, z := range in.Zones {
		felt = max(min(felt, math.Exp(-rate*gap(z.Inside, tracked))), faintest)
	}
	if felt > 0.5 {
		return formula.Number(1), 1
	}
	fading, few := formula.Number(felt), rule{}
	for range min(most, len(tracked)) { // each as far from the others as can be
		next := slices.MaxFunc(tracked, func(a, b node) int { return cmp.Compare(gap(a.Point, few), gap(b.Point, few)) })
		a, b := offsets(next.Point)
		few, fading = append(few, next), formula.Template("max(f, exp(-k*sqrt(a^2 + b^2)))", map[string]*formula.Expr{"f": fading, "k": formula.Number(rate), "a": a, "b": b})
	}
	return fading, felt
}

// Biot is how much better a stretch with a flux passes heat than its material does over the inradius.
func (in *Instance) Biot(s Stretch, y float64) float64 {
	r, flux := arcRule(in.Arc(s)), in.Conditions[s.Condition].Flux.Formula.Bind(map[string]float64{Control: in.Lumped().Least()})
	return max(-r.of(flux.Derivative(State))(y), 0) * in.Domain.Inradius() / r.of(in.Materials[s.Material].Diffusion)(y)
}

// Cooling is what the walls add to each eigenvalue of −Δ with insulated walls: about the least eigenvalue under their own conditions.
func (in *Instance) Cooling() (eigenvalue float64) {
	if in.HasFixed() {
		eigenvalue = in.Eigenvalue()
	}
	for _, s := range in.Stretches {
		if !in.Conditions[s.Condition].Fixed() {
			biot := in.Biot(s, in.BaseState())
			eigenvalue += biot / (1 + biot) * in.Arc(s).Length() / (in.Domain.Inradius() * in.Domain.Area())
		}
	}
	return eigenvalue
}
