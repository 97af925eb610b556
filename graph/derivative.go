package graph

import "errors"

// The channels of a jet.
const (
	valueChannel = iota
	x1Channel
	x2Channel
	laplacianChannel
)

type derivative struct {
	of, by      *Expr
	inLaplacian bool
}

// Grad is ∂f/∂x at each point, where x is a coordinate or an output channel of the network.
func Grad(f, x *Expr) *Expr { return derive(derivative{of: f, by: x}) }

// Laplacian is ∂²f/∂x₁² + ∂²f/∂x₂², by repeated differentiation of the graph.
func Laplacian(f *Expr) *Expr {
	second := func(x *Expr) *Expr { return derive(derivative{of: Grad(f, x), by: x, inLaplacian: true}) }
	return second(f.graph.X1()).Add(second(f.graph.X2()))
}

// derive applies the chain rule from the leaves up. Every op acts point by
// point, so its SymDiff, given an argument's derivative, is that argument's share of the result.
func derive(d derivative) *Expr {
	f, g := d.of, d.of.graph
	if f == d.by {
		return g.Constant(1)
	}
	if d.by.learned && (!f.learned || f.op == opChannel) {
		return g.Constant(0)
	}
	if known, ok := g.derivatives[d]; ok {
		return known
	}
	sum := g.Constant(0)
	if f.op == opChannel {
		sum = nextChannel(d)
	} else {
		for i, arg := range f.args {
			if tangent := derive(derivative{arg, d.by, d.inLaplacian}); !tangent.is(0) {
				sum = sum.Add(share(f, i, tangent))
			}
		}
	}
	g.derivatives[d] = sum
	return sum
}

// share is ∂f/∂(its i-th argument) times the tangent.
func share(f *Expr, i int, tangent *Expr) *Expr {
	g := f.graph
	switch f.op {
	case opSelect:
		branches := [...]*Expr{g.Constant(0), g.Constant(0), g.Constant(0)}
		branches[i] = tangent
		return g.apply(opSelect, f.args[0], branches[1], branches[2])
	case opAtan2:
		y, x := f.args[0], f.args[1]
		return [...]*Expr{x, y.Neg()}[i].Mul(tangent).Div(x.Square().Add(y.Square()))
	case opSamples:
		return g.fail(errors.New("sampled data have no derivative"))
	}
	if partials := rules()[f.op].partials; partials != nil {
		return partials[i].replay(f, tangent)
	}
	return g.Constant(0)
}

// nextChannel differentiates a channel of a jet by a coordinate. A jet carries
// only the sum of its pure second derivatives. Within a Laplacian both have the
// same coefficient, so each may stand for half the sum; anywhere else that would be wrong.
func nextChannel(d derivative) *Expr {
	f, g := d.of, d.of.graph
	jet := f.args[0]
	along := x1Channel + d.by.index - inputX1
	switch {
	case d.by != g.X1() && d.by != g.X2():
		return g.fail(errors.New("a jet has derivatives by the coordinates only"))
	case f.channel == valueChannel:
		return jet.output(f.index, along)
	case f.channel != along || !d.inLaplacian:
		return g.fail(errors.New("a jet has no second derivative but its Laplacian"))
	case jet.op == opHarmonic:
		return g.Constant(0)
	}
	return jet.output(f.index, laplacianChannel).Times(0.5)
}
