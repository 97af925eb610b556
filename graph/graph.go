// Package graph declares a model as a symbolic Gorgonia expression graph: the
// network, the distance function, the γ⁻¹p layer, and derivatives by repeated
// graph differentiation. Passes rewrite that graph, and Gorgonia's tape machine
// runs the result. The package contains that library's faults, so that no other meets them.
package graph

import (
	"errors"
	"math"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/network"
)

// Block is the number of points that every node holds.
const Block = network.Block

// A declared node is a column: a float64 for each point of a block.
var (
	columnType  = gorgonia.TensorType{Dims: 1, Of: tensor.Float64}
	columnShape = tensor.Shape{Block}
)

// A Graph holds expressions over a block of points. The first error in
// declaring them is kept, and reported when they are compiled.
type Graph struct {
	nodes       exprGraph
	handles     []*Expr           // by the node's ID
	constants   map[float64]*Expr // spares Gorgonia's slow search for the zeros and ones of derivatives
	derivatives map[derivative]*Expr
	learners    [len(learners)]*Expr
	time        *Expr // the input that is the time, if any
	err         error
}

// An Expr is the handle of a Gorgonia node: one number at each point. Its op and arguments are the node's.
type Expr struct {
	graph   *Graph
	node    node
	learned bool // depends on θ
	second  bool // depends on a pure second derivative of a jet
}

// attributes tell apart nodes of one op with the same arguments.
type attributes struct {
	value   float64 // of a constant; a case network's count of hidden layers
	first   int     // a hoisted learner's first column in the block
	index   int     // of an input, a seed or a jet's output; a network's count of outputs; a backward node's task
	channel int     // of a jet's output; a hoisted network's count of channels
	data    source
	chain   *chain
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
	second := o == opChannel && a.channel >= x1x1Channel
	for i, arg := range args {
		if arg.graph != g {
			return g.Fail(errors.New("an expression mixes the nodes of two graphs"))
		}
		children[i], learned, second = arg.node, learned || arg.learned, second || arg.second
	}
	building.Lock()
	defer building.Unlock()
	n := g.nodes.add(operator, columnType, columnShape, children...)
	for len(g.handles) <= int(n.ID()) { // a node whose hash was taken leaves a gap
		g.handles = append(g.handles, nil)
	}
	if g.handles[n.ID()] == nil {
		g.handles[n.ID()] = &Expr{g, n, learned, second}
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
func (e *Expr) freeOf(x *Expr) bool { return x.learned && !e.learned || x.second && !e.second }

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

// ancestors lists the roots and all they are made of, arguments first. It does not look past nodes at which stop holds.
func ancestors(roots []*Expr, stop func(*Expr) bool) []*Expr {
	var order []*Expr
	seen := map[*Expr]bool{}
	var visit func(*Expr)
	visit = func(e *Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		if stop == nil || !stop(e) {
			for _, arg := range e.args() {
				visit(arg)
			}
		}
		order = append(order, e)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// rewrite declares the roots again in g, simplified, with what replace gives in place of a node, unless that is nil.
func (g *Graph) rewrite(roots []*Expr, replace func(*Expr) *Expr) []*Expr {
	images := map[*Expr]*Expr{}
	image := func(e *Expr) *Expr { return images[e] }
	for _, e := range ancestors(roots, func(e *Expr) bool { images[e] = replace(e); return images[e] != nil }) {
		if images[e] != nil {
			continue
		}
		switch args := each(e.args(), image); {
		case e.graph == g && slices.Equal(args, e.args()):
			images[e] = e
		case ops[e.op()].at != nil:
			images[e] = g.apply(e.op(), args...)
		default:
			images[e] = g.node(e.op(), e.attributes(), args...)
		}
	}
	return each(roots, image)
}

func each[From, To any](all []From, f func(From) To) []To {
	images := make([]To, len(all))
	for i, v := range all {
		images[i] = f(v)
	}
	return images
}
