package graph

import "pinnoc/internal/problem/samples"

// The columns of a set of points. Saved models hold these numbers.
const (
	inputX1 = iota
	inputX2
	inputGamma
	inputWeight
	inputFirstParam
)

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
	return e.substitute(t, func(e *Expr) bool { return e == e.graph.time })
}

// Samples is the interpolant of sampled data.
func (g *Graph) Samples(f *samples.Field) *Expr {
	return g.node(opSamples, attributes{data: opData{samples: f}}, g.Axes()...)
}

// Weight is each point's quadrature weight.
func (g *Graph) Weight() *Expr { return g.input(inputWeight) }
