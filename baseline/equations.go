package baseline

import (
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// equations are the Lagrangian's first and second variations, in the solver's unknowns.
type equations struct {
	// The terms that are at most quadratic give a load, and a matrix that does not depend on the field.
	load     linearForm // with the state equation's not yet scaled, so that it serves every γ
	constant [3]element.Tensor
	variable bilinearForm

	// The others are linearised anew in each step.
	nonlinear     linearForm
	exact, convex model
	reactive      bool       // whether there are others than those of the bounds
	reaction      linearForm // their remainder in the state equation
	stateTerm     stateTerm

	drive      linearForm         // the whole residual, but for a flux with constant coefficients
	cost       *pointwise         // the densities of tracking and effort, the control and the state
	projection *pointwise         // the free control and the control, both before and after a step, and the control's linear change
	switching  []*formula.Program // in x1, x2 and q; each vanishes where the control meets a bound
}

// A model is a linearisation of the nonlinear terms.
type model struct {
	jacobian  bilinearForm
	remainder linearForm // after a full Newton step, it is minus the residual
}

// residual holds f₀ and f₁ of the adjoint and the state equation, which are the variations by y and q.
type residual = jet[*formula.Expr]

// A coefficient is a second derivative of the Lagrangian.
type coefficient struct {
	position
	*formula.Expr
}

// setGamma derives the equations for a weight on the control.
func (s *solver) setGamma(gamma float64) {
	s.Instance, s.root, s.equations = s.WithGamma(gamma), math.Sqrt(gamma), &equations{}
	l := s.Lagrangian
	quadratic, reaction, bounds := s.split(l.Density())
	s.deriveLinear(quadratic)
	s.deriveNonlinear(reaction, bounds)

	drive := s.variation(l.Density(), s.root)
	if !slices.ContainsFunc(drive.all()[2:], func(e *formula.Expr) bool { return uses(e, "x1", "x2") }) {
		drive[1], drive[2] = [2]*formula.Expr{zero, zero}, [2]*formula.Expr{zero, zero}
	}
	s.drive = s.newLinearForm(drive)
	control, free := s.scaled(formula.Variable(problem.Control)), s.scaled(l.FreeControl())
	s.cost = s.newPointwise(s.scaled(l.Tracking), s.scaled(l.Effort), control, formula.Variable(problem.State))
	s.projection = s.newPointwise(free, stepped(free), control, stepped(control), differential(control))
	for _, bound := range s.Integrands() {
		if bound.Role == problem.AsBound {
			s.switching = append(s.switching, minus(free, bound.Formula).Compile("x1", "x2", problem.Adjoint))
		}
	}
}

func (s *solver) deriveLinear(density *formula.Expr) {
	rest, load := map[string]float64{}, s.variation(density, 1)
	for _, name := range fieldNames.all() {
		rest[name] = 0
	}
	s.load = s.newLinearForm(jetOf(func(k element.Derivative, unknown int) *formula.Expr { return load[k][unknown].Bind(rest) }))
	var variable []coefficient
	for _, c := range hessian(s.variation(density, s.root)) {
		if value, ok := c.Constant(); ok {
			s.constant[c.block()][c.k][c.l] = value
		} else {
			variable = append(variable, c)
		}
	}
	s.variable = s.newBilinearForm(variable)
}

func (s *solver) deriveNonlinear(reaction, bounds *formula.Expr) {
	const leastCurvature = 0.1 // as a share of the tracking's
	f := s.variation(plus(reaction, bounds), s.root)
	s.nonlinear, s.reactive = s.newLinearForm(f), nonzero(reaction)
	coefficients, missed := hessian(f), remainder(f)
	s.exact = model{s.newBilinearForm(coefficients), s.newLinearForm(missed)}
	if i := slices.IndexFunc(coefficients, func(c coefficient) bool { return c.position == position{} }); i >= 0 {
		exact, tracking := coefficients[i].Expr, s.scaled(s.Lagrangian.Tracking).Derivative(problem.State).Derivative(problem.State)
		coefficients[i].Expr = formula.Call(formula.Max, exact, tracking.Times(leastCurvature-1))
		missed[0][state] = plus(missed[0][state], times(minus(coefficients[i].Expr, exact), formula.Variable(stepNames[0][state])))
	}
	s.convex = model{s.newBilinearForm(coefficients), s.newLinearForm(missed)}
	missed = remainder(s.variation(reaction, s.root))
	for k := range missed {
		missed[k][state] = zero
	}
	s.reaction, s.stateTerm = s.newLinearForm(missed), newStateTerm(s.scaled(reaction))
}

// split sorts a density's terms into those that are at most quadratic, those that bounds make nonlinear, and the rest.
func (s *solver) split(density *formula.Expr) (quadratic, rest, bounds *formula.Expr) {
	quadratic, rest, bounds = zero, zero, zero
	for _, term := range summands(density) {
		switch {
		case s.bounded() && term.Uses(problem.Control):
			bounds = plus(bounds, term)
		case polynomial(term, 2):
			quadratic = plus(quadratic, term)
		default:
			rest = plus(rest, term)
		}
	}
	return quadratic, rest, bounds
}

// variation differentiates a part of the density, and multiplies the state equation by a factor.
// The control is held, since the law makes it optimal.
func (s *solver) variation(density *formula.Expr, factor float64) residual {
	return jetOf(func(k element.Derivative, unknown int) *formula.Expr {
		return s.scaled(density.Derivative(fieldNames[k][unknown])).Times([2]float64{1, factor}[unknown])
	})
}

// scaled writes out the control and the data, and makes the fields' names stand for y less the offset, and for q.
func (s *solver) scaled(e *formula.Expr) *formula.Expr {
	meanings := map[string]*formula.Expr{problem.State: formula.Variable(problem.State).Minus(-s.offset)}
	for _, names := range fieldNames {
		meanings[names[adjoint]] = formula.Variable(names[adjoint]).Times(s.root)
	}
	if e.Uses(problem.Control) {
		e = e.Substitute(map[string]*formula.Expr{problem.Control: s.ControlLaw()})
	}
	return s.Lagrangian.Written(e).Substitute(meanings)
}

// hessian lists the residual's derivatives that do not vanish.
func hessian(f residual) (all []coefficient) {
	for k := range element.Derivatives {
		for l := range element.Derivatives {
			for _, p := range []position{{state, state, k, l}, {state, adjoint, k, l}, {adjoint, adjoint, k, l}} {
				if e := f[k][p.row].Derivative(fieldNames[l][p.column]); nonzero(e) {
					all = append(all, coefficient{p, e})
				}
			}
		}
	}
	return all
}

// remainder is the residual's linearisation at a step, less its true value there.
func remainder(f residual) residual {
	return jetOf(func(k element.Derivative, unknown int) *formula.Expr {
		if e := f[k][unknown]; nonzero(e) {
			return minus(plus(e, differential(e)), stepped(e))
		}
		return zero
	})
}
