package problem

import (
	"fmt"
	"strings"

	"pinnoc/internal/problem/formula"
)

// The problem is stated here, and nowhere else: the densities of the parts of the cost, and the
// state equation −∇·(κ∇y) + b·∇y + c = u + f, tested with the adjoint p. A suffix _k is the derivative by x_k.
const (
	tracking      = "w*(y - y_d)^2/2"
	effort        = "gamma*u^2/2"
	sparsity      = "β*abs(u)"
	stateEquation = "κ*(y_1*p_1 + y_2*p_2) + (b1*y_1 + b2*y_2 + c - u - f)*p"

	// Integration by parts leaves −κ ∂y/∂n p on the walls, and p = 0 where y is fixed.
	wallTracking  = "(y - target)^2/2"
	wallCondition = "-flux*p"

	sensorTracking = "weight*(y - reading)^2/2"

	// Over time, the state equation gains ρ ∂y/∂t. The last two are integrals over the domain at t = 0 and at t = T.
	storage          = "ρ*dy_dt*p"
	initialCondition = "ρ*(y - y_0)*p"
	finalTracking    = "w_T*(y - y_T)^2/2"
)

// Dimensions is the number of coordinates.
const Dimensions = 2

// The fields' names in a density. Users' formulas can name the state alone, and no parameter can be called as the others are.
const (
	State   = "y"
	Control = "$u"
	Adjoint = "$p"
)

// Slope names a field's derivative along an axis, counted from 0.
func Slope(field string, axis int) string { return fmt.Sprintf("%s_%d$", field, axis+1) }

// Rate names a field's derivative by time.
func Rate(field string) string { return field + "_t$" }

// A Measure is what an integral runs over.
type Measure int

// The measures.
const (
	Cells Measure = iota
	Walls
	Seams
	Zones
	Sensors
	Ends // the domain at t = 0 or at t = T
)

// A Lagrangian is the densities, in the cells or on a wall, of L = J + ⟨state equation, p⟩. They are formulas in the fields and
// their slopes, the coordinates, γ, the parameters and Symbols.
type Lagrangian struct {
	Tracking, Effort, Constraint *formula.Expr
	// Sparsity is the rest of the cost. It has no derivative at u = 0, and so enters by the control law, as the bounds do.
	Sparsity *formula.Expr
	// Initial and Final are the densities at t = 0 and at t = T. Only the cells of the Snapshots have them, and the term of the state's rate.
	Initial, Final *formula.Expr
	// Symbols are the data that stand in it by name. Constants, and data that depend on the state, are written out.
	Symbols map[string]Field
}

// Lagrangian returns the problem's.
func (p *Problem) Lagrangian() Lagrangian {
	l := Lagrangian{Symbols: map[string]Field{}}
	meanings := p.unknowns()
	for _, c := range p.components(inCells...) {
		name := strings.ToLower(c.symbol) // as formulas are read
		if meanings[name] = c.Formula; c.Formula == nil || c.Formula.Op != formula.Const && !c.Formula.Uses(State) {
			meanings[name], l.Symbols["$"+c.symbol] = formula.Variable("$"+c.symbol), *c.Field
		}
	}
	l.Tracking, l.Effort, l.Constraint = formula.Template(tracking, meanings), formula.Template(effort, meanings), formula.Template(stateEquation, meanings)
	l.Sparsity = formula.Template(sparsity, meanings)
	if p.timeIsParam {
		l.Constraint = formula.Call(formula.Add, l.Constraint, formula.Template(storage, meanings))
		l.Initial, l.Final = formula.Template(initialCondition, meanings), formula.Number(0)
	}
	if p.timeIsParam && p.TracksEnd() {
		l.Final = formula.Template(finalTracking, meanings)
	}
	return l
}

// WallLagrangian returns the densities on the stretches of one condition. They have no symbols.
func (p *Problem) WallLagrangian(condition int) Lagrangian {
	c, meanings, zero := p.Conditions[condition], p.unknowns(), formula.Number(0)
	meanings["target"], meanings["flux"] = p.OnWalls(c.Target.Formula), p.OnWalls(c.Flux.Formula)
	density := func(present bool, text string) *formula.Expr {
		if !present {
			return zero
		}
		return formula.Template(text, meanings)
	}
	return Lagrangian{Tracking: density(c.Tracked(), wallTracking), Effort: density(c.Controlled(), effort), Constraint: density(c.Free(), wallCondition),
		Sparsity: density(c.Controlled(), sparsity)}
}

// The names of a sensor's values in its density.
const (
	Reading = "$reading"
	Weight  = "$weight"
)

// SensorTracking is a sensor's cost but for its scatter: a formula in the State, its Reading and its Weight.
func SensorTracking() *formula.Expr {
	return formula.Template(sensorTracking, map[string]*formula.Expr{"y": formula.Variable(State), "reading": formula.Variable(Reading), "weight": formula.Variable(Weight)})
}

// unknowns gives the names of the fields, of γ and of β their meanings.
func (p *Problem) unknowns() map[string]*formula.Expr {
	meanings := map[string]*formula.Expr{"β": p.Sparsity.Formula}
	for name, field := range map[string]string{"y": State, "u": Control, "p": Adjoint} {
		meanings[name], meanings["d"+name+"_dt"] = formula.Variable(field), formula.Variable(Rate(field))
		for axis := range Dimensions {
			meanings[fmt.Sprint(name, "_", axis+1)] = formula.Variable(Slope(field, axis))
		}
	}
	if meanings["gamma"] = formula.Variable("gamma"); p.Gamma.Fixed() {
		meanings["gamma"] = formula.Number(p.Gamma.Low)
	}
	return meanings
}

// Density is the sum of the three smooth ones.
func (l Lagrangian) Density() *formula.Expr {
	return formula.Call(formula.Add, formula.Call(formula.Add, l.Tracking, l.Effort), l.Constraint)
}

// A Form is the variation of the Lagrangian by a field, ∫ f₀ v + f₁·∇v + f₂ ∂v/∂t. Its equation is f₀ − ∇·f₁ − ∂f₂/∂t = 0.
type Form struct {
	Value *formula.Expr   // f₀
	Flux  []*formula.Expr // f₁
	Store *formula.Expr   // f₂
}

// Variation gives the state equation for the Adjoint, the adjoint equation for the State, and the gradient equation for the Control.
func (l Lagrangian) Variation(field string) Form {
	density := l.Density()
	f := Form{Value: density.Derivative(field).Collected(), Store: density.Derivative(Rate(field)).Collected()}
	for axis := range Dimensions {
		f.Flux = append(f.Flux, density.Derivative(Slope(field, axis)).Collected())
	}
	return f
}

// Written returns a part of the Lagrangian with the formulas of its symbols written out. Samples stay symbols.
func (l Lagrangian) Written(e *formula.Expr) *formula.Expr {
	meanings := map[string]*formula.Expr{}
	for symbol, f := range l.Symbols {
		if f.Formula != nil {
			meanings[symbol] = f.Formula
		}
	}
	return e.Substitute(meanings)
}
