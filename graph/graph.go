// Package graph declares a model as a symbolic Gorgonia expression graph: the
// network, the distance function, the γ⁻¹p layer, and derivatives by repeated
// graph differentiation. Passes rewrite that graph, and Gorgonia's tape machine
// runs the result. The package works around that library's faults, so that no other meets them.
package graph

import (
	"errors"
	"math"
	"slices"

	"gorgonia.org/gorgonia"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem/samples"
)

// A Graph holds expressions over a block of points. The first error in
// declaring them is kept, and reported when they are compiled.
type Graph struct {
	nodes       exprGraph
	handles     []*Expr           // by the node's ID
	constants   map[float64]*Expr // spares Gorgonia's slow search for the zeros and ones of derivatives
	derivatives map[derivative]*Expr
	learners    [len(learnerOps)]*Expr // nil for those that it lacks
	time        *Expr                  // the input that is the time, if any
	err         error
}

// An Expr is the handle of a Gorgonia node: one number at each point. Its op and arguments are the node's.
type Expr struct {
	graph      *Graph
	node       node
	learned    bool // depends on θ
	pureSecond bool // depends on a pure second derivative of a jet
}

// attributes tell apart nodes of one op with the same arguments.
type attributes struct {
	value          float64 // of a constant
	index, channel int     // of a jet's output; an input and a seed have an index too

	outputs         int // of a learner
	depth           int // of a case network: its count of hidden layers
	channels, first int // of a hoisted learner: how many its jets have, and the column of the block at which its inputs begin

	task    task // of a way back to θ
	learner op   // that a sweep runs
	chain   *chain
	data    opData
}

// opData is what lies behind a node that is more than a formula.
type opData struct {
	functions *harmonic.Functions
	samples   *samples.Field
	sources   *green.Sources
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{nodes: newExprGraph(), constants: map[float64]*Expr{}, derivatives: map[derivative]*Expr{}}
}

// Constant is v at every point.
func (g *Graph) Constant(v float64) *Expr {
	switch {
	case math.IsNaN(v): // kept as a quotient, since JSON has no such numbers
		return g.node(opDiv, attributes{}, g.Constant(0), g.Constant(0))
	case math.IsInf(v, 0):
		return g.node(opDiv, attributes{}, g.Constant(math.Copysign(1, v)), g.Constant(0))
	case g.constants[v] == nil:
		g.constants[v] = g.node(opConstant, attributes{value: v})
	}
	return g.constants[v]
}

// node returns the one Gorgonia node with this content. Its op is the library's own where it has one.
func (g *Graph) node(o op, a attributes, args ...*Expr) *Expr {
	operator := stock().operators[o]
	if operator == nil {
		operator = ownOp{op: o, attributes: a, arity: len(args)}
	}
	children, learned := make(gorgonia.Nodes, len(args)), o.learns() || o == opSeed
	pureSecond := o == opChannel && a.channel >= x1x1Channel
	for i, arg := range args {
		if arg.graph != g {
			return g.Fail(errors.New("an expression mixes the nodes of two graphs"))
		}
		children[i], learned, pureSecond = arg.node, learned || arg.learned, pureSecond || arg.pureSecond
	}
	building.Lock()
	defer building.Unlock()
	n := g.nodes.add(operator, columnType, columnShape, children...)
	for len(g.handles) <= int(n.ID()) { // a node whose hash was taken leaves a gap
		g.handles = append(g.handles, nil)
	}
	if g.handles[n.ID()] == nil {
		g.handles[n.ID()] = &Expr{g, n, learned, pureSecond}
	}
	return g.handles[n.ID()]
}

// Fail keeps the first error for the compiler, and returns a stand-in.
func (g *Graph) Fail(err error) *Expr {
	if g.err == nil {
		g.err = err
	}
	return g.Constant(0)
}

// freeOf reports whether e certainly does not depend on x, which spares a pass most of a large graph.
func (e *Expr) freeOf(x *Expr) bool { return x.learned && !e.learned || x.pureSecond && !e.pureSecond }

// Graph is the graph that e belongs to.
func (e *Expr) Graph() *Graph { return e.graph }

func (e *Expr) op() op {
	operator := operatorOf(e.node)
	if own, ok := operator.(ownOp); ok {
		return own.op
	}
	return op(slices.Index(stock().operators[:], operator))
}

func (e *Expr) attributes() attributes {
	own, _ := operatorOf(e.node).(ownOp)
	return own.attributes
}

func (e *Expr) args() []*Expr {
	return each(childrenOf(e.node), func(n node) *Expr { return e.graph.handles[n.ID()] })
}

// Constant reports e's value if it is the same at all points.
func (e *Expr) Constant() (float64, bool) {
	own, ok := operatorOf(e.node).(ownOp)
	return own.value, ok && own.op == opConstant
}

func (e *Expr) is(v float64) bool {
	value, constant := e.Constant()
	return constant && value == v
}
