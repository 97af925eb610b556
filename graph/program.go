package graph

import (
	"errors"
	"slices"

	"pinnoc/internal/compute/network"
)

// A task is something that a machine computes for a block of points.
type task int

const (
	hoistTask task = iota
	valuesTask
	gradientTask
	rowsTask
	normsTask
	taskCount
)

// A Program is a list of results, compiled: what the passes made of their nodes.
type Program struct {
	roots []*Expr    // for each task; only residuals have all
	tanh  activation // what an unfused network's hidden layers are made of

	results  int
	columns  int // of the points that it reads
	hoists   int
	shape    network.Shape
	channels int
}

// Compile prepares the results for evaluation.
func Compile(results ...*Expr) (*Program, error) { return compile(results, false) }

// CompileResiduals also prepares their derivatives by θ.
func CompileResiduals(residuals ...*Expr) (*Program, error) { return compile(residuals, true) }

// compile runs the passes: contract, differentiate, hoist and fuse.
func compile(results []*Expr, residuals bool) (*Program, error) {
	g := results[0].graph
	all := g.stack(results)
	if g.err != nil {
		return nil, g.err
	}
	results = contract(all.args())
	p, net := describe(results, residuals)
	roots := []*Expr{g.stack(results)}
	if residuals {
		if net == nil {
			return nil, errors.New("the residuals do not depend on a network")
		}
		gradient, rows, norms := differentiate(results, net)
		roots = append(roots, gradient, rows, norms)
	}
	var inputJets []*Expr
	if net != nil {
		for _, input := range net.args() {
			inputJets = append(inputJets, jetOf(input, p.channels)...)
		}
	}
	if g.err != nil {
		return nil, g.err
	}
	hoisted, roots := hoist(roots, inputJets, p.channels)
	p.roots, p.hoists = slices.Insert(roots, int(hoistTask), hoisted), len(hoisted.args())
	for _, e := range ancestors([]*Expr{hoisted}, nil) {
		if e.op() == opInput {
			p.columns = max(p.columns, e.attributes().index+1)
		}
	}
	if fusing {
		p.roots = fuse(p.roots)
	} else {
		p.tanh = tanhLayer()
	}
	return p, nil
}

// describe finds the results' network, if they have one, and how many of its channels they need.
func describe(results []*Expr, residuals bool) (p *Program, net *Expr) {
	p = &Program{results: len(results), channels: 1}
	for _, e := range ancestors(results, func(e *Expr) bool { return !e.learned }) {
		if e.op() == opNetwork {
			net, p.shape = e, network.Shape{Inputs: len(e.args()), Outputs: e.outputCount()}
		}
		if residuals || e.learned && e.attributes().channel != valueChannel {
			p.channels = network.Channels
		}
	}
	return p, net
}

// Shape is the shape of the program's network with these hidden widths.
func (p *Program) Shape(hidden []int) network.Shape {
	return network.Shape{Inputs: p.shape.Inputs, Hidden: hidden, Outputs: p.shape.Outputs}
}

// Hoists is the number of values that are kept for each point.
func (p *Program) Hoists() int { return p.hoists }
