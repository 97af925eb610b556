package graph

import "slices"

// ancestors lists the roots and all they are made of, arguments first. It does not look past nodes at which stop holds.
func ancestors(roots []*Expr, stop func(*Expr) bool) []*Expr {
	var order []*Expr
	seen := map[*Expr]bool{}
	var visit func(*Expr)
	visit = func(e *Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		if stop == nil || !stop(e) {
			for _, arg := range e.args() {
				visit(arg)
			}
		}
		order = append(order, e)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// rewrite declares the roots again in g, simplified, with what replace gives in place of a node, unless that is nil.
func (g *Graph) rewrite(roots []*Expr, replace func(*Expr) *Expr) []*Expr {
	images := map[*Expr]*Expr{}
	image := func(e *Expr) *Expr { return images[e] }
	for _, e := range ancestors(roots, func(e *Expr) bool { images[e] = replace(e); return images[e] != nil }) {
		if images[e] != nil {
			continue
		}
		switch args := each(e.args(), image); {
		case e.graph == g && slices.Equal(args, e.args()):
			images[e] = e
		case ops[e.op()].at != nil:
			images[e] = g.apply(e.op(), args...)
		default:
			images[e] = g.node(e.op(), e.attributes(), args...)
		}
	}
	return each(roots, image)
}

// substitute is e with another node in place of all that match.
func (e *Expr) substitute(other *Expr, match func(*Expr) bool) *Expr {
	return e.graph.rewrite([]*Expr{e}, func(e *Expr) *Expr {
		if match(e) {
			return other
		}
		return nil
	})[0]
}

func each[From, To any](all []From, f func(From) To) []To {
	images := make([]To, len(all))
	for i, v := range all {
		images[i] = f(v)
	}
	return images
}
