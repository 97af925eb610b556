package formula

import (
	"cmp"
	"slices"
)

// A Profile is a part of a formula that depends on one quantity alone, as exp(-(x1+x2-1)^2) does on x1+x2.
type Profile struct {
	Of    *Expr // nil for a constant
	Shape *Expr // a formula in x1, which stands for that quantity
	key   string
}

// Profiles returns the largest such parts of a formula.
func (e *Expr) Profiles() []Profile {
	p := profiler{number: numbering(), known: map[*Expr]Profile{}}
	p.note(p.profile(e))
	return p.found
}

type profiler struct {
	number func(*Expr) int
	known  map[*Expr]Profile
	found  []Profile
}

var quantity = Variable("x1")

func (p *profiler) note(part Profile) {
	same := func(other Profile) bool {
		return other.key == part.key && p.number(other.Shape) == p.number(part.Shape)
	}
	if part.Of != nil && part.Shape != quantity && !slices.ContainsFunc(p.found, same) {
		p.found = append(p.found, part)
	}
}

func (p *profiler) profile(e *Expr) Profile {
	part, ok := p.known[e]
	if ok {
		return part
	}
	switch {
	case e.Op == Const:
		part = Profile{Shape: e}
	case e.Op == Var:
		part = p.own(e)
	case e.Op == Add || e.Op == Sub:
		part = p.sum(e)
	case e.Op == Mul || e.Op == And || e.Op == Or:
		part = p.chain(e, e.Op, p.each(operandsOf(e, e.Op)))
	case e.Op.compares():
		level := p.profile(sub(e.Args[0], e.Args[1]))
		part = Profile{level.Of, Call(e.Op, level.Shape, zero), level.key}
	default:
		part = p.join(e, p.each(e.Args))
	}
	p.known[e] = part
	return part
}

func (p *profiler) each(all []*Expr) (parts []Profile) {
	for _, e := range all {
		parts = append(parts, p.profile(e))
	}
	return parts
}

// own makes e a quantity in its own right.
func (p *profiler) own(e *Expr) Profile { return Profile{e, quantity, signature(e, p.number)} }

// join applies e's operation to the parts, if they depend on one quantity.
func (p *profiler) join(e *Expr, parts []Profile) (joined Profile) {
	var shapes []*Expr
	for _, part := range parts {
		if part.Of != nil && joined.Of != nil && part.key != joined.key {
			return p.split(e, parts)
		}
		joined.Of, joined.key, shapes = cmp.Or(joined.Of, part.Of), cmp.Or(joined.key, part.key), append(shapes, part.Shape)
	}
	joined.Shape = Call(e.Op, shapes...)
	return joined
}

// split ends the parts, which depend on several quantities.
func (p *profiler) split(e *Expr, parts []Profile) Profile {
	for _, part := range parts {
		p.note(part)
	}
	return p.own(e)
}

// chain gathers the operands of a commutative operation by their quantities, in whatever order they were written.
func (p *profiler) chain(e *Expr, op Op, parts []Profile) Profile {
	var groups []Profile
	for _, part := range parts {
		if i := slices.IndexFunc(groups, func(g Profile) bool { return g.Of == nil || part.Of == nil || g.key == part.key }); i >= 0 {
			groups[i] = p.join(&Expr{Op: op}, []Profile{groups[i], part})
		} else {
			groups = append(groups, part)
		}
	}
	if len(groups) == 1 {
		return groups[0]
	}
	return p.split(e, groups)
}

// sum writes a sum of several quantities as a·u + b, with the same u for all sums that differ in a and b alone.
func (p *profiler) sum(e *Expr) Profile {
	var parts []Profile
	var varying []term
	constant := 0.0
	for _, t := range e.terms() {
		if t.factor == one {
			constant += t.scale
			continue
		}
		part := p.own(t.factor) // for a sum that is too long to take apart
		if t.factor.Op != Add && t.factor.Op != Sub {
			part = p.profile(t.factor)
		}
		part.Shape = part.Shape.Times(t.scale)
		parts, varying = append(parts, part), append(varying, t)
	}
	if len(parts) == 0 {
		return Profile{Shape: Number(constant)}
	}
	part := p.chain(e, Add, parts)
	if part.Of == e {
		first := slices.MinFunc(varying, func(s, t term) int { return p.number(s.factor) - p.number(t.factor) }).scale
		part = p.own(sumOf(varying).Times(1 / first))
		part.Shape = quantity.Times(first)
	}
	part.Shape = add(part.Shape, Number(constant))
	return part
}

func operandsOf(e *Expr, op Op) []*Expr {
	if e.Op != op {
		return []*Expr{e}
	}
	return append(operandsOf(e.Args[0], op), operandsOf(e.Args[1], op)...)
}
