package graph

import (
	"errors"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem/samples"
)

// The columns of a set of points. Saved models hold these numbers.
const (
	inputX1 = iota
	inputX2
	inputGamma
	inputWeight
	inputFirstParam
)

// source is the data behind a node that is more than a formula.
type source struct {
	functions *harmonic.Functions
	samples   *samples.Field
	sources   *green.Sources
}

func (g *Graph) input(index int) *Expr { return g.node(opInput, attributes{index: index}) }

func (g *Graph) seed(index int) *Expr { return g.node(opSeed, attributes{index: index}) }

func (g *Graph) stack(columns []*Expr) *Expr { return g.node(opStack, attributes{}, columns...) }

// X1 is the first coordinate.
func (g *Graph) X1() *Expr { return g.input(inputX1) }

// X2 is the second coordinate.
func (g *Graph) X2() *Expr { return g.input(inputX2) }

// Axes are the coordinates.
func (g *Graph) Axes() []*Expr { return []*Expr{g.X1(), g.X2()} }

// Gamma is each point's γ.
func (g *Graph) Gamma() *Expr { return g.input(inputGamma) }

// Param is each point's k-th parameter.
func (g *Graph) Param(k int) *Expr { return g.input(inputFirstParam + k) }

// SetTime makes the k-th parameter the time, by which jets have a derivative.
func (g *Graph) SetTime(k int) { g.time = g.Param(k) }

// Time is each point's, or nil unless it was set.
func (g *Graph) Time() *Expr { return g.time }

// When is e at another time. It must not depend on θ.
func (e *Expr) When(t *Expr) *Expr {
	return e.graph.rewrite([]*Expr{e}, func(e *Expr) *Expr {
		if e == e.graph.time {
			return t
		}
		return nil
	})[0]
}

// Samples is the interpolant of sampled data.
func (g *Graph) Samples(f *samples.Field) *Expr {
	return g.node(opSamples, attributes{data: source{samples: f}}, g.Axes()...)
}

// Weight is each point's quadrature weight.
func (g *Graph) Weight() *Expr { return g.input(inputWeight) }

// Network declares the graph's one tanh network, a single node that carries
// values, gradients and Laplacians, and returns its outputs. The hidden widths
// and θ are given when it runs.
func (g *Graph) Network(inputs []*Expr, outputs int) []*Expr {
	return g.learner(opNetwork, attributes{index: outputs}, inputs).outputs()
}

// CaseNetwork declares a second, shallower network, for what is the same at all places: its inputs must not depend on the
// coordinates. Without any, its outputs are plain parameters.
func (g *Graph) CaseNetwork(inputs []*Expr, outputs int) []*Expr {
	const depth = 2
	if outputs == 0 {
		return nil
	} else if len(inputs) == 0 {
		return g.learner(opCaseNetwork, attributes{index: outputs}, []*Expr{g.Constant(0)}).outputs()
	}
	return g.learner(opCaseNetwork, attributes{index: outputs, value: depth}, inputs).outputs()
}

// Sources declares point sources whose strengths are parameters.
func (g *Graph) Sources(s *green.Sources) []*Expr {
	return g.learner(opSources, attributes{index: s.Outputs(), data: source{sources: s}}, g.Axes()).outputs()
}

func (g *Graph) learner(o op, with attributes, inputs []*Expr) *Expr {
	known := &g.learners[slices.Index(learners[:], o)]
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
	return g.node(opHarmonic, attributes{data: source{functions: f}}, g.X1(), g.X2()).outputs()
}

// outputCount is the number of a jet's outputs.
func (e *Expr) outputCount() int {
	if e.op() == opHarmonic {
		return e.attributes().data.functions.Count()
	}
	return e.attributes().index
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
