package formula

import "slices"

// Derivative returns ∂e/∂name, simplified. At a kink it is one of the one-sided
// derivatives, and jumps are ignored. It shares subexpressions with e, and has
// at most a few nodes for each of e's.
func (e *Expr) Derivative(name string) *Expr {
	return reduce(e, func(n *Expr, d []*Expr) *Expr {
		switch {
		case n.Op == Var && n.Name == name:
			return one
		case len(d) == 0:
			return zero
		}
		return chainRule(n, d)
	})
}

// Bends reports whether e may be other than a + b·name, with a and b free of that variable.
func (e *Expr) Bends(name string) bool {
	const bent = 2
	return bent == reduce(e, func(n *Expr, degrees []int) int {
		highest := slices.Max(append([]int{0}, degrees...))
		switch {
		case n.Op == Var && n.Name == name:
			return 1
		case n.Op == Mul:
			return min(degrees[0]+degrees[1], bent)
		case n.Op == Add, n.Op == Sub, n.Op == Neg, n.Op == Div && degrees[1] == 0, n.Op == Cond && degrees[0] == 0:
			return highest
		}
		return min(bent*highest, bent)
	})
}

// chainRule differentiates n, given the derivatives d of its arguments.
func chainRule(n *Expr, d []*Expr) *Expr {
	a, da := n.Args[0], d[0]
	b, db := n.Args[len(d)-1], d[len(d)-1]
	if n.Op != Cond && da.is(0) && db.is(0) {
		return zero
	}
	switch n.Op {
	case Add, Sub, Neg:
		return Call(n.Op, d...)
	case Mul:
		return add(mul(da, b), mul(a, db))
	case Div:
		return div(sub(da, mul(n, db)), b)
	case Pow:
		if db.is(0) {
			return mul(mul(b, pow(a, sub(b, one))), da)
		}
		return mul(n, add(mul(db, Call(Log, a)), div(mul(b, da), a)))
	case Cond:
		return Call(Cond, a, d[1], d[2])
	case Sin:
		return mul(Call(Cos, a), da)
	case Cos:
		return neg(mul(Call(Sin, a), da))
	case Tan:
		return mul(add(one, pow(n, two)), da)
	case Exp:
		return mul(n, da)
	case Log:
		return div(da, a)
	case Sqrt:
		return div(da, mul(two, n))
	case Abs:
		return Call(Cond, Call(Less, a, zero), neg(da), da)
	case Min:
		return Call(Cond, Call(Less, b, a), db, da)
	case Max:
		return Call(Cond, Call(Less, a, b), db, da)
	case Tanh:
		return mul(sub(one, pow(n, two)), da)
	case Atan2:
		return div(sub(mul(b, da), mul(a, db)), add(pow(a, two), pow(b, two)))
	}
	return zero // comparisons and logic are piecewise constant
}
