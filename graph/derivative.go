package graph

import (
	"errors"
	"slices"
)

type derivative struct {
	of, by      *Expr
	inLaplacian bool
}

// Grad is ∂f/∂x at each point, where x is a coordinate, the time or an output of the network. It is an error
// if f may jump as x changes. A jet's second derivatives compile only where they add up to its
// Laplacian, as they do in the divergence Grad(κ Grad(y, x₁), x₁) + Grad(κ Grad(y, x₂), x₂).
func Grad(f, x *Expr) *Expr {
	if x.graph != f.graph || x.op() != opInput && (x.op() != opChannel || !x.learned) {
		return f.graph.Fail(errors.New("a derivative must be by an input of the graph or an output of its network"))
	}
	return deriveContinuous(derivative{of: f, by: x})
}

// Laplacian is ∂²f/∂x₁² + ∂²f/∂x₂², by repeated differentiation of the graph. It is an error if f may jump or have a kink.
func Laplacian(f *Expr) *Expr {
	second := func(x *Expr) *Expr { return deriveContinuous(derivative{of: Grad(f, x), by: x, inLaplacian: true}) }
	return second(f.graph.X1()).Add(second(f.graph.X2()))
}

// Divergence is ∇·f. Of a gradient it is the Laplacian.
func Divergence(f []*Expr) *Expr {
	sum := f[0].graph.Constant(0)
	for axis, x := range f[0].graph.Axes() {
		sum = sum.Add(Grad(f[axis], x))
	}
	return sum
}

// jetOf lists the first channels of f: its value alone, its gradient and Laplacian too, or its rate as well.
func jetOf(f *Expr, channels int) []*Expr {
	if channels == 1 {
		return []*Expr{f}
	}
	jet := []*Expr{f, Grad(f, f.graph.X1()), Grad(f, f.graph.X2()), Laplacian(f)}
	if channels > rateChannel {
		jet = append(jet, Grad(f, f.graph.time))
	}
	return jet
}

func deriveContinuous(d derivative) *Expr {
	if mayJump(d.of, d.by) {
		return d.of.graph.Fail(errors.New("the derivative of a step, or the Laplacian of a kink, has a delta that no collocation point can see"))
	}
	return derive(d)
}

// derive applies the chain rule from the leaves up, almost everywhere. Every op acts point by
// point, so its SymDiff, given an argument's derivative, is that argument's share of the result.
func derive(d derivative) *Expr {
	f, g := d.of, d.of.graph
	if _, constant := f.Constant(); constant || f.freeOf(d.by) {
		return g.Constant(0)
	}
	if known, ok := g.derivatives[d]; ok {
		return known
	}
	var sum *Expr
	switch {
	case f == d.by:
		sum = g.Constant(1)
	case d.by.op() == opChannel && f.op() == opChannel, f.op() == opPiece:
		sum = g.Constant(0)
	case f.op() == opChannel:
		sum = nextChannel(d)
	default:
		sum = g.Constant(0)
		for i, arg := range f.args() {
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
	switch f.op() {
	case opSelect:
		branches := slices.Repeat([]*Expr{g.Constant(0)}, 3)
		branches[i] = tangent
		return g.apply(opSelect, f.args()[0], branches[1], branches[2])
	case opAtan2:
		y, x := f.args()[0], f.args()[1]
		return [...]*Expr{x, y.Neg()}[i].Mul(tangent).Div(x.Square().Add(y.Square()))
	case opSmooth:
		return tangent.Smooth()
	case opSamples:
		return g.Fail(errors.New("sampled data have no derivative"))
	}
	if partials := stock().partials[f.op()]; partials != nil {
		return partials[i].replay(f, tangent)
	}
	return g.Constant(0)
}

// nextChannel differentiates a channel of a jet by a coordinate or by time.
func nextChannel(d derivative) *Expr {
	g, jet, f := d.of.graph, d.of.args()[0], d.of.attributes()
	axis := d.by.attributes().index - inputX1
	switch {
	case d.by == g.time && (jet.op() == opHarmonic || jet.op() == opSources):
		return g.Constant(0)
	case d.by == g.time && f.channel == valueChannel:
		return jet.output(f.index, rateChannel)
	case d.by != g.X1() && d.by != g.X2():
		return g.Fail(errors.New("a jet has derivatives by the coordinates only, and its value one by time"))
	case jet.op() == opCaseNetwork:
		return g.Constant(0)
	case f.channel == valueChannel:
		return jet.output(f.index, x1Channel+axis)
	case f.channel != x1Channel+axis:
		return g.Fail(errNoLaplacian)
	case d.inLaplacian:
		return halfLaplacian(jet, f.index)
	}
	return jet.output(f.index, x1x1Channel+axis)
}
