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

// variables returns the names that occur in some formulas.
func variables(formulas ...*formula.Expr) (names []string) {
	seen := map[*formula.Expr]bool{}
	var visit func(parts []*formula.Expr)
	visit = func(parts []*formula.Expr) {
		for _, e := range parts {
			if e.Op == formula.Var && !slices.Contains(names, e.Name) {
				names = append(names, e.Name)
			} else if len(e.Args) > 0 && !seen[e] {
				seen[e] = true
				visit(e.Args)
			}
		}
	}
	visit(formulas)
	return names
}

// occurring reports for each name whether it is in any of the formulas.
func occurring(names []string, formulas ...*formula.Expr) []bool {
	found, present := make([]bool, len(names)), variables(formulas...)
	for i, name := range names {
		found[i] = slices.Contains(present, name)
	}
	return found
}

func uses(e *formula.Expr, names ...string) bool { return slices.Contains(occurring(names, e), true) }

// summands returns terms that add up to e, with sums that a field or a datum multiplies taken apart.
func summands(e *formula.Expr) (all []*formula.Expr) {
	simple := func(e *formula.Expr) bool { return e.Op == formula.Var || polynomial(e, 0) }
	for _, term := range e.Terms() {
		var factor, sum *formula.Expr
		switch {
		case term.Op == formula.Neg:
			factor, sum = formula.Number(-1), term.Args[0]
		case term.Op == formula.Mul && simple(term.Args[1]):
			factor, sum = term.Args[1], term.Args[0]
		case term.Op == formula.Mul && simple(term.Args[0]):
			factor, sum = term.Args[0], term.Args[1]
		}
		if sum == nil || simple(sum) {
			all = append(all, term)
			continue
		}
		for _, part := range summands(sum) {
			all = append(all, times(part, factor))
		}
	}
	return all
}

// kinks returns functions that vanish where a control law switches: where the free control, shrunk by the threshold, meets the other argument of a min or max.
func kinks(law, free *formula.Expr, threshold float64) (levels []*formula.Expr) {
	seen := map[string]bool{}
	rewrite([]*formula.Expr{law}, func(e *formula.Expr) *formula.Expr {
		if e.Op != formula.Min && e.Op != formula.Max || !e.Uses(problem.Adjoint) {
			return nil
		}
		bound, constant := e.Args[1].Constant()
		for _, sign := range []float64{1, -1} {
			if level := minus(free, e.Args[1].Minus(-sign*threshold)); (!constant || sign*bound >= 0) && !seen[level.String()] {
				levels, seen[level.String()] = append(levels, level), true
			}
		}
		return nil
	})
	return levels
}

// polynomial reports whether e is one in the fields, of at most that degree.
func polynomial(e *formula.Expr, degree int) bool {
	return polynomialIn(e, degree, append(fieldNames.all(), problem.Control)...)
}

func polynomialIn(e *formula.Expr, degree int, names ...string) bool {
	return !slices.ContainsFunc(variables(e), func(name string) bool {
		return slices.Contains(names, name) && (degree == 0 || len(e.Switches(name)) > 0 || !polynomialIn(e.Derivative(name), degree-1, names...))
	})
}

// rewrite replaces the parts of some formulas for which replace returns something.
func rewrite(formulas []*formula.Expr, replace func(*formula.Expr) *formula.Expr) []*formula.Expr {
	done := map[*formula.Expr]*formula.Expr{}
	var all func([]*formula.Expr) []*formula.Expr
	all = func(parts []*formula.Expr) (results []*formula.Expr) {
		for _, e := range parts {
			if len(e.Args) == 0 {
				done[e] = e
			} else if done[e] == nil {
				if done[e] = replace(e); done[e] == nil {
					done[e] = formula.Call(e.Op, all(e.Args)...)
				}
			}
			results = append(results, done[e])
		}
		return results
	}
	return all(formulas)
}

// differential is the linear part of e's change over a step.
func differential(e *formula.Expr, step jet[string]) *formula.Expr {
	sum, fields, steps := zero, fieldNames.all(), step.all()
	for i, present := range occurring(fields, e) {
		if present {
			sum = plus(sum, times(e.Derivative(fields[i]), formula.Variable(steps[i])))
		}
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
