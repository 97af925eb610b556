package formula

import (
	"math"
	"slices"
)

// Bounds on the rewriting of one equation, each step of which may double it.
const (
	maxRewrites  = 6
	maxRewritten = 2000 // nodes, shared ones counted each time
)

// algebra rewrites an equation e = 0 as equations whose sides are smooth. Its
// functions remember their answers.
type algebra struct {
	spatial  func(*Expr) bool // uses x1 or x2
	stateful func(*Expr) bool // uses y
	size     func(*Expr) int
	number   func(*Expr) int
}

func newAlgebra() algebra {
	uses := func(names ...string) func(*Expr) bool {
		return reducer(func(n *Expr, args []bool) bool {
			return slices.Contains(names, n.Name) || slices.Contains(args, true)
		})
	}
	size := reducer(func(_ *Expr, args []int) int {
		total := 1
		for _, arg := range args {
			total += arg
		}
		return min(total, maxRewritten)
	})
	return algebra{uses("x1", "x2"), uses("y"), size, numbering()}
}

// levels returns expressions whose zero sets cover the sign changes of e.
func (g algebra) levels(e *Expr, rewrites int) []*Expr {
	switch {
	case !g.spatial(e), e.Op == Exp, e.Op == Sqrt, e.Op == Pow && e.Args[1].isEven():
		return nil
	case rewrites == 0 || g.size(e) == maxRewritten:
		return []*Expr{e}
	case e.Op == Mul || e.Op == Div:
		return append(g.levels(e.Args[0], rewrites), g.levels(e.Args[1], rewrites)...)
	case e.Op == Neg, e.Op == Tanh, e.Op == Pow && e.Args[1].Op == Const:
		return g.levels(e.Args[0], rewrites)
	}
	if inverted := g.invert(e); inverted != nil {
		return g.levels(inverted, rewrites-1)
	}
	if q := g.fraction(e); g.spatial(q.below) {
		return append(g.levels(q.above, rewrites-1), g.levels(q.below, rewrites-1)...)
	}
	if squared := g.withoutRoot(e); squared != nil {
		return g.levels(squared, rewrites-1)
	}
	return []*Expr{e}
}

// invert turns f(a) - c, where only a depends on x, into a - f⁻¹(c). It returns
// a constant if f never takes the value c, and nil if e has another form.
func (g algebra) invert(e *Expr) *Expr {
	terms := e.terms()
	spatial := func(t term) bool { return g.spatial(t.factor) }
	i := slices.IndexFunc(terms, spatial)
	if i < 0 || slices.ContainsFunc(terms[i+1:], spatial) || len(terms[i].factor.Args) == 0 {
		return nil
	}
	f, scale := terms[i].factor, terms[i].scale
	a, c := f.Args[0], div(sumOf(slices.Delete(terms, i, i+1)), Number(-scale))
	switch {
	case f.nonNegative() && c.Op == Const && c.Value <= 0:
		return one
	case f.Op == Sqrt:
		return sub(a, pow(c, two))
	case f.Op == Log:
		return sub(a, build(Exp, c))
	case f.Op == Tan:
		return sub(build(Sin, a), mul(c, build(Cos, a)))
	case f.Op == Atan2:
		return sub(mul(a, build(Cos, c)), mul(f.Args[1], build(Sin, c)))
	case c.Op != Const:
		return nil // the remaining inverses need not be finite for every value of a parameter
	case f.Op == Exp:
		return sub(a, build(Log, c))
	case f.Op == Tanh && math.Abs(c.Value) < 1:
		return sub(a, Number(math.Atanh(c.Value)))
	case f.Op == Pow && f.Args[1].isFraction() && c.Value > 0:
		return sub(a, pow(c, div(one, f.Args[1])))
	case f.Op == Pow && f.Args[1].is(2):
		// Two levels keep the sides of a thin strip apart, where a²-c would be positive at every mesh point.
		root := build(Sqrt, c)
		return mul(sub(a, root), add(a, root))
	}
	return nil
}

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
			return quotient{build(n.Op, mul(a.above, b.below), mul(b.above, a.below)), mul(a.below, b.below)}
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
			return surd{build(n.Op, u.p, v.p), build(n.Op, u.q, v.q)}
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
