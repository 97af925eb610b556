package graph

import (
	"pinnoc/internal/formula"
	"pinnoc/internal/problem"
)

// Data declares a problem's data as nodes. Whatever is fixed is a constant; γ
// and the parameters of a family are values of each point.
type Data struct {
	*Graph
	Problem *problem.Problem
}

// For starts a graph for the problem.
func For(p *problem.Problem) Data { return Data{New(), p} }

func (d Data) variable(r problem.Range, input int) *Expr {
	if r.Fixed() {
		return d.Constant(r.Low)
	}
	return d.input(input)
}

// Gamma is the control cost γ.
func (d Data) Gamma() *Expr { return d.variable(d.Problem.Gamma, inputGamma) }

// Target is y_d.
func (d Data) Target() *Expr { return d.field(d.Problem.Target) }

// Source is f.
func (d Data) Source() *Expr { return d.field(d.Problem.Source) }

// Reaction is c(x, y).
func (d Data) Reaction(y *Expr) *Expr { return d.formula(d.Problem.Reaction, d.X1(), d.X2(), y) }

// ReactionSlope is ∂c/∂y at (x, y).
func (d Data) ReactionSlope(y *Expr) *Expr {
	return d.formula(d.Problem.Reaction.Derivative("y"), d.X1(), d.X2(), y)
}

// Formula is a formula in the coordinates, γ and the parameters.
func (d Data) Formula(f *formula.Expr) *Expr { return d.formula(f, d.X1(), d.X2(), nil) }

// Control is the γ⁻¹p layer, which solves the gradient equation: u = clip(p/γ, a, b).
func (d Data) Control(p *Expr) *Expr {
	u := p.Mul(d.Gamma().Inverse())
	if a := d.Problem.Lower; a != nil {
		u = u.Max(d.Formula(d.Problem.OnWalls(a)))
	}
	if b := d.Problem.Upper; b != nil {
		u = u.Min(d.Formula(d.Problem.OnWalls(b)))
	}
	return u
}

func (d Data) field(f problem.Field) *Expr {
	if f.Samples != nil {
		return d.node(opSamples, attributes{data: source{samples: f.Samples}}, d.X1(), d.X2())
	}
	return d.Formula(f.Formula)
}

var formulaOps = map[formula.Op]op{
	formula.Add: opAdd, formula.Sub: opSub, formula.Mul: opMul, formula.Div: opDiv, formula.Pow: opPow, formula.Neg: opNeg,
	formula.Less: opLess, formula.LessEq: opLessEq, formula.Equal: opEqual, formula.Cond: opSelect,
	formula.Sin: opSin, formula.Cos: opCos, formula.Exp: opExp, formula.Log: opLog, formula.Sqrt: opSqrt,
	formula.Abs: opAbs, formula.Tanh: opTanh, formula.Atan2: opAtan2,
}

func (d Data) formula(f *formula.Expr, x1, x2, y *Expr) *Expr {
	variables := map[string]*Expr{"x1": x1, "x2": x2, "y": y, "gamma": d.Gamma()}
	for k, param := range d.Problem.Params {
		variables[param.Name] = d.variable(param.Range, inputFirstParam+k)
	}
	zero, one := d.Constant(0), d.Constant(1)
	truth := func(e *Expr) *Expr { return d.apply(opSelect, e, one, zero) }
	done := map[*formula.Expr]*Expr{} // a derivative shares its subtrees
	var convert func(*formula.Expr) *Expr
	convert = func(f *formula.Expr) (e *Expr) {
		if e, ok := done[f]; ok {
			return e
		}
		defer func() { done[f] = e }()
		args := make([]*Expr, len(f.Args))
		for i, arg := range f.Args {
			args[i] = convert(arg)
		}
		switch f.Op {
		case formula.Const:
			return d.Constant(f.Value)
		case formula.Var:
			return variables[f.Name]
		case formula.And:
			return d.apply(opSelect, args[0], truth(args[1]), zero)
		case formula.Or:
			return d.apply(opSelect, args[0], one, truth(args[1]))
		case formula.Not:
			return d.apply(opEqual, args[0], zero)
		case formula.Tan:
			return d.apply(opSin, args...).Div(d.apply(opCos, args...))
		case formula.Min:
			return args[0].Min(args[1])
		case formula.Max:
			return args[0].Max(args[1])
		}
		return d.apply(formulaOps[f.Op], args...)
	}
	return convert(f)
}
