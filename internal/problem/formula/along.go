package formula

import (
	"math"
	"slices"
)

// Curve gives each variable's values at the same few irregular points of a line
// or circle, as intervals that allow for their rounding.
type Curve map[string][]Interval

// Along returns e as exact arithmetic gives it on the curve. What is constant
// there but for rounding becomes a number, so x1+x2>=1 is 1 all along x1+x2 = 1.
// The flag reports whether rounding had anything to decide.
//
// Between its switches a formula is analytic, so a branch that is constant at a
// few points is constant throughout, unless it has saturated as tanh and exp do.
func (e *Expr) Along(c Curve) (along *Expr, tied bool) {
	t := tracer{curve: c, points: len(c["x1"])}
	return reduce(e, t.node).expr, t.ties > 0
}

// A trace is an expression on the curve: one smooth branch, or a choice of two traces.
type trace struct {
	expr     *Expr
	branches int

	values []Interval // of a smooth branch; nil if they do not show how it varies

	when            *Expr // of a choice
	then, otherwise *trace
}

func (t *trace) constant() bool { return t.expr.Op == Const }

type tracer struct {
	curve        Curve
	points, ties int
}

func (t *tracer) node(n *Expr, args []*trace) *trace {
	switch n.Op {
	case Const:
		return t.number(n.Value)
	case Var:
		return t.settle(n, t.curve[n.Name], true)
	case Cond:
		return choice(args[0].expr, args[1], args[2])
	case And, Or, Not:
		return t.truth(Call(n.Op, expressions(args)...))
	case Less, LessEq, Equal:
		return t.truth(t.combine(n.Op, args...).expr)
	case Abs:
		return choice(t.less(args[0], t.number(0)), t.combine(Neg, args[0]), args[0])
	case Min:
		return choice(t.less(args[0], args[1]), args[0], args[1])
	case Max:
		return choice(t.less(args[0], args[1]), args[1], args[0])
	}
	return t.combine(n.Op, args...)
}

// number allows for the rounding of a decimal, and of the constants that were folded into it.
func (t *tracer) number(v float64) *trace {
	value := spanning(v, v)
	if v != math.Round(v) {
		value = value.rounded().rounded()
	}
	return &trace{expr: Number(v), branches: 1, values: slices.Repeat([]Interval{value}, t.points)}
}

func (t *tracer) truth(e *Expr) *trace { return choice(e, t.number(1), t.number(0)) }

func (t *tracer) less(a, b *trace) *Expr { return t.combine(Less, a, b).expr }

func choice(when *Expr, then, otherwise *trace) *trace {
	switch e := Call(Cond, when, then.expr, otherwise.expr); e {
	case then.expr:
		return then
	case otherwise.expr:
		return otherwise
	default:
		return &trace{expr: e, branches: min(then.branches+otherwise.branches, maxBranches+1), when: when, then: then, otherwise: otherwise}
	}
}

// combine applies op to each branch in turn, since a tie may hold on one of them alone.
func (t *tracer) combine(op Op, args ...*trace) *trace {
	plain := Call(op, expressions(args)...)
	i := slices.IndexFunc(args, func(a *trace) bool { return a.when != nil })
	if i < 0 {
		return t.smooth(op, plain, args[0], args[len(args)-1])
	}
	if args[0].branches*args[len(args)-1].branches > maxBranches {
		return &trace{expr: plain, branches: 1}
	}
	on := func(branch *trace) *trace {
		return t.combine(op, slices.Replace(slices.Clone(args), i, i+1, branch)...)
	}
	before := t.ties
	result := *choice(args[i].when, on(args[i].then), on(args[i].otherwise))
	if t.ties == before && !result.constant() {
		result.expr = plain
	}
	return &result
}

// smooth is the trace of e, which is op of two smooth branches, or of one that is given twice.
func (t *tracer) smooth(op Op, e *Expr, a, b *trace) *trace {
	if op == Atan2 && a.expr.is(0) { // on the branch cut
		t.ties++
		return choice(t.less(b, t.number(0)), t.number(math.Pi), t.number(0))
	}
	if a.values == nil || b.values == nil {
		if e.Op == Const {
			return t.number(e.Value)
		}
		return &trace{expr: e, branches: 1}
	}
	if op.compares() {
		difference := t.smooth(Sub, &Expr{Op: Sub, Args: []*Expr{a.expr, b.expr}}, a, b)
		if difference.constant() {
			return t.number(apply(op, difference.expr.Value, 0, 0))
		}
		return &trace{expr: e, branches: 1}
	}
	values := make([]Interval, t.points)
	for k := range values {
		second := b.values[k]
		if op == Pow && b.constant() { // a whole exponent must stay whole
			second = spanning(b.expr.Value, b.expr.Value)
		}
		values[k] = enclose(op, a.values[k], second, Interval{}).rounded()
	}
	// Only cancellation makes a constant of what varies.
	return t.settle(e, values, e.Op == Const || a.constant() == b.constant() && (a.constant() || op.binary()))
}

// settle is the trace of e with these values, which is a number if e may be one and they agree.
func (t *tracer) settle(e *Expr, values []Interval, mayBeConstant bool) *trace {
	defined := slices.DeleteFunc(slices.Clone(values), func(v Interval) bool { return v.Undefined || v.unbounded() })
	common, repeats := anyNumber, false
	for i, v := range defined {
		common = Interval{Low: max(common.Low, v.Low), High: min(common.High, v.High)}
		repeats = repeats || slices.ContainsFunc(defined[:i], func(w Interval) bool { return v.Low <= w.High && w.Low <= v.High })
	}
	flat := mayBeConstant && len(defined) > 2 && common.Low <= common.High
	switch {
	case flat && common.Holds(0):
		if common.Low < common.High {
			t.ties++
		}
		return t.number(0)
	case e.Op == Const:
	case flat:
		if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Const }) {
			t.ties++
		}
		e, values = Number((common.Low+common.High)/2), slices.Repeat([]Interval{common}, t.points)
	case repeats:
		values = nil
	}
	return &trace{expr: e, branches: 1, values: values}
}

func expressions(traces []*trace) []*Expr {
	all := make([]*Expr, len(traces))
	for i, t := range traces {
		all[i] = t.expr
	}
	return all
}
