package baseline

import (
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// A product is a formula in time alone, times one without time.
type product struct{ time, place *formula.Expr }

var one = formula.Number(1)

// separate writes e as a sum of products, and a rest that moves.
func separate(e *formula.Expr) (products []product, rest *formula.Expr) {
	rest = zero
	for _, term := range summands(e) {
		if parts, ok := productsOf(term); ok {
			products = append(products, parts...)
		} else {
			rest = plus(rest, term)
		}
	}
	return products, rest
}

// productsOf reports whether all of e is a sum of a few products.
func productsOf(e *formula.Expr) (all []product, ok bool) {
	const most = 64
	switch {
	case !nonzero(e):
		return nil, true
	case !timed(e):
		return []product{{one, e}}, true
	case onlyTimed(e):
		return []product{{e, one}}, true
	}
	var args [][]product
	for _, arg := range e.Args {
		parts, ok := productsOf(arg)
		if !ok {
			return nil, false
		}
		args = append(args, parts)
	}
	each := func(parts []product, change func(p product) product) {
		for _, p := range parts {
			all = append(all, change(p))
		}
	}
	negated := func(p product) product { return product{p.time, p.place.Times(-1)} }
	pairwise := func(op formula.Op) {
		for _, b := range args[1] {
			each(args[0], func(a product) product {
				return product{formula.Call(op, a.time, b.time), formula.Call(op, a.place, b.place)}
			})
		}
	}
	switch {
	case e.Op == formula.Add:
		all = append(args[0], args[1]...)
	case e.Op == formula.Sub:
		all = args[0]
		each(args[1], negated)
	case e.Op == formula.Neg:
		each(args[0], negated)
	case e.Op == formula.Mul, e.Op == formula.Div && len(args[1]) == 1, e.Op == formula.And && len(args[0]) == 1 && len(args[1]) == 1:
		pairwise(e.Op)
	case e.Op == formula.Cond && len(args[0]) == 1: // a branch may have no value where it is not taken
		c := args[0][0]
		when := func(c product) func(product) product {
			return func(p product) product {
				return product{formula.Call(formula.Cond, c.time, p.time, zero), formula.Call(formula.Cond, c.place, p.place, zero)}
			}
		}
		each(args[1], when(c))
		for _, otherwise := range []product{{formula.Call(formula.Not, c.time), one}, {c.time, formula.Call(formula.Not, c.place)}} {
			if nonzero(otherwise.time) && nonzero(otherwise.place) {
				each(args[2], when(otherwise))
			}
		}
	default:
		return nil, false
	}
	return all, len(all) <= most
}

// onlyTimed reports whether an operation has no variable but time.
func onlyTimed(e *formula.Expr) bool {
	only := true
	rewrite([]*formula.Expr{e}, func(part *formula.Expr) *formula.Expr {
		only = only && !slices.ContainsFunc(part.Args, func(arg *formula.Expr) bool { return arg.Op == formula.Var && arg.Name != problem.Time })
		return nil
	})
	return only
}
