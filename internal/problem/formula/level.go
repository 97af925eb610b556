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
	return algebra{uses("x1", "x2"), uses("y"), sizer(maxRewritten), numbering()}
}

// levels returns expressions whose zero sets cover the zeros and poles of e.
func (g algebra) levels(e *Expr, rewrites int) []*Expr {
	switch {
	case !g.spatial(e), e.Op == Exp:
		return nil
	case rewrites == 0 || g.size(e) == maxRewritten:
		return []*Expr{e}
	case e.Op == Mul || e.Op == Div:
		return append(g.levels(e.Args[0], rewrites), g.levels(e.Args[1], rewrites)...)
	case e.Op == Neg, e.Op == Tanh, e.Op == Sqrt, e.Op == Pow && e.Args[1].Op == Const:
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
		return sub(a, Call(Exp, c))
	case f.Op == Tan:
		return mul(sub(Call(Sin, a), mul(c, Call(Cos, a))), Call(Cos, a))
	case f.Op == Atan2:
		return sub(mul(a, Call(Cos, c)), mul(f.Args[1], Call(Sin, c)))
	case c.Op != Const:
		return nil // the remaining inverses need not be finite for every value of a parameter
	case f.Op == Exp:
		return sub(a, Call(Log, c))
	case f.Op == Tanh && math.Abs(c.Value) < 1:
		return sub(a, Number(math.Atanh(c.Value)))
	case f.Op == Pow && f.Args[1].isFraction() && c.Value > 0:
		return sub(a, pow(c, div(one, f.Args[1])))
	case f.Op == Pow && f.Args[1].is(2):
		// Two levels keep the sides of a thin strip apart, where a²-c would be positive at every mesh point.
		root := Call(Sqrt, c)
		return mul(sub(a, root), add(a, root))
	}
	return nil
}
