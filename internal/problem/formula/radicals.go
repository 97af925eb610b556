package formula

import "slices"

type quotient struct{ above, below *Expr }

// fraction puts e over a common denominator.
func (g algebra) fraction(e *Expr) quotient {
	return reduce(e, func(n *Expr, args []quotient) quotient {
		if len(args) == 0 {
			return quotient{n, one}
		}
		a, b := args[0], args[len(args)-1]
		whole := a.below.is(1) && b.below.is(1)
		switch {
		case n.Op == Div && (!whole || g.spatial(b.above)):
			return quotient{mul(a.above, b.below), mul(a.below, b.above)}
		case n.Op == Pow && n.Args[1].isWhole() && n.Args[1].Value < 0 && g.spatial(n):
			return quotient{pow(a.below, neg(b.above)), pow(a.above, neg(b.above))}
		case whole:
		case n.Op == Add || n.Op == Sub:
			return quotient{Call(n.Op, mul(a.above, b.below), mul(b.above, a.below)), mul(a.below, b.below)}
		case n.Op == Mul:
			return quotient{mul(a.above, b.above), mul(a.below, b.below)}
		case n.Op == Neg:
			return quotient{neg(a.above), a.below}
		case n.Op == Pow && n.Args[1].isWhole():
			return quotient{pow(a.above, b.above), pow(a.below, b.above)}
		}
		return quotient{n, one}
	})
}

// A surd stands for p + q·√a.
type surd struct{ p, q *Expr }

// withoutRoot turns p + q·√a into p² - q²a, or returns nil if e has no such form.
func (g algebra) withoutRoot(e *Expr) *Expr {
	var root *Expr
	reduce(e, func(n *Expr, _ []bool) bool {
		if n.Op == Sqrt && g.spatial(n) {
			root = n // the last is an outermost one
		}
		return true
	})
	if root == nil {
		return nil
	}
	a, polynomial := root.Args[0], true
	times := func(u, v surd) surd {
		return surd{add(mul(u.p, v.p), mul(mul(u.q, v.q), a)), add(mul(u.p, v.q), mul(u.q, v.p))}
	}
	s := reduce(e, func(n *Expr, args []surd) surd {
		if g.number(n) == g.number(root) {
			return surd{zero, one}
		}
		if !slices.ContainsFunc(args, func(s surd) bool { return !s.q.is(0) }) {
			plain := make([]*Expr, len(args))
			for i, arg := range args {
				plain[i] = arg.p
			}
			return surd{n.with(plain), zero}
		}
		u, v := args[0], args[len(args)-1]
		switch {
		case n.Op == Add || n.Op == Sub:
			return surd{Call(n.Op, u.p, v.p), Call(n.Op, u.q, v.q)}
		case n.Op == Neg:
			return surd{neg(u.p), neg(u.q)}
		case n.Op == Mul:
			return times(u, v)
		case n.Op == Div && v.q.is(0):
			return surd{div(u.p, v.p), div(u.q, v.p)}
		case n.Op == Pow && n.Args[1].is(2):
			return times(u, u)
		}
		polynomial = false
		return surd{n, zero}
	})
	switch {
	case !polynomial:
		return nil
	case s.q.is(0):
		return s.p
	case s.p.is(0):
		return s.q
	}
	return sub(pow(s.p, two), mul(pow(s.q, two), a))
}
