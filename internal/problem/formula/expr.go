// Package formula turns text such as 3*(x1>=0) into an expression tree, and
// gives the tree's values, derivatives, interval enclosures and the curves
// along which it is not smooth. Both solvers read their data through it.
package formula

import (
	"maps"
	"slices"
)

// Op is the operation at a node of an expression.
type Op uint8

// The operations. Comparisons and logic give 0 or 1, and take any number but 0 as true.
const (
	Const Op = iota
	Var
	Add
	Sub
	Mul
	Div
	Pow
	Neg
	Less
	LessEq
	Equal
	And
	Or
	Not
	Cond // Args[0] ? Args[1] : Args[2]
	Sin
	Cos
	Tan
	Exp
	Log
	Sqrt
	Abs
	Min
	Max
	Tanh
	Atan2
	floor // stands only in what Parse returns, until Unroll writes it out
)

// functionNames spells the operations that are written as calls.
var functionNames = [...]string{
	Sin: "sin", Cos: "cos", Tan: "tan", Exp: "exp", Log: "log", Sqrt: "sqrt",
	Abs: "abs", Min: "min", Max: "max", Tanh: "tanh", Atan2: "atan2",
}

func (op Op) compares() bool { return op == Less || op == LessEq || op == Equal }

func (op Op) logical() bool { return op.compares() || op == And || op == Or || op == Not }

func (op Op) binary() bool {
	return op == Add || op == Sub || op == Mul || op == Div || op == Pow || op == Atan2 || op == Min || op == Max
}

// Expr is an immutable expression. Subexpressions may be shared, as they are
// in derivatives, so a traversal should remember the nodes that it has seen.
type Expr struct {
	Op    Op
	Value float64 // of a Const
	Name  string  // of a Var
	Args  []*Expr
}

// Number returns the constant v.
func Number(v float64) *Expr { return &Expr{Op: Const, Value: v} }

// Constant returns the value of an expression that has no variables.
func (e *Expr) Constant() (float64, bool) { return e.Value, e.Op == Const }

// Times returns c·e.
func (e *Expr) Times(c float64) *Expr { return mul(Number(c), e) }

// Minus returns e − c.
func (e *Expr) Minus(c float64) *Expr { return sub(e, Number(c)) }

// Uses reports whether the named variable occurs in e.
func (e *Expr) Uses(name string) bool {
	return e.has(func(n *Expr) bool { return n.Op == Var && n.Name == name })
}

// Variable returns the named variable.
func Variable(name string) *Expr { return &Expr{Op: Var, Name: name} }

// Bind substitutes values for variables, and folds what becomes constant.
func (e *Expr) Bind(values map[string]float64) *Expr {
	meanings := make(map[string]*Expr, len(values))
	for name, v := range values {
		meanings[name] = Number(v)
	}
	return e.Substitute(meanings)
}

// Substitute replaces variables by formulas, all at once.
func (e *Expr) Substitute(meanings map[string]*Expr) *Expr {
	return reduce(e, func(n *Expr, args []*Expr) *Expr {
		if meaning, ok := meanings[n.Name]; ok && n.Op == Var {
			return meaning
		}
		return n.with(args)
	})
}

// Template reads a formula of the program's own, in names that stand for other formulas.
func Template(text string, meanings map[string]*Expr) *Expr {
	e, err := Parse(text, slices.Collect(maps.Keys(meanings))...)
	if err != nil {
		panic(err)
	}
	return e.Substitute(meanings)
}

// ClampRoots returns e with each sqrt(a) and fractional power of a taken of
// max(a, 0), for an a that only rounding makes negative.
func (e *Expr) ClampRoots() *Expr {
	return reduce(e, func(n *Expr, args []*Expr) *Expr {
		if (n.Op == Sqrt || n.Op == Pow && n.Args[1].isFraction()) && !args[0].nonNegative() {
			args[0] = Call(Max, args[0], zero)
		}
		return n.with(args)
	})
}

// with returns the node e over other arguments.
func (e *Expr) with(args []*Expr) *Expr {
	if slices.Equal(args, e.Args) {
		return e
	}
	return Call(e.Op, args...)
}

// has reports whether some node of e passes the test.
func (e *Expr) has(test func(*Expr) bool) bool {
	return reduce(e, func(n *Expr, args []bool) bool { return slices.Contains(args, true) || test(n) })
}

// reduce computes a result for e from the results for its arguments.
func reduce[T any](e *Expr, combine func(n *Expr, args []T) T) T { return reducer(combine)(e) }

// reducer returns a function that reduces expressions, and visits a node only
// once however often it is shared or asked for.
func reducer[T any](combine func(n *Expr, args []T) T) func(*Expr) T {
	seen := map[*Expr]T{}
	var visit func(*Expr) T
	visit = func(n *Expr) T {
		result, ok := seen[n]
		if !ok {
			args := make([]T, len(n.Args))
			for i, arg := range n.Args {
				args[i] = visit(arg)
			}
			result = combine(n, args)
			seen[n] = result
		}
		return result
	}
	return visit
}

// Jumps reports whether e has an operation that can jump.
func (e *Expr) Jumps() bool {
	return e.has(func(n *Expr) bool { return n.Op.logical() || n.Op == Cond || n.Op == Atan2 })
}

// size counts the nodes of e as it is printed, up to just over the limit.
func (e *Expr) size() int {
	return sizer(maxNodes + 1)(e)
}

// sizer counts nodes up to a limit, shared ones each time.
func sizer(limit int) func(*Expr) int {
	return reducer(func(_ *Expr, args []int) int {
		total := 1
		for _, arg := range args {
			total += arg
		}
		return min(total, limit)
	})
}
