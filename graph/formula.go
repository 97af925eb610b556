package graph

import "pinnoc/internal/problem/formula"

var formulaOps = map[formula.Op]op{
	formula.Add: opAdd, formula.Sub: opSub, formula.Mul: opMul, formula.Div: opDiv, formula.Pow: opPow, formula.Neg: opNeg,
	formula.Less: opLess, formula.LessEq: opLessEq, formula.Equal: opEqual, formula.Cond: opSelect,
	formula.Sin: opSin, formula.Cos: opCos, formula.Exp: opExp, formula.Log: opLog, formula.Sqrt: opSqrt,
	formula.Abs: opAbs, formula.Tanh: opTanh, formula.Atan2: opAtan2,
}

// Translate declares a formula, given the nodes of its variables.
func (g *Graph) Translate(f *formula.Expr, variable func(name string) *Expr) *Expr {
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
