package graph

import (
	"slices"

	"pinnoc/internal/network"
)

// A Program is a list of results, compiled. What does not depend on θ is
// hoisted out, to be computed once for a set of points; the rest is fused.
type Program struct {
	results  int
	columns  int // of the points that it reads
	shape    network.Shape
	channels int

	hoisted  *chain // points → the jets of the network's inputs, then all else that the other chains are given
	values   *chain // → results
	pullback *chain // → results, then the jet's cotangent
	partials *chain // → for each result, its derivative by each channel of the jet
}

// Compile prepares the results for evaluation.
func Compile(results ...*Expr) (*Program, error) { return compile(results, false) }

// CompileResiduals also prepares their derivatives by θ. A residual is pointwise in the
// network's channels, so its partials by them are all that the backward sweep needs.
func CompileResiduals(residuals ...*Expr) (*Program, error) { return compile(residuals, true) }

func compile(results []*Expr, differentiate bool) (*Program, error) {
	g := results[0].graph
	p := &Program{results: len(results), channels: 1}
	var net *Expr
	for _, e := range ancestors(results, func(e *Expr) bool { return !e.learned }) {
		if e.op == opNetwork {
			net = e
		}
		if differentiate || e.learned && e.channel != valueChannel {
			p.channels = network.Channels
		}
	}
	var hoisted []*Expr
	if net != nil {
		p.shape = network.Shape{Inputs: len(net.args), Outputs: net.index}
		for _, input := range net.args {
			hoisted = append(hoisted, input)
			if p.channels > 1 {
				hoisted = append(hoisted, Grad(input, g.X1()), Grad(input, g.X2()), Laplacian(input))
			}
		}
	}
	outside := func(e *Expr) (slot, bool) {
		switch {
		case !e.learned:
			index := slices.Index(hoisted, e)
			if index < 0 {
				index, hoisted = len(hoisted), append(hoisted, e)
			}
			return slot{givenBank, index}, true
		case e.op == opChannel:
			return slot{jetBank, e.index*p.channels + e.channel}, true
		}
		return slot{seedBank, e.index}, e.op == opSeed
	}
	p.values = fuse(results, outside)
	if differentiate {
		cotangent, partials := backward(results, net)
		p.pullback = fuse(slices.Concat(results, cotangent), outside)
		p.partials = fuse(partials, outside)
	}
	p.hoisted = fuse(hoisted, func(e *Expr) (slot, bool) {
		if e.op == opInput {
			p.columns = max(p.columns, e.index+1)
		}
		return slot{givenBank, e.index}, e.op == opInput
	})
	return p, g.err
}

// backward declares each ∂rₖ/∂c for the channels c of the network, and the
// cotangents Σₖ (λₖ rₖ + sₖ) ∂rₖ/∂c, whose seeds λ and s are given with each run.
func backward(residuals []*Expr, net *Expr) (cotangent, partials []*Expr) {
	g := net.graph
	cotangent = slices.Repeat([]*Expr{g.Constant(0)}, net.index*network.Channels)
	for k, r := range residuals {
		lambda, s := g.intern(opSeed, attributes{index: k}), g.intern(opSeed, attributes{index: len(residuals) + k})
		seed := lambda.Mul(r).Add(s)
		for c := range cotangent {
			partial := Grad(r, net.output(c/network.Channels, c%network.Channels))
			partials = append(partials, partial)
			cotangent[c] = cotangent[c].Add(seed.Mul(partial))
		}
	}
	return cotangent, partials
}

// Shape is the shape of the program's network with these hidden widths.
func (p *Program) Shape(hidden []int) network.Shape {
	return network.Shape{Inputs: p.shape.Inputs, Hidden: hidden, Outputs: p.shape.Outputs}
}

// Hoists is the number of values that are kept for each point.
func (p *Program) Hoists() int { return len(p.hoisted.results) }
