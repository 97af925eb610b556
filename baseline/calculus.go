package baseline

import (
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

var zero = formula.Number(0)

func plus(a, b *formula.Expr) *formula.Expr  { return formula.Call(formula.Add, a, b) }
func minus(a, b *formula.Expr) *formula.Expr { return formula.Call(formula.Sub, a, b) }
func times(a, b *formula.Expr) *formula.Expr { return formula.Call(formula.Mul, a, b) }

func nonzero(e *formula.Expr) bool { return e.Op != formula.Const || e.Value != 0 }

func uses(e *formula.Expr, names ...string) bool { return slices.ContainsFunc(names, e.Uses) }

// summands returns terms that add up to e, with sums that a test function multiplies taken apart.
func summands(e *formula.Expr) (all []*formula.Expr) {
	for _, term := range e.Terms() {
		if term.Op != formula.Mul || term.Args[1].Op != formula.Var {
			all = append(all, term)
			continue
		}
		for _, part := range term.Args[0].Terms() {
			all = append(all, times(part, term.Args[1]))
		}
	}
	return all
}

// polynomial reports whether e is one in the fields, of at most that degree.
func polynomial(e *formula.Expr, degree int) bool {
	return !slices.ContainsFunc(append(fieldNames.all(), problem.Control), func(name string) bool {
		return e.Uses(name) && (degree == 0 || len(e.Switches(name)) > 0 || !polynomial(e.Derivative(name), degree-1))
	})
}

// differential is the linear part of e's change over a step.
func differential(e *formula.Expr) *formula.Expr {
	sum, steps := zero, stepNames.all()
	for i, name := range fieldNames.all() {
		sum = plus(sum, times(e.Derivative(name), formula.Variable(steps[i])))
	}
	return sum
}

// stepped is e after a step.
func stepped(e *formula.Expr) *formula.Expr {
	meanings, steps := map[string]*formula.Expr{}, stepNames.all()
	for i, name := range fieldNames.all() {
		meanings[name] = plus(formula.Variable(name), formula.Variable(steps[i]))
	}
	return e.Substitute(meanings)
}
