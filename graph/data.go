package graph

import (
	"slices"

	"pinnoc/internal/formula"
	"pinnoc/internal/problem"
)

// Data declares a problem's data as nodes. Whatever is fixed is a constant; γ
// and the parameters of a family are values of each point.
type Data struct {
	*Graph
	Problem    *problem.Problem
	Lagrangian problem.Lagrangian
}

// For starts a graph for the problem.
func For(p *problem.Problem) Data { return Data{New(), p, p.Lagrangian()} }

func (d Data) variable(r problem.Range, input int) *Expr {
	if r.Fixed() {
		return d.Constant(r.Low)
	}
	return d.input(input)
}

// Gamma is the control cost γ.
func (d Data) Gamma() *Expr { return d.variable(d.Problem.Gamma, inputGamma) }

// Formula is a formula in the coordinates, γ and the parameters.
func (d Data) Formula(f *formula.Expr) *Expr { return d.At(Solution{}, f) }

// Control is the γ⁻¹p layer, which solves the gradient equation: u = clip(p/γ, u_a, u_b).
func (d Data) Control(p *Expr) *Expr { return d.At(Solution{Adjoint: p}, d.Problem.ControlLaw()) }

// At is a part of the Lagrangian, at a solution.
func (d Data) At(s Solution, f *formula.Expr) *Expr {
	return d.translate(f, func(name string) *Expr { return d.named(s, name) })
}

func (d Data) named(s Solution, name string) *Expr {
	coordinates := d.Axes()
	for field, e := range map[string]*Expr{problem.State: s.State, problem.Control: s.Control, problem.Adjoint: s.Adjoint} {
		for axis, x := range coordinates {
			if name == problem.Slope(field, axis) {
				return Grad(e, x)
			}
		}
		if name == field {
			return e
		}
	}
	switch datum, isDatum := d.Lagrangian.Symbols[name]; {
	case datum.Samples != nil:
		return d.node(opSamples, attributes{data: source{samples: datum.Samples}}, coordinates...)
	case isDatum:
		return d.Formula(datum.Formula)
	case name == "gamma":
		return d.Gamma()
	}
	if k := slices.IndexFunc(d.Problem.Params, func(p problem.Param) bool { return p.Name == name }); k >= 0 {
		return d.variable(d.Problem.Params[k].Range, inputFirstParam+k)
	}
	return coordinates[slices.Index([]string{"x1", "x2"}, name)]
}

var formulaOps = map[formula.Op]op{
	formula.Add: opAdd, formula.Sub: opSub, formula.Mul: opMul, formula.Div: opDiv, formula.Pow: opPow, formula.Neg: opNeg,
	formula.Less: opLess, formula.LessEq: opLessEq, formula.Equal: opEqual, formula.Cond: opSelect,
	formula.Sin: opSin, formula.Cos: opCos, formula.Exp: opExp, formula.Log: opLog, formula.Sqrt: opSqrt,
	formula.Abs: opAbs, formula.Tanh: opTanh, formula.Atan2: opAtan2,
}

// translate declares a formula, given the nodes of its variables.
func (g *Graph) translate(f *formula.Expr, variable func(name string) *Expr) *Expr {
	zero, one := g.Constant(0), g.Constant(1)
	truth := func(e *Expr) *Expr { return g.apply(opSelect, e, one, zero) }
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
			return g.Constant(f.Value)
		case formula.Var:
			return variable(f.Name)
		case formula.And:
			return g.apply(opSelect, args[0], truth(args[1]), zero)
		case formula.Or:
			return g.apply(opSelect, args[0], one, truth(args[1]))
		case formula.Not:
			return g.apply(opEqual, args[0], zero)
		case formula.Tan:
			return g.apply(opSin, args...).Div(g.apply(opCos, args...))
		case formula.Min:
			return args[0].Min(args[1])
		case formula.Max:
			return args[0].Max(args[1])
		}
		return g.apply(formulaOps[f.Op], args...)
	}
	return convert(f)
}
