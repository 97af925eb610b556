package model

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// Instant is the share of the duration that tells the two sides of a switch apart.
const Instant = 1e-11

// An Onset is a time from which the solution has a layer that spreads as the root of its age: the state's after it, or the adjoint's before it.
type Onset struct {
	At       *graph.Expr
	Backward bool
}

// Start is the state's onset at t = 0.
func (d Data) Start() Onset { return Onset{At: d.Constant(0)} }

// End is the adjoint's at t = T.
func (d Data) End() Onset { return Onset{d.Constant(d.Problem.Duration), true} }

// Age is the time since an onset, and next to nothing before it.
func (d Data) Age(o Onset) *graph.Expr {
	age := d.Time().Sub(o.At)
	if o.Backward {
		age = age.Neg()
	}
	return age.Max(d.Constant(0)).Smooth().Plus(Instant * Instant * d.Problem.Duration)
}

// Since is 0 before an onset, and from then on a function that begins at 0.
func (d Data) Since(o Onset, f *graph.Expr) *graph.Expr {
	if o.Backward {
		return d.Time().Less(o.At).Select(f, d.Constant(0)).Smooth()
	}
	return o.At.Less(d.Time()).Select(f, d.Constant(0)).Smooth()
}

// Spread is 2√(κs/ρ) at the age s, for the coefficients at x.
func (d Data) Spread(o Onset, x geometry.Point) *graph.Expr {
	p := d.Problem
	diffusivity := formula.Call(formula.Div, p.Materials[p.MaterialAt(x)].Diffusion, p.Capacity.Formula)
	return d.Formula(diffusivity.Bind(map[string]float64{"x1": x.X1, "x2": x.X2})).Mul(d.Age(o)).Sqrt().Times(2)
}

// Layers is the product over the fixed walls of a profile of the distance over the spread.
func (d Data) Layers(o Onset, profile func(*graph.Expr) *graph.Expr) *graph.Expr {
	product := d.Constant(1)
	for _, a := range joined(d.Problem.Arcs(problem.Condition.Fixed)) {
		product = product.Mul(profile(d.ArcDistance(a).Div(d.Spread(o, Beside(d.Problem.Domain, a)))))
	}
	return product
}

// joined makes one of the stretches that follow each other on a wall.
func joined(arcs []geometry.Arc) (all []geometry.Arc) {
	for _, a := range arcs {
		if last := len(all) - 1; last >= 0 && all[last].Curve == a.Curve && (all[last].To == a.From || a.Curve.Radius > 0) {
			all[last].To = a.To
		} else {
			all = append(all, a)
		}
	}
	return all
}

// Beside is a point to the left of an arc's middle.
func Beside(domain *geometry.Domain, a geometry.Arc) geometry.Point {
	return a.At(0.4713).Add(a.Normal(0.4713).Scale(4 * domain.Resolution()))
}

// MeetsStart reports whether the model's form imposes the initial state. The loss does where that cannot be smoothed, as with samples.
func (d Data) MeetsStart() bool { return Smoothable(d.Problem.Initial) }

// Departure is y₀ − G at t = 0, smoothed as by diffusion, and 0 on the fixed walls from then on. If it is not 0 there to begin with, it clashes.
func (d Data) Departure(base *graph.Expr) (departure *graph.Expr, clashes bool) {
	departure, clashes = d.Constant(1), d.Clashes(d.Problem.Initial, 0)
	if d.MeetsStart() {
		departure = d.Diffused(d.Problem.Initial.Formula, d.Start()).Sub(base.When(d.Constant(Instant * d.Problem.Duration)))
	}
	if clashes || d.Problem.Initial.Formula == nil || len(d.Problem.Initial.Formula.Interfaces()) > 0 {
		departure = departure.Mul(d.Layers(d.Start(), Erf))
	}
	return departure, clashes
}

// Clashes reports whether a state differs from g on the fixed walls at a time, in any of a few cases.
func (d Data) Clashes(state problem.Field, t float64) bool {
	whole := d.Problem.Whole()
	return slices.ContainsFunc(whole.LandmarkCases(), func(c problem.Case) bool {
		in := d.Problem.At(c.At(min(max(t, Instant*whole.Duration), (1-Instant)*whole.Duration)))
		y, size, gap := state.At(whole.Values(c)), 0.0, 0.0
		for _, a := range in.Arcs(problem.Condition.Fixed) {
			for k := 0.31; k < 32; k++ {
				x := a.At(k / 32)
				within := whole.Domain.Project(x.Add(a.Normal(k / 32).Scale(whole.Domain.Inradius() / 2)))
				size, gap = max(size, math.Abs(y(within.X1, within.X2))), max(gap, math.Abs(y(x.X1, x.X2)-in.Boundary(x.X1, x.X2)))
			}
		}
		return gap > 1e-9*size
	})
}

// Started returns the part of the state that needs no training, given G: it is continuous in time, begins at the initial state if the
// form imposes that, and has the values g on the fixed walls. What is added to it fades within the time τ.
func (d Data) Started(base, tau *graph.Expr) *graph.Expr {
	p := d.Problem
	fading := func(o Onset) *graph.Expr { return d.Age(o).Div(tau).Neg().Exp() }
	gap, t, sum := Instant*p.Duration, d.Time(), d.Constant(0)
	if d.MeetsStart() {
		departure, _ := d.Departure(base)
		sum = departure.Mul(fading(d.Start()))
	}
	t = t.Max(d.Constant(gap))
	for _, at := range d.Jumps(p.WallValues()...) {
		after, o := at.Less(d.Time()), Onset{At: at}
		jump := base.When(at.Plus(gap)).Sub(base.When(at.Plus(-gap)))
		sum = sum.Sub(after.Select(jump.Mul(d.Layers(o, Erf)).Mul(fading(o)), d.Constant(0)))
		t = d.Time().Sub(at).Abs().Less(d.Constant(gap)).Select(after.Select(at.Plus(gap), at.Plus(-gap)), t) // whichever side the formula takes
	}
	return base.When(t).Add(sum).Smooth()
}

// Jumps are the times at which any of the data jumps.
func (d Data) Jumps(data ...*formula.Expr) (times []*graph.Expr) {
	var seen []float64
	for _, part := range problem.TimeParts(data...) {
		for _, s := range d.Problem.Switches(part) {
			if s.Jump && !slices.Contains(seen, s.Time) {
				seen, times = append(seen, s.Time), append(times, d.Formula(s.At))
			}
		}
	}
	return times
}

// Rise goes from 0 at an onset to 1, within the time τ.
func (d Data) Rise(o Onset, tau *graph.Expr) *graph.Expr {
	return d.Age(o).Div(tau).Neg().Exp().Neg().Plus(1)
}

// Envelopes are the factors by which the state's free part vanishes at t = 0 and the adjoint at t = T, where the form imposes that.
func (d Data) Envelopes(tau *graph.Expr) (state, adjoint *graph.Expr) {
	state, adjoint = d.Constant(1), d.Constant(1)
	if d.Problem.Evolves() && d.MeetsStart() {
		state = d.Rise(d.Start(), tau)
	}
	if d.Problem.Evolves() && !d.Problem.TracksEnd() {
		adjoint = d.Rise(d.End(), tau)
	}
	return state, adjoint
}
