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
	shape    Shape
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
	p, nets := describe(results, residuals)
	roots := []*Expr{g.stack(results)}
	if residuals {
		if !slices.ContainsFunc(results, func(e *Expr) bool { return e.learned }) {
			return nil, errors.New("the residuals do not depend on a network")
		}
		gradient, rows, norms := differentiate(results, nets, p.channels)
		roots = append(roots, gradient, rows, norms)
	}
	hoisted, roots := hoist(roots, nets, p.channels)
	if g.err != nil {
		return nil, g.err
	}
	p.roots, p.hoists = slices.Insert(roots, int(hoistTask), hoisted), len(hoisted.args())
	for _, e := range ancestors([]*Expr{hoisted}, nil) {
		if e.op() == opInput {
			p.columns = max(p.columns, e.attributes().index+1)
		}
	}
	if fusing {
		p.roots = fuse(p.roots)
	} else {
		p.tanh = tanhLayer(p.channels)
	}
	return p, nil
}

// describe finds the learners that the results need, and how many of their channels. Residuals have a derivative by all of θ.
func describe(results []*Expr, residuals bool) (p *Program, nets []*Expr) {
	p = &Program{results: len(results), channels: 1}
	read := ancestors(results, func(e *Expr) bool { return !e.learned })
	sourced := residuals && results[0].graph.learners[slices.Index(learners[:], opSources)] != nil // whose values alone have no way back
	if sourced || slices.ContainsFunc(read, func(e *Expr) bool { return e.learned && e.attributes().channel != valueChannel }) {
		p.channels = network.Channels
	}
	if slices.ContainsFunc(read, func(e *Expr) bool { return e.attributes().channel == rateChannel && e.op() == opChannel }) {
		p.channels = network.ChannelsWithRate
	}
	for _, net := range results[0].graph.learners {
		if net == nil {
			continue
		}
		if p.shape.add(net.op(), len(net.args()), net.attributes()); residuals || slices.Contains(read, net) {
			nets = append(nets, net)
		}
	}
	return p, nets
}

// Shape is that of the program's θ with these hidden widths.
func (p *Program) Shape(hidden []int) Shape { return p.shape.WithHidden(hidden) }

// Hoists is the number of values that are kept for each point.
func (p *Program) Hoists() int { return p.hoists }
