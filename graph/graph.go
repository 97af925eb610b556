// Package graph declares a model as a symbolic Gorgonia expression graph: the
// network, the distance function, the γ⁻¹p layer, and derivatives by repeated
// graph differentiation. It compiles what was declared for Gorgonia's tape
// machine, and contains that library's faults, so that no other package meets them.
package graph

import (
	"fmt"
	"hash"
	"math"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/network"
)

// Block is the number of points that every node holds.
const Block = network.Block

// building serialises the construction of nodes: Gorgonia's type checker shares state between graphs.
var building sync.Mutex

// A Graph holds expressions over a block of points. The first error in
// declaring them is kept, and reported when they are compiled.
type Graph struct {
	declared    *gorgonia.ExprGraph
	byNode      map[*gorgonia.Node]*Expr
	byContent   map[content]*Expr
	derivatives map[derivative]*Expr
	err         error
}

// An Expr is a node of a Graph: one number at each point.
type Expr struct {
	graph *Graph
	node  *gorgonia.Node
	op    op
	args  []*Expr
	attributes
	learned bool // depends on θ
}

// attributes tell apart nodes of one op with the same arguments.
type attributes struct {
	value   float64 // of a constant
	index   int     // of an input, or of a jet's output; a network's count of outputs
	channel int
	data    source
}

type content struct {
	op   op
	args [3]*Expr
	attributes
}

// New returns an empty graph.
func New() *Graph {
	building.Lock()
	defer building.Unlock()
	return &Graph{
		declared:    gorgonia.NewGraph(),
		byNode:      map[*gorgonia.Node]*Expr{},
		byContent:   map[content]*Expr{},
		derivatives: map[derivative]*Expr{},
	}
}

// Constant is v at every point.
func (g *Graph) Constant(v float64) *Expr {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		// Kept as a quotient, since JSON has no such numbers and NaN is no map key.
		sign := 0.0
		if !math.IsNaN(v) {
			sign = math.Copysign(1, v)
		}
		return g.intern(opDiv, attributes{}, g.Constant(sign), g.Constant(0))
	}
	return g.intern(opConstant, attributes{value: v})
}

// intern returns the one node with this content.
func (g *Graph) intern(o op, a attributes, args ...*Expr) *Expr {
	key := content{op: o, attributes: a}
	copy(key.args[:], args)
	if e, ok := g.byContent[key]; ok && len(args) <= len(key.args) {
		return e
	}
	e := &Expr{graph: g, op: o, args: args, attributes: a, learned: o == opNetwork || o == opSeed}
	for _, arg := range args {
		e.learned = e.learned || arg.learned
	}
	e.node = g.declare(e)
	g.byContent[key], g.byNode[e.node] = e, e
	return e
}

// declare adds e's node to the Gorgonia graph.
func (g *Graph) declare(e *Expr) *gorgonia.Node {
	operator := operatorOf(e)
	building.Lock()
	defer building.Unlock()
	if len(e.args) == 0 {
		// Gorgonia merges inputs of one name and constants that print alike, so each is an input with its own name.
		return vector(g.declared, fmt.Sprint(ops[e.op].name, len(g.byNode)), tensor.Float64, Block)
	}
	children := make(gorgonia.Nodes, len(e.args))
	for i, arg := range e.args {
		children[i] = arg.node
	}
	for {
		node := gorgonia.Must(gorgonia.ApplyOp(operator, children...))
		if _, merged := g.byNode[node]; !merged {
			return node
		}
		operator = rehashed{operator}
	}
}

// rehashed is an op with another hash. Gorgonia takes two nodes of one op for
// the same if their 32-bit hashes are equal, whatever their children.
type rehashed struct{ gorgonia.Op }

func (r rehashed) WriteHash(h hash.Hash) {
	r.Op.WriteHash(h)
	h.Write([]byte{'+'})
}

func vector(g *gorgonia.ExprGraph, name string, dtype tensor.Dtype, length int) *gorgonia.Node {
	return gorgonia.NewVector(g, dtype, gorgonia.WithShape(length), gorgonia.WithName(name))
}

func (g *Graph) fail(err error) *Expr {
	if g.err == nil {
		g.err = err
	}
	return g.Constant(0)
}

// Graph is the graph that e belongs to.
func (e *Expr) Graph() *Graph { return e.graph }

// Constant reports e's value if it is the same at all points.
func (e *Expr) Constant() (float64, bool) { return e.value, e.op == opConstant }

func (e *Expr) is(v float64) bool { return e.op == opConstant && e.value == v }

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
			for _, arg := range e.args {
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
