package problem

import (
	"math"
	"sync"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A linearisation is the state equation's derivative by the state, −∇·(κ∇·) + b·∇ + c_y, read off the
// Lagrangian. Its parts are formulas in the coordinates, γ, the parameters and the state.
type linearisation struct {
	diffusion, reaction *formula.Expr
	velocity            [Dimensions]*formula.Expr
	value               *formula.Expr // of the terms without a derivative, a control or a source
}

func (p *Problem) linearisation() (o linearisation) {
	unforced := *p
	unforced.Source = Field{Formula: formula.Number(0)}
	l, flat := unforced.Lagrangian(), map[string]float64{Control: 0, Rate(State): 0}
	equation := l.Variation(Adjoint)
	for axis := range Dimensions {
		flat[Slope(State, axis)] = 0
	}
	part := func(e *formula.Expr) *formula.Expr { return l.Written(e.Bind(flat)) }
	for axis := range o.velocity {
		o.velocity[axis] = part(equation.Value.Derivative(Slope(State, axis)))
	}
	o.diffusion, o.reaction, o.value = part(equation.Flux[0].Derivative(Slope(State, 0))), part(equation.Value.Derivative(State)), part(equation.Value)
	return o
}

// Coefficients are those of the linearised state operator A = −∇·(κ∇·) + b·∇ + c_y at one place. They set every scale of both solvers.
type Coefficients struct {
	Diffusion float64
	Velocity  geometry.Point
	Reaction  float64 // c_y at the mean of g, or 0 if that is negative
}

// Two rules of thumb give every scale. The gain is the size of A on a wave that −Δ multiplies by λ, whatever its direction.
// Layers along walls and jumps are 3.5 (γκ²)^¼ wide, but at most the inradius ρ, and 3 √(κ/(c_y + |b|/ρ)).
const (
	gainRule       = "sqrt((κ*λ + c_y)^2 + b^2*λ/2)"
	layerWidthRule = "1/sqrt(sqrt(1/(3.5^4*gamma*κ^2) + 1/ρ^4 + ((c_y + b/ρ)/(9*κ))^2))"
)

var gainOf = sync.OnceValue(func() *formula.Program {
	v := formula.Variable
	return MeanOperator{diffusion: v("κ"), speed: v("b"), reaction: v("c_y")}.apply(gainRule, v("λ")).Compile("κ", "b", "c_y", "λ")
})

// Gain is the size of A on a wave that −Δ multiplies by λ.
func (a Coefficients) Gain(lambda float64) float64 {
	return gainOf().At(a.Diffusion, a.Velocity.Norm(), a.Reaction, lambda)
}

// CoefficientsAt returns the coefficients at a point of the domain. It is safe for concurrent use.
func (in *Instance) CoefficientsAt(x geometry.Point) Coefficients { return in.coefficients()(x) }

func (in *Instance) compileCoefficients() func(geometry.Point) Coefficients {
	o := in.bound.linearisation()
	diffusion, b1, b2, reaction, y := o.diffusion.Func(), o.velocity[0].Func(), o.velocity[1].Func(), o.reaction.Func(), 0.0
	if o.reaction.Uses(State) {
		y = in.BaseState()
	}
	return func(x geometry.Point) Coefficients {
		return Coefficients{diffusion(x.X1, x.X2, y), geometry.Point{X1: b1(x.X1, x.X2, y), X2: b2(x.X1, x.X2, y)}, max(reaction(x.X1, x.X2, y), 0)}
	}
}

// Coefficients returns κ and b as formulas in the coordinates, γ and the parameters.
func (p *Problem) Coefficients() (diffusion *formula.Expr, velocity [Dimensions]*formula.Expr) {
	o := p.linearisation()
	return o.diffusion, o.velocity
}

// Forcing returns what drives a constant state y without a control: f − c(x, y).
func (in *Instance) Forcing() func(x1, x2, y float64) float64 {
	f, c := in.bound.Source.Func(), in.Reaction()
	return func(x1, x2, y float64) float64 { return f(x1, x2) - c(x1, x2, y) }
}

// Reaction returns c(x, y).
func (in *Instance) Reaction() func(x1, x2, y float64) float64 {
	return in.bound.linearisation().value.Func()
}

// A MeanOperator is A with its coefficients averaged over the domain, as formulas in γ and the parameters:
// the geometric mean of κ (between materials the harmonic one), the root mean square of b, and c_y in the middle of the domain and of the family.
type MeanOperator struct {
	diffusion, speed, reaction *formula.Expr
	problem                    *Problem
}

// slowestRate is the size of ∂/∂t on the slowest wave within a duration of 1, which is a quarter of a sine.
const slowestRate = math.Pi / 2

// MeanOperator returns the problem's. Over time, its c_y includes ρ times the slowest rate.
func (p *Problem) MeanOperator() MeanOperator {
	p = p.Snapshots()
	return p.meanOperator(p.At(p.Middle()))
}

// Capacity is the mean of ρ.
func (m MeanOperator) Capacity() *formula.Expr {
	return m.problem.Mean(m.problem.Capacity)
}

func (p *Problem) meanOperator(middle *Instance) MeanOperator {
	o := p.linearisation()
	m := MeanOperator{o.diffusion, formula.Template("b1^2 + b2^2", map[string]*formula.Expr{"b1": o.velocity[0], "b2": o.velocity[1]}),
		formula.Number(middle.CoefficientsAt(p.Domain.Incentre()).Reaction), p}
	if p.Evolves() {
		m.reaction = formula.Call(formula.Add, m.reaction, m.Capacity().Times(slowestRate/p.Duration))
	}
	if p.Seams != nil { // the worst conductor has the thinnest layers
		m.diffusion = formula.Call(formula.Pow, p.average(formula.Call(formula.Pow, m.diffusion, formula.Number(-1))), formula.Number(-1))
	} else if spatial(m.diffusion) {
		m.diffusion = formula.Call(formula.Exp, p.average(formula.Call(formula.Log, m.diffusion)))
	}
	if p.timeIsParam { // the scales hold for all times
		m.speed = m.speed.Bind(map[string]float64{Time: p.Duration / 2})
	}
	if spatial(m.speed) {
		m.speed = p.average(m.speed)
	}
	m.speed = formula.Call(formula.Sqrt, m.speed)
	return m
}

func (m MeanOperator) apply(rule string, lambda *formula.Expr) *formula.Expr {
	meanings := map[string]*formula.Expr{"κ": m.diffusion, "b": m.speed, "c_y": m.reaction, "λ": lambda, "gamma": formula.Variable("gamma")}
	if m.problem != nil {
		meanings["ρ"], meanings["gamma"] = formula.Number(m.problem.Domain.Inradius()), meanings["gamma"].Times(m.problem.Equivalent.Gamma()).Minus(-m.problem.Equivalent.Floor)
	}
	return formula.Template(rule, meanings)
}

// Gain is the size of A on a wave that −Δ multiplies by λ.
func (m MeanOperator) Gain(lambda float64) *formula.Expr {
	return m.apply(gainRule, formula.Number(lambda))
}

// Diffusion is the mean of κ.
func (m MeanOperator) Diffusion() *formula.Expr { return m.diffusion }

// LayerWidth is the width of the solution's layers, but for those that the flow crosses.
func (m MeanOperator) LayerWidth() *formula.Expr { return m.apply(layerWidthRule, nil) }

// At returns the coefficients in one case, with the velocity along x₁.
func (m MeanOperator) At(c Case) Coefficients {
	if len(c.Params) < len(m.problem.Params) {
		c = c.At(m.problem.Duration / 2)
	}
	value := func(e *formula.Expr) float64 { return m.problem.Value(e, c) }
	return Coefficients{value(m.diffusion), geometry.Point{X1: value(m.speed)}, value(m.reaction)}
}

// Typical returns the coefficients of the mean operator.
func (in *Instance) Typical() Coefficients { return in.typical() }

func (in *Instance) findTypical() Coefficients {
	return in.bound.meanOperator(in).At(in.bound.Middle())
}

// LayerWidth is that of the mean operator.
func (in *Instance) LayerWidth() float64 {
	return in.bound.Value(in.bound.meanOperator(in).LayerWidth(), in.bound.Middle())
}

// leastGain returns a number below which ‖Av‖/‖v‖ certainly does not fall without a reaction, in any case: it is
// min κ · λ₁ − max ∇·b / 2, by testing with v. It may be negative.
func (p *Problem) leastGain(eigenvalue float64) float64 {
	o := p.linearisation()
	divergence := formula.Call(formula.Add, o.velocity[0].Derivative("x1"), o.velocity[1].Derivative("x2")).Expanded()
	return p.scope().least(o.diffusion)*eigenvalue - p.scope().greatest(divergence)/2
}

// Coercivity returns numbers with ⟨Av, v⟩ ≥ gain ‖v‖² and ⟨Av, v⟩ ≥ diffusion ‖∇v‖², for every v that vanishes on the walls.
// It reports whether the state equation is linear and stationary, all walls are fixed, and both are positive.
func (in *Instance) Coercivity() (gain, diffusion float64, ok bool) {
	o, r := in.bound.linearisation(), in.bound.scope()
	if !in.bound.Linear() || in.HasFlux() || in.bound.Evolves() {
		return 0, 0, false
	}
	gain = in.bound.leastGain(in.Domain.EigenvalueBound()) + r.least(o.reaction)
	diffusion = min(r.least(o.diffusion), gain/in.Domain.EigenvalueBound())
	return gain, diffusion, diffusion > 0
}
