package graph

import (
	"pinnoc/internal/harmonic"
	"pinnoc/internal/samples"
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
}

func (g *Graph) input(index int) *Expr { return g.intern(opInput, attributes{index: index}) }

// X1 is the first coordinate.
func (g *Graph) X1() *Expr { return g.input(inputX1) }

// X2 is the second coordinate.
func (g *Graph) X2() *Expr { return g.input(inputX2) }

// Weight is each point's quadrature weight.
func (g *Graph) Weight() *Expr { return g.input(inputWeight) }

// Network declares the graph's one tanh network, a single node that carries
// values, gradients and Laplacians, and returns its outputs. The hidden widths
// and θ are given when it runs.
func (g *Graph) Network(inputs []*Expr, outputs int) []*Expr {
	return g.intern(opNetwork, attributes{index: outputs}, inputs...).outputs(outputs)
}

// Harmonic declares harmonic functions of the coordinates.
func (g *Graph) Harmonic(f *harmonic.Functions) []*Expr {
	return g.intern(opHarmonic, attributes{data: source{functions: f}}, g.X1(), g.X2()).outputs(f.Count())
}

func (e *Expr) outputs(count int) []*Expr {
	all := make([]*Expr, count)
	for i := range all {
		all[i] = e.output(i, valueChannel)
	}
	return all
}

func (e *Expr) output(index, channel int) *Expr {
	return e.graph.intern(opChannel, attributes{index: index, channel: channel}, e)
}
