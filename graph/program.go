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

	shape          Shape
	results        int
	channels       int // of the learners' jets
	pointColumns   int // how many columns of the points it reads
	hoistedColumns int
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
	p, learners := newProgram(results, residuals)
	roots := []*Expr{g.stack(results)}
	if residuals {
		if !slices.ContainsFunc(results, func(e *Expr) bool { return e.learned }) {
			return nil, errors.New("the residuals do not depend on a network")
		}
		gradient, rows, norms := differentiate(results, learners, p.channels)
		roots = append(roots, gradient, rows, norms)
	}
	hoisted, roots := hoist(roots, learners, p.channels)
	if g.err != nil {
		return nil, g.err
	}
	p.roots, p.hoistedColumns = slices.Insert(roots, int(hoistTask), hoisted), len(hoisted.args())
	for _, e := range ancestors([]*Expr{hoisted}, nil) {
		if e.op() == opInput {
			p.pointColumns = max(p.pointColumns, e.attributes().index+1)
		}
	}
	if fusing {
		p.roots = fuse(p.roots)
	} else {
		p.tanh = tanhLayer(p.channels)
	}
	return p, nil
}

// newProgram finds the learners that the results need, and how many of their channels. Residuals have a derivative by all of θ.
func newProgram(results []*Expr, residuals bool) (p *Program, learners []*Expr) {
	g := results[0].graph
	p = &Program{results: len(results), channels: 1}
	read := ancestors(results, func(e *Expr) bool { return !e.learned })
	switch {
	case slices.ContainsFunc(read, func(e *Expr) bool { return e.attributes().channel == rateChannel }):
		p.channels = network.ChannelsWithRate
	case slices.ContainsFunc(read, func(e *Expr) bool { return e.learned && e.attributes().channel != valueChannel }),
		residuals && g.learners[opSources.learnerIndex()] != nil: // a sweep of their values alone has no way back
		p.channels = network.Channels
	}
	for _, learner := range g.learners {
		if learner == nil {
			continue
		}
		p.shape.add(learner.op(), len(learner.args()), learner.attributes())
		if residuals || slices.Contains(read, learner) {
			learners = append(learners, learner)
		}
	}
	return p, learners
}

// Shape is that of the program's θ with these hidden widths.
func (p *Program) Shape(hidden []int) Shape { return p.shape.WithHidden(hidden) }

// Hoists is the number of values that are kept for each point.
func (p *Program) Hoists() int { return p.hoistedColumns }
