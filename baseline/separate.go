package baseline

import (
	"fmt"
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
	case onlyUses(e, problem.Time):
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

// onlyUses reports whether e has no other variables.
func onlyUses(e *formula.Expr, names ...string) bool {
	other := func(e *formula.Expr) bool { return e.Op == formula.Var && !slices.Contains(names, e.Name) }
	found := other(e)
	rewrite([]*formula.Expr{e}, func(part *formula.Expr) *formula.Expr {
		found = found || slices.ContainsFunc(part.Args, other)
		return nil
	})
	return !found
}

// A hoisted batch has the parts of some formulas that depend on the place alone, or on time alone, as further variables. On a prism those
// are evaluated far less often.
type hoisted struct {
	rest, inPlace, inTime *formula.Batch
	used                  []bool // for each variable of the rest
}

func hoist(formulas []*formula.Expr, names []string) *hoisted {
	var parts [2][]*formula.Expr
	name := func(kind, i int) string { return fmt.Sprint("$part", kind, "_", i) }
	formulas = rewrite(formulas, func(e *formula.Expr) *formula.Expr {
		kind := slices.IndexFunc([][]string{{"x1", "x2"}, {problem.Time}}, func(own []string) bool { return onlyUses(e, own...) })
		if kind < 0 {
			return nil
		}
		parts[kind] = append(parts[kind], e)
		return formula.Variable(name(kind, len(parts[kind])-1))
	})
	h := &hoisted{inPlace: formula.NewBatch(parts[0], "x1", "x2"), inTime: formula.NewBatch(parts[1], problem.Time)}
	for kind, own := range parts {
		for i := range own {
			names = append(slices.Clip(names), name(kind, i))
		}
	}
	h.used, h.rest = occurring(names, formulas...), formula.NewBatch(formulas, names...)
	return h
}
