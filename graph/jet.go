package graph

import (
	"errors"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/model/harmonic"
)

// A jet is a node with several outputs, each of which has these channels. The learners and harmonic functions are jets.
const (
	valueChannel = iota
	x1Channel
	x2Channel
	laplacianChannel
	rateChannel // only where a result reads one
	// No jet carries the pure second derivatives: contract must put their sum in their place.
	x1x1Channel
	x2x2Channel
)

// Network declares the graph's one tanh network, a single node that carries
// values, gradients and Laplacians, and returns its outputs. The hidden widths
// and θ are given when it runs.
func (g *Graph) Network(inputs []*Expr, outputs int) []*Expr {
	return g.learner(opNetwork, attributes{outputs: outputs}, inputs).outputs()
}

// CaseNetwork declares a second, shallower network, for what is the same at all places: its inputs must not depend on the
// coordinates. Without any, its outputs are plain parameters.
func (g *Graph) CaseNetwork(inputs []*Expr, outputs int) []*Expr {
	const depth = 2
	if outputs == 0 {
		return nil
	}
	if len(inputs) == 0 {
		return g.learner(opCaseNetwork, attributes{outputs: outputs}, []*Expr{g.Constant(0)}).outputs()
	}
	return g.learner(opCaseNetwork, attributes{outputs: outputs, depth: depth}, inputs).outputs()
}

// Sources declares point sources whose strengths are parameters.
func (g *Graph) Sources(s *green.Sources) []*Expr {
	return g.learner(opSources, attributes{outputs: s.Outputs(), data: opData{sources: s}}, g.Axes()).outputs()
}

func (g *Graph) learner(o op, with attributes, inputs []*Expr) *Expr {
	known := &g.learners[o.learnerIndex()]
	if *known != nil {
		g.Fail(errors.New("a graph has one θ, so a second network would share the first one's values: give that one more outputs"))
	}
	if o == opCaseNetwork && slices.ContainsFunc(ancestors(inputs, nil), func(e *Expr) bool { return slices.Contains(g.Axes(), e) }) {
		g.Fail(errors.New("the inputs of a case network depend on the coordinates"))
	}
	*known = g.node(o, with, inputs...)
	return *known
}

// Harmonic declares harmonic functions of the coordinates.
func (g *Graph) Harmonic(f *harmonic.Functions) []*Expr {
	return g.node(opHarmonic, attributes{data: opData{functions: f}}, g.X1(), g.X2()).outputs()
}

// outputCount is the number of a jet's outputs.
func (e *Expr) outputCount() int {
	if e.op() == opHarmonic {
		return e.attributes().data.functions.Count()
	}
	return e.attributes().outputs
}

func (e *Expr) outputs() []*Expr {
	all := make([]*Expr, e.outputCount())
	for i := range all {
		all[i] = e.output(i, valueChannel)
	}
	return all
}

func (e *Expr) output(index, channel int) *Expr {
	return e.graph.node(opChannel, attributes{index: index, channel: channel}, e)
}

// width is the number of columns of a pointwise node: one, or a harmonic jet's values and gradients.
func (e *Expr) width() int {
	if e.op() == opHarmonic {
		return laplacianChannel * e.outputCount()
	}
	return 1
}

// jetColumn is where an output lies in a jet that is laid out channel by channel.
func (e *Expr) jetColumn() int {
	return e.attributes().channel*e.args()[0].outputCount() + e.attributes().index
}
