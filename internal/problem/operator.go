package problem

import (
	"math"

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
	l, flat := unforced.Lagrangian(), map[string]float64{Control: 0}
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

// Gain is the size of A on a wave that −Δ multiplies by λ, whatever its direction.
func (a Coefficients) Gain(lambda float64) float64 {
	return math.Hypot(a.Diffusion*lambda+a.Reaction, a.Velocity.Norm()*math.Sqrt(lambda/Dimensions))
}

// CoefficientsAt returns the coefficients at a point of the domain. It is safe for concurrent use.
func (in *Instance) CoefficientsAt(x geometry.Point) Coefficients { return in.coefficients()(x) }

func (in *Instance) compileCoefficients() func(geometry.Point) Coefficients {
	o := in.bound.linearisation()
	diffusion, b1, b2, reaction, y := o.diffusion.Func(), o.velocity[0].Func(), o.velocity[1].Func(), o.reaction.Func(), 0.0
	if o.reaction.Uses(State) {
		y = in.BoundaryMean()
	}
	return func(x geometry.Point) Coefficients {
		return Coefficients{diffusion(x.X1, x.X2, y), geometry.Point{X1: b1(x.X1, x.X2, y), X2: b2(x.X1, x.X2, y)}, max(reaction(x.X1, x.X2, y), 0)}
	}
}

// Typical returns the geometric mean of κ, a velocity of the mean speed, and c_y in the middle of the domain.
func (in *Instance) Typical() Coefficients { return in.typical() }

func (in *Instance) findTypical() Coefficients {
	typical := in.CoefficientsAt(in.Domain.Incentre())
	logarithm, speed, count := 0.0, 0.0, 0.0
	plane(in.Domain).sample(func(at ...float64) float64 {
		a := in.CoefficientsAt(place(at))
		logarithm, speed, count = logarithm+math.Log(a.Diffusion/typical.Diffusion), speed+a.Velocity.Norm(), count+1
		return 0
	})
	typical.Diffusion, typical.Velocity = typical.Diffusion*math.Exp(logarithm/count), geometry.Point{X1: speed / count}
	return typical
}

// LeastGain returns a number below which ‖Av‖/‖v‖ certainly does not fall without a reaction, in any case: it is
// min κ · λ₁ − max ∇·b / 2, by testing with v. It may be negative.
func (p *Problem) LeastGain() float64 { return p.leastGain(p.Domain.EigenvalueBound()) }

func (p *Problem) leastGain(eigenvalue float64) float64 {
	o := p.linearisation()
	divergence := formula.Call(formula.Add, o.velocity[0].Derivative("x1"), o.velocity[1].Derivative("x2"))
	return -p.region().greatest(o.diffusion.Times(-1))*eigenvalue - p.region().greatest(divergence)/2
}

// greatest bounds a formula from above, by its enclosures on a few hundred boxes of the region.
func (r region) greatest(e *formula.Expr) float64 {
	const splits = 256
	s, program := r.search(e), r.compile(e)
	s.suspect = func([]formula.Interval) bool { return true }
	s.examine = func([]float64) (float64, bool) { return 0, false }
	cells := []cell{{box: r.box(), score: program.Enclose(r.box()...).High}}
	for n := 0; ; n++ {
		top := 0
		for i := range cells {
			if cells[i].score > cells[top].score {
				top = i
			}
		}
		if n == splits || len(s.axes) == 0 {
			return cells[top].score
		}
		halves := s.halves(cells[top])
		cells[top].score = math.Inf(-1)
		for _, half := range halves {
			half.score = program.Enclose(half.box...).High
			cells = append(cells, half)
		}
	}
}

// Poisson reports whether the state equation is −Δy = u + f.
func (p *Problem) Poisson() bool {
	o := p.linearisation()
	return p.Linear() && o.diffusion.String() == "1" && o.velocity[0].String() == "0" && o.velocity[1].String() == "0"
}
