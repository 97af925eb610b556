package graph

import (
	"math"
	"slices"
)

// apply is o(args), simplified. Derivatives are mostly zeros and ones, so this keeps a Laplacian small.
func (g *Graph) apply(o op, args ...*Expr) *Expr {
	var values [3]float64
	var constant [3]bool
	for i, arg := range args {
		values[i], constant[i] = arg.Constant()
	}
	if !slices.Contains(constant[:len(args)], false) {
		return g.Constant(ops[o].at(values[0], values[1], values[2]))
	}
	a, b := args[0], args[len(args)-1]
	switch {
	case (o == opAdd || o == opMul) && a.node.ID() > b.node.ID():
		return g.apply(o, b, a)
	case o == opAdd && a.is(0), o == opMul && (a.is(1) || b.is(0)):
		return b
	case (o == opAdd || o == opSub) && b.is(0), (o == opMul || o == opDiv) && (b.is(1) || a.is(0)):
		return a
	case o == opSub && a == b:
		return g.Constant(0)
	case o == opSub && a.is(0):
		return b.Neg()
	case o == opAdd && b.op() == opNeg:
		return a.Sub(b.args()[0])
	case o == opAdd && a.op() == opNeg:
		return b.Sub(a.args()[0])
	case o == opNeg && a.op() == opNeg:
		return a.args()[0]
	case o == opPow && constant[1] && values[1] == math.Trunc(values[1]) && math.Abs(values[1]) <= 64:
		return a.power(int(values[1]))
	case o == opSelect && (a.is(0) || args[1] == b):
		return b
	case o == opSelect && constant[0]:
		return args[1]
	}
	return g.node(o, attributes{}, args...)
}

// power is eⁿ by multiplications, which are faster than Pow and differentiable at 0.
func (e *Expr) power(n int) *Expr {
	switch {
	case n < 0:
		return e.power(-n).Inverse()
	case n == 0:
		return e.graph.Constant(1)
	case n%2 == 0:
		return e.power(n / 2).Square()
	}
	return e.power(n - 1).Mul(e)
}

// Add is e + f.
func (e *Expr) Add(f *Expr) *Expr { return e.graph.apply(opAdd, e, f) }

// Sub is e − f.
func (e *Expr) Sub(f *Expr) *Expr { return e.graph.apply(opSub, e, f) }

// Mul is e f.
func (e *Expr) Mul(f *Expr) *Expr { return e.graph.apply(opMul, e, f) }

// Div is e / f.
func (e *Expr) Div(f *Expr) *Expr { return e.graph.apply(opDiv, e, f) }

// Plus is e + c.
func (e *Expr) Plus(c float64) *Expr { return e.Add(e.graph.Constant(c)) }

// Times is c e.
func (e *Expr) Times(c float64) *Expr { return e.Mul(e.graph.Constant(c)) }

// Pow is eᶜ.
func (e *Expr) Pow(c float64) *Expr { return e.graph.apply(opPow, e, e.graph.Constant(c)) }

// Neg is −e.
func (e *Expr) Neg() *Expr { return e.graph.apply(opNeg, e) }

// Inverse is 1 / e.
func (e *Expr) Inverse() *Expr { return e.graph.Constant(1).Div(e) }

// Square is e².
func (e *Expr) Square() *Expr { return e.Mul(e) }

// Sqrt is √e.
func (e *Expr) Sqrt() *Expr { return e.graph.apply(opSqrt, e) }

// Abs is |e|.
func (e *Expr) Abs() *Expr { return e.graph.apply(opAbs, e) }

// Exp is exp e.
func (e *Expr) Exp() *Expr { return e.graph.apply(opExp, e) }

// Log is the natural logarithm of e.
func (e *Expr) Log() *Expr { return e.graph.apply(opLog, e) }

// Sin is sin e.
func (e *Expr) Sin() *Expr { return e.graph.apply(opSin, e) }

// Tanh is tanh e.
func (e *Expr) Tanh() *Expr { return e.graph.apply(opTanh, e) }

// Atan2 is the angle of the point (x, e).
func (e *Expr) Atan2(x *Expr) *Expr { return e.graph.apply(opAtan2, e, x) }

// Min is the smaller of e and f.
func (e *Expr) Min(f *Expr) *Expr { return f.Less(e).Select(f, e) }

// Max is the larger of e and f.
func (e *Expr) Max(f *Expr) *Expr { return e.Less(f).Select(f, e) }

// Select is a where e is not 0, and else b.
func (e *Expr) Select(a, b *Expr) *Expr { return e.graph.apply(opSelect, e, a, b) }

// Less is 1 where e < f, and else 0.
func (e *Expr) Less(f *Expr) *Expr { return e.graph.apply(opLess, e, f) }
