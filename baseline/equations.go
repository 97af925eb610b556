package baseline

import (
	"math"
	"slices"
	"sync"

	"pinnoc/baseline/element"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// equations are the first and second variations of the Lagrangian's integral over the cells or over a kind of wall, in the solver's unknowns.
type equations struct {
	// The terms that are at most quadratic give a load, and a matrix that does not depend on the field.
	load     linearForm // with the state equation's not yet scaled, so that it serves every γ
	constant [3]element.Tensor
	variable bilinearForm
	product  linearForm // of that matrix and the field

	// The others are linearised anew in each step.
	linear        bool // whether there are none
	nonlinear     linearForm
	exact, convex model
	reactive      bool       // whether there are others than those of the bounds
	reaction      linearForm // their remainder in the state equation
	stateTerm     stateTerm

	whole, drive linearForm // the residual, and the same but for a flux with constant coefficients
	symbol       *pointwise // the second derivatives by y and q, in the order of the blocks
	cost         *pointwise // the densities of tracking and sparsity, the control, the state and the tracking's weight
	// projection is the free control and the control, both before and after a step, the control's linear change, and the change of what multiplies it.
	projection *pointwise
	law        *formula.Program      // the control, in x1, x2, y, q and t
	laws       func() *formula.Batch // the same, for many points
	switching  []*formula.Program    // likewise; each vanishes at a kink of the law

	zoning    *zoning    // nil unless zones divide this integral; the control is then no function of the field
	byControl linearForm // the residual's derivative by it

	// Over time:
	timedLoad func() *timedLoad
	moved     *pointwise // y, u and q, and what a step changes in them; on a wall, only u
}

// lawNames are the variables of the control law.
var lawNames = [...]string{"x1", "x2", problem.State, problem.Adjoint, problem.Time}

// varies reports whether the Jacobian has coefficients that are not constant.
func (e *equations) varies() bool { return !e.linear || e.variable.positions != nil }

// control is u at p, where the field has that value.
func (e *equations) control(f *field, p point, v pair) float64 {
	if e.zoning != nil {
		return f.zoneValue(e.zoning.at(p))
	}
	return e.law.At(p.X1, p.X2, v.Y, v.Q, f.time)
}

// controlsOn is control at each of c's points. It reuses dst.
func (e *equations) controlsOn(c *cell, dst []float64, f *field, values []pair) []float64 {
	dst = dst[:0]
	if e.zoning != nil {
		for _, zone := range c.zonesAt(e.zoning) {
			dst = append(dst, f.zoneValue(zone))
		}
		return dst
	}
	for i := range c.lawColumns {
		c.lawColumns[i] = resized(c.lawColumns[i], len(values))
	}
	x1, x2, y, adjoint, t := c.lawColumns[0], c.lawColumns[1], c.lawColumns[2], c.lawColumns[3], c.lawColumns[4]
	for q, p := range c.Points {
		x1[q], x2[q], y[q], adjoint[q], t[q] = p.X1, p.X2, values[q].Y, values[q].Q, f.time
	}
	e.laws().Evaluate(&c.results, len(values), c.lawColumns[:])
	return append(dst, c.results.Columns[0]...)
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
	if s.root = math.Sqrt(gamma * s.Equivalent.Gamma()); gamma != s.Gamma {
		s.Instance = s.WithGamma(gamma)
	}
	if s.zoned() { // a few values make no layers, and their weight is not in the field's equations
		if s.root = 1 / s.slowestDecay(); s.cells != nil {
			return
		}
	}
	l, law, wall, wallLaw := s.Lagrangian, s.ControlLaw, s.WallLagrangian, s.WallLaw
	if e := s.Evolution; e != nil {
		l, law, wall, wallLaw = s.deriveStorage(e.Lagrangian()), e.ControlLaw, e.WallLagrangian, e.WallLaw
	}
	s.cells, s.walls = integral{s, problem.Cells, l, law()}.derive(), make([]*equations, len(s.Conditions))
	for k, c := range s.Conditions {
		if !c.Fixed() {
			s.walls[k] = integral{s, problem.Walls, wall(k), wallLaw(k)}.derive()
		}
	}
}

// deriveStorage takes the terms that join the times, and returns what is left of the Lagrangian for each moment.
func (s *solver) deriveStorage(l problem.Lagrangian) problem.Lagrangian {
	derive := func(constraint *formula.Expr) *equations {
		e, part := &equations{}, problem.Lagrangian{Tracking: l.Final, Effort: zero, Sparsity: zero, Constraint: constraint, Symbols: l.Symbols}
		in := integral{s, problem.Cells, part, zero}
		in.deriveLinear(e, part.Density())
		in.deriveControl(e)
		return e
	}
	s.storage, s.ends = derive(times(l.Variation(problem.State).Store, formula.Variable(problem.State))), derive(l.Initial)
	l.Constraint = l.Constraint.Bind(map[string]float64{problem.Rate(problem.State): 0})
	flow := l.Variation(problem.Adjoint).Value
	s.symmetric = !uses(flow, fieldNames[1][state], fieldNames[2][state])
	return l
}

// deriveOverTime adds what only a trajectory needs.
func (in integral) deriveOverTime(e *equations) {
	e.timedLoad = sync.OnceValue(func() *timedLoad { return in.newTimedLoad(e.load) })
	fields, steps, control := [2]*formula.Expr{zero, zero}, [2]*formula.Expr{zero, zero}, zero
	for unknown := 0; unknown < len(fields) && in.over == problem.Cells; unknown++ {
		fields[unknown], steps[unknown] = formula.Variable(fieldNames[0][unknown]), formula.Variable(stepNames[0][unknown])
	}
	if e.zoning == nil {
		control = in.scaled(formula.Variable(problem.Control))
	}
	e.moved = in.newPointwise(fields[state], control, fields[adjoint], steps[state], minus(stepped(control), control), steps[adjoint])
}

// An integral is one of those that make up the Lagrangian, with the law of its control.
type integral struct {
	*solver
	over       problem.Measure
	lagrangian problem.Lagrangian
	law        *formula.Expr
}

func (in integral) derive() *equations {
	e, density := &equations{}, in.lagrangian.Density()
	if in.zoned() && nonzero(in.law) {
		e.zoning, in.law = in.zoning, formula.Variable(problem.Control)
		e.byControl = in.newLinearForm(in.variation(density.Derivative(problem.Control), in.root))
	}
	quadratic, reaction, bounds := in.split(density)
	in.deriveLinear(e, quadratic)
	in.deriveNonlinear(e, reaction, bounds)
	in.deriveControl(e)
	if in.evolves() {
		in.deriveOverTime(e)
	}

	f := in.variation(density, in.root)
	e.whole = in.newLinearForm(f)
	if !slices.ContainsFunc(f.all()[2:], func(e *formula.Expr) bool { return uses(e, "x1", "x2") }) {
		f[1], f[2] = [2]*formula.Expr{zero, zero}, [2]*formula.Expr{zero, zero}
	}
	e.drive = in.newLinearForm(f)
	e.symbol = in.newPointwise(f[0][state].Derivative(problem.State), f[0][state].Derivative(problem.Adjoint), f[0][adjoint].Derivative(problem.Adjoint))
	return e
}

func (in integral) deriveControl(e *equations) {
	l, control := in.lagrangian, in.scaled(formula.Variable(problem.Control))
	compile := func(e *formula.Expr) *formula.Program { return e.Compile(lawNames[:]...) }
	tracking := in.scaled(l.Tracking)
	e.cost = in.newPointwise(tracking, in.scaled(l.Sparsity), control, formula.Variable(problem.State), tracking.Derivative(problem.State).Derivative(problem.State))
	if e.zoning != nil {
		return
	}
	e.laws = sync.OnceValue(func() *formula.Batch { return formula.NewBatch([]*formula.Expr{control}, lawNames[:]...) })
	if e.law = compile(control); polynomial(in.law, 1) || !in.kinked() {
		return
	}
	free, pull := in.scaled(l.FreeControl()), in.scaled(l.Constraint.Derivative(problem.Control)).Times(-1/in.weight)
	e.projection = in.newPointwise(free, stepped(free), control, stepped(control), differential(control, stepNames), differential(pull, stepNames))
	for _, level := range kinks(in.law, l.FreeControl(), in.Sparsity/in.Gamma) {
		e.switching = append(e.switching, compile(in.scaled(level)))
	}
}

func (in integral) deriveLinear(e *equations, density *formula.Expr) {
	rest, load := map[string]float64{}, in.variation(density, 1)
	for _, name := range fieldNames.all() {
		rest[name] = 0
	}
	e.load = in.newLinearForm(jetOf(func(k element.Derivative, unknown int) *formula.Expr { return load[k][unknown].Bind(rest) }))
	var variable []coefficient
	f := in.variation(density, in.root)
	for _, c := range hessian(f) {
		if value, ok := c.Constant(); ok && in.over == problem.Cells {
			e.constant[c.block()][c.k][c.l] = value
		} else {
			variable = append(variable, c)
		}
	}
	e.variable = in.newBilinearForm(variable)
	e.product = in.newLinearForm(jetOf(func(k element.Derivative, unknown int) *formula.Expr { return differential(f[k][unknown], fieldNames) }))
}

func (in integral) deriveNonlinear(e *equations, reaction, bounds *formula.Expr) {
	const leastCurvature = 0.1 // as a share of the tracking's
	f := in.variation(plus(reaction, bounds), in.root)
	e.nonlinear, e.reactive, e.linear = in.newLinearForm(f), nonzero(reaction), !nonzero(reaction) && !nonzero(bounds)
	coefficients, missed := hessian(f), remainder(f)
	e.exact = model{in.newBilinearForm(coefficients), in.newLinearForm(missed)}
	if i := slices.IndexFunc(coefficients, func(c coefficient) bool { return c.position == position{} }); i >= 0 {
		exact, tracking := coefficients[i].Expr, in.variation(in.lagrangian.Tracking, 1)[0][state].Derivative(problem.State)
		coefficients[i].Expr = formula.Call(formula.Max, exact, tracking.Times(leastCurvature-1))
		missed[0][state] = plus(missed[0][state], times(minus(coefficients[i].Expr, exact), formula.Variable(stepNames[0][state])))
	}
	e.convex = model{in.newBilinearForm(coefficients), in.newLinearForm(missed)}
	missed = remainder(in.variation(reaction, in.root))
	for k := range missed {
		missed[k][state] = zero
	}
	e.reaction = in.newLinearForm(missed)
	e.stateTerm = newStateTerm(in.variation(reaction.Bind(map[string]float64{problem.Control: 0, fieldNames[1][state]: 0, fieldNames[2][state]: 0}), in.root)[0][adjoint])
}

// split sorts a density's terms into those that are at most quadratic, those that only the law's kinks or the zones set apart, and the rest.
// Over time, the first have a matrix that stays the same.
func (in integral) split(density *formula.Expr) (quadratic, rest, bounds *formula.Expr) {
	quadratic, rest, bounds = zero, zero, zero
	for _, term := range summands(density) {
		switch controlled := term.Uses(problem.Control); {
		case !polynomial(term, 2) || controlled && in.law.Uses(problem.State):
			rest = plus(rest, term)
		case controlled && (!polynomial(in.law, 1) || in.law.Uses(problem.Control)):
			bounds = plus(bounds, term)
		case in.evolves() && slices.ContainsFunc(hessian(in.variation(term, 1)), func(c coefficient) bool { return timed(c.Expr) }):
			rest = plus(rest, term)
		default:
			quadratic = plus(quadratic, term)
		}
	}
	return quadratic, rest, bounds
}

// variation differentiates a part of the density. It divides the adjoint equation by the tracking's weight, and
// multiplies the state equation by a factor. The control is held, since the law makes it optimal.
func (in integral) variation(density *formula.Expr, factor float64) residual {
	present := variables(density)
	return jetOf(func(k element.Derivative, unknown int) *formula.Expr {
		if !slices.Contains(present, fieldNames[k][unknown]) {
			return zero
		}
		return in.scaled(density.Derivative(fieldNames[k][unknown])).Times([2]float64{1 / in.weight, factor}[unknown])
	})
}

// scaled writes out the control and the data, and makes the fields' names stand for y less the offset, and for q.
func (in integral) scaled(e *formula.Expr) *formula.Expr {
	meanings := map[string]*formula.Expr{problem.State: formula.Variable(problem.State).Minus(-in.offset)}
	for _, names := range fieldNames {
		meanings[names[adjoint]] = formula.Variable(names[adjoint]).Times(in.weight * in.root)
	}
	return in.lagrangian.Written(e.Substitute(map[string]*formula.Expr{problem.Control: in.law})).Substitute(meanings)
}

// hessian lists the residual's derivatives that do not vanish.
func hessian(f residual) (all []coefficient) {
	present := jetOf(func(k element.Derivative, unknown int) []string { return variables(f[k][unknown]) })
	for k := range element.Derivatives {
		for l := range element.Derivatives {
			for _, p := range []position{{state, state, k, l}, {state, adjoint, k, l}, {adjoint, adjoint, k, l}} {
				if !slices.Contains(present[k][p.row], fieldNames[l][p.column]) {
					continue
				}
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
			return minus(plus(e, differential(e, stepNames)), stepped(e))
		}
		return zero
	})
}
