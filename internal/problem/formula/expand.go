package formula

import (
	"cmp"
	"slices"
)

// Expanded multiplies out products and joins like terms, so that those which cancel no longer widen an enclosure.
func (e *Expr) Expanded() *Expr {
	number := numbering()
	var joined []term
	for _, m := range e.monomials() {
		slices.SortFunc(m.factors, func(a, b *Expr) int { return cmp.Compare(number(a), number(b)) })
		product := one
		for _, f := range m.factors {
			product = mul(product, f)
		}
		if i := slices.IndexFunc(joined, func(t term) bool { return number(t.factor) == number(product) }); i >= 0 {
			joined[i].scale += m.scale
		} else {
			joined = append(joined, term{m.scale, product})
		}
	}
	return sumOf(joined)
}

type monomial struct {
	scale   float64
	factors []*Expr
}

func (e *Expr) monomials() (all []monomial) {
	const most = 64 // of one product
	for _, t := range e.terms() {
		var left, right []monomial
		if t.factor.Op == Mul {
			left, right = t.factor.Args[0].monomials(), t.factor.Args[1].monomials()
		}
		if left == nil || len(left)*len(right) > most {
			all, left = append(all, monomial{t.scale, []*Expr{t.factor}}), nil
		}
		for _, a := range left {
			for _, b := range right {
				all = append(all, monomial{t.scale * a.scale * b.scale, slices.Concat(a.factors, b.factors)})
			}
		}
	}
	return all
}
