package formula

import (
	"math"
	"slices"
)

var zero, one, two = Number(0), Number(1), Number(2)

func add(a, b *Expr) *Expr { return Call(Add, a, b) }
func sub(a, b *Expr) *Expr { return Call(Sub, a, b) }
func mul(a, b *Expr) *Expr { return Call(Mul, a, b) }
func div(a, b *Expr) *Expr { return Call(Div, a, b) }
func pow(a, b *Expr) *Expr { return Call(Pow, a, b) }
func neg(a *Expr) *Expr    { return Call(Neg, a) }

func (e *Expr) is(v float64) bool { return e.Op == Const && e.Value == v }
func (e *Expr) isEven() bool      { return e.Op == Const && math.Mod(e.Value, 2) == 0 }
func (e *Expr) isWhole() bool     { return e.Op == Const && math.Mod(e.Value, 1) == 0 }
func (e *Expr) isFraction() bool  { return e.Op == Const && !e.isWhole() }

// nonNegative reports whether the form of e shows that it is never negative.
func (e *Expr) nonNegative() bool {
	switch e.Op {
	case Const:
		return e.Value >= 0
	case Abs, Exp, Sqrt:
		return true
	case Pow:
		return e.Args[1].isEven()
	case Max:
		return e.Args[0].is(0) || e.Args[1].is(0)
	}
	return false
}

// Call makes a node, folding constants and dropping neutral operands.
func Call(op Op, args ...*Expr) *Expr {
	if !slices.ContainsFunc(args, func(a *Expr) bool { return a.Op != Const }) {
		var v [3]float64
		for i, a := range args {
			v[i] = a.Value
		}
		return Number(apply(op, v[0], v[1], v[2]))
	}
	if simpler := simplify(op, args); simpler != nil {
		return simpler
	}
	return &Expr{Op: op, Args: args}
}

// simplify returns a simpler equal of op(args), or nil if it knows none.
func simplify(op Op, args []*Expr) *Expr {
	a, b := args[0], args[len(args)-1]
	switch {
	case op == Mul && (a.is(0) || b.is(0)), op == Div && a.is(0):
		return zero
	case op == Add && a.is(0), op == Mul && a.is(1):
		return b
	case (op == Add || op == Sub) && b.is(0), (op == Mul || op == Div || op == Pow) && b.is(1):
		return a
	case op == Sub && a.is(0), op == Mul && a.is(-1):
		return neg(b)
	case op == Mul && b.is(-1):
		return neg(a)
	case op == Neg && a.Op == Neg:
		return a.Args[0]
	case op == Pow && b.is(0):
		return one
	case op == Pow && b.is(0.5):
		return Call(Sqrt, a)
	case op == Pow && b.isEven() && (a.Op == Neg || a.Op == Abs):
		return pow(a.Args[0], b)
	case op == Sqrt && a.Op == Pow && a.Args[1].is(2):
		return Call(Abs, a.Args[0])
	case op == Cond && (a.is(0) || b.Op == Const && args[1].is(b.Value)):
		return b
	case op == Cond && a.Op == Const && !math.IsNaN(a.Value):
		return args[1]
	}
	return nil
}
