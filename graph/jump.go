package graph

import "slices"

// mayJump reports whether f may jump at a step as x changes. It does not if the step drops out of f where
// it switches: t sign(t) is 0 at t = 0, and both branches of min(a, b) are b at a = b. What simplification
// cannot show counts as a jump. Poles and the cut of atan2 are no steps: the caller keeps them out of the domain.
func mayJump(f, x *Expr) bool {
	varies := map[*Expr]bool{}
	for _, e := range ancestors([]*Expr{f}, func(e *Expr) bool { return e.freeOf(x) }) {
		if e == x || e.op() != opPiece && slices.ContainsFunc(e.args(), func(arg *Expr) bool { return varies[arg] }) {
			varies[e] = true
		}
	}
	// Only the values of steps reach f, and a jet answers for its own derivatives.
	opaque := func(e *Expr) bool { return !varies[e] || e.isStep() || e.op() == opChannel || e.op() == opSmooth }
	return slices.ContainsFunc(ancestors([]*Expr{f}, opaque), func(e *Expr) bool {
		switch {
		case varies[e] && e.isStep():
			a, b := e.sides()
			atSwitch := f.graph.rewrite([]*Expr{f}, func(e *Expr) *Expr {
				switch {
				case e == a, e == b:
					return b
				case opaque(e):
					return e
				}
				return nil
			})
			return slices.Contains(ancestors(atSwitch, (*Expr).isStep), e)
		case varies[e] && e.op() == opSelect: // a condition that is any number switches where it becomes 0
			return !derive(derivative{of: e.args()[0], by: x}).is(0)
		}
		return false
	})
}

// Smooth is e, with the caller's word that it has a continuous gradient although it is made of pieces.
func (e *Expr) Smooth() *Expr {
	if !slices.ContainsFunc(ancestors([]*Expr{e}, nil), func(e *Expr) bool { return e.isStep() || e.op() == opAbs || e.op() == opSelect }) {
		return e
	}
	return e.graph.apply(opSmooth, e)
}

func (e *Expr) isStep() bool {
	o := e.op()
	return o == opSign || o == opLess || o == opLessEq || o == opEqual
}

// sides are equal where a step switches. Only the second may be a constant.
func (e *Expr) sides() (a, b *Expr) {
	sides := append(e.args(), e.graph.Constant(0))
	if _, constant := sides[0].Constant(); constant {
		return sides[1], sides[0]
	}
	return sides[0], sides[1]
}
