package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// MaxStairs limits the steps of one floor, ceil or mod.
const MaxStairs = 200

// staircases are the functions that are made of floor. Their names are not reserved, so a definition may be called floor.
var staircases = []string{"floor", "ceil", "mod"}

var errTooManyStairs = fmt.Errorf("with each step of floor, ceil and mod written out, the formula has more than %d numbers, names and operations; use fewer steps", maxNodes)

func (r *reader) staircase(place int, name string, operands []ast.Node) (*Expr, error) {
	args, err := r.readAll(operands)
	switch {
	case err != nil:
		return nil, err
	case name == "mod" && len(args) != 2:
		return nil, r.errorAt(place, "mod takes 2 arguments, not %d; write mod(t, period)", len(args))
	case name == "mod" && args[1].is(0):
		return nil, r.errorAt(place, "mod divides by 0; write mod(t, period)")
	case name == "mod":
		return sub(args[0], mul(args[1], Call(floor, div(args[0], args[1])))), nil
	case len(args) != 1:
		return nil, r.errorAt(place, "%s takes 1 argument, not %d; decimals are written with a point", name, len(args))
	case name == "ceil":
		return sub(zero, Call(floor, neg(args[0]))), nil
	}
	return Call(floor, args[0]), nil
}

// Unroll writes each floor as a sum of comparisons, which equals it while the named variables stay in a box.
// Both solvers then find its jumps as they find any others.
func (e *Expr) Unroll(names []string, box []Interval) (unrolled *Expr, err error) {
	unrolled = reduce(e, func(n *Expr, args []*Expr) *Expr {
		if n.Op != floor {
			return n.with(args)
		}
		sum, fault := stairs(args[0], names, box)
		err = cmp.Or(err, fault)
		return cmp.Or(sum, zero)
	})
	if err == nil && unrolled != e && unrolled.size() > maxNodes {
		err = errTooManyStairs
	}
	return unrolled, err
}

// stairs counts the whole numbers that a has reached.
func stairs(a *Expr, names []string, box []Interval) (*Expr, error) {
	if a.has(func(n *Expr) bool { return n.Op == Var && !slices.Contains(names, n.Name) }) {
		return nil, errors.New("floor, ceil and mod cannot take the state or the control, in which a formula must not jump; smooth the steps with tanh")
	}
	if a.size() > maxNodes {
		return nil, errTooManyStairs
	}
	values := a.Compile(names...).Enclose(box...)
	first, last := math.Floor(values.Low), math.Floor(values.High)
	if !(last-first <= MaxStairs) {
		return nil, fmt.Errorf("floor, ceil and mod may each take %d steps, and here %.40s may run from %.4g to %.4g; take longer steps, or replace a fast switching by its mean",
			MaxStairs, a, values.Low, values.High)
	}
	sum := Number(first + 0) // adding 0 turns −0 into 0
	for k := 1.0; k <= last-first; k++ {
		sum = add(sum, Call(LessEq, Number(first+k), a))
	}
	return sum, nil
}
