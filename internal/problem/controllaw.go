package problem

import "pinnoc/internal/problem/formula"

// FreeControl solves the gradient equation, which is linear in u: it is p/γ.
func (l Lagrangian) FreeControl() *formula.Expr {
	gradient := l.Variation(Control).Value
	inverse := formula.Call(formula.Div, formula.Number(1), gradient.Derivative(Control))
	return formula.Call(formula.Mul, gradient.Bind(map[string]float64{Control: 0}).Times(-1), inverse)
}

// ControlLaw is the control in the cells: a formula in the adjoint, the coordinates, γ and the parameters. It is 0 where the control does not act.
// With zones it is the law of a control that could vary in them, which serves for scales.
func (p *Problem) ControlLaw() *formula.Expr {
	return formula.Call(formula.Cond, p.Acts(), p.projected(p.Lagrangian().FreeControl(), formula.Number(1)), formula.Number(0))
}

// Acts is 1 where the control acts in the cells.
func (p *Problem) Acts() *formula.Expr {
	if p.WallControl() {
		return formula.Number(0)
	}
	return p.OnWalls(p.acting())
}

// WallLaw is the control on the stretches of one condition. It depends on the state too if the flux's factor of u does.
func (p *Problem) WallLaw(condition int) *formula.Expr {
	return p.RelaxedWallLaw(condition, formula.Number(1))
}

// RelaxedWallLaw is WallLaw with a share of β.
func (p *Problem) RelaxedWallLaw(condition int, share *formula.Expr) *formula.Expr {
	if !p.Conditions[condition].Controlled() {
		return formula.Number(0)
	}
	u := p.projected(p.WallLagrangian(condition).FreeControl(), share)
	if gain := p.OnWalls(p.Conditions[condition].Flux.Formula.Derivative(Control)); p.Bounded() && spatial(gain) && !gain.Uses(State) {
		u = formula.Call(formula.Cond, gain, u, formula.Number(0)) // a bound does not hold where the control does not act
	}
	return u
}

// Everywhere joins the control in the cells and that on the walls, for a model's field.
func (p *Problem) Everywhere(inCells *formula.Expr, onWall func(condition int) *formula.Expr) *formula.Expr {
	for k, c := range p.Conditions {
		if c.Controlled() {
			on := formula.Number(0)
			for _, arc := range p.ArcsOf(k) {
				on = formula.Call(formula.Or, on, near(arc, p.WallReach()))
			}
			inCells = formula.Call(formula.Cond, on, onWall(k), inCells)
		}
	}
	return inCells
}

// WallReach is the distance within which a point lies on a controlled wall, so that one typed with seven digits does.
func (l *Layout) WallReach() float64 { return 10 * l.domain.Resolution() }

// projected takes the free control to the admissible one, with a share of β.
func (p *Problem) projected(u, share *formula.Expr) *formula.Expr {
	return p.Proximal(u, formula.Call(formula.Div, p.unknowns()["gamma"], share), p.OnWalls(p.Lower.Formula), p.OnWalls(p.Upper.Formula))
}

// Proximal returns the u between the bounds that minimises curvature (u − v)²/2 + β|u|. Either bound may be nil.
func (p *Problem) Proximal(v, curvature, lower, upper *formula.Expr) *formula.Expr {
	if p.Sparse() {
		v = formula.Template("max(v - β/c, 0) + min(v + β/c, 0)", map[string]*formula.Expr{"v": v, "β": p.Sparsity.Formula, "c": curvature})
	}
	if lower != nil {
		v = formula.Call(formula.Max, v, lower)
	}
	if upper != nil {
		v = formula.Call(formula.Min, v, upper)
	}
	return v
}
