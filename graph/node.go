package graph

import (
	"fmt"
	"hash"
	"hash/fnv"
	"reflect"
	"slices"
	"sync"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

type node = *gorgonia.Node

// building serialises the construction of nodes: Gorgonia's type checker shares state between graphs.
var building sync.Mutex

// An exprGraph is a Gorgonia graph in which no two nodes in use have the same hash.
// Gorgonia takes nodes with equal 32-bit hashes for one, whatever their children.
type exprGraph struct {
	*gorgonia.ExprGraph
	byHash map[uint32]node
}

func newExprGraph() exprGraph { return exprGraph{gorgonia.NewGraph(), map[uint32]node{}} }

// add returns the one node that applies the operator to the children.
func (g exprGraph) add(operator gorgonia.Op, of hm.Type, shape tensor.Shape, children ...node) node {
	for hashed := operator; ; hashed = (rehashed{hashed}) {
		n := gorgonia.NewUniqueNode(gorgonia.In(g.ExprGraph), gorgonia.WithOp(hashed), gorgonia.WithChildren(children),
			gorgonia.WithType(of), gorgonia.WithShape(shape...))
		first, taken := g.byHash[n.Hashcode()]
		if !taken {
			g.byHash[n.Hashcode()] = n
			return n
		}
		if operatorOf(first) == operator && slices.Equal(childrenOf(first), children) {
			return first
		}
	}
}

// rehashed is an op with another hash.
type rehashed struct{ gorgonia.Op }

func (r rehashed) WriteHash(h hash.Hash) {
	r.Op.WriteHash(h)
	h.Write([]byte{'+'})
}

func operatorOf(n node) gorgonia.Op {
	for operator := n.Op(); ; {
		r, ok := operator.(rehashed)
		if !ok {
			return operator
		}
		operator = r.Op
	}
}

// childrenOf reads the node's own list, as the graph's iterators would slow every pass.
func childrenOf(n node) gorgonia.Nodes {
	return *exposed(reflect.ValueOf(n).Elem().FieldByIndex(childrenField.Index)).Addr().Interface().(*gorgonia.Nodes)
}

var childrenField, _ = reflect.TypeFor[gorgonia.Node]().FieldByName("children")

// An ownOp is a Gorgonia op that the library lacks.
type ownOp struct {
	op op
	attributes
	arity int
	body  *body // nil until the node is loaded onto a tape
}

// A body is the memory and the code with which one worker runs an op.
type body struct {
	value *tensor.Dense
	run   func(args []gorgonia.Value)
}

func (o ownOp) Do(args ...gorgonia.Value) (gorgonia.Value, error) {
	if o.body == nil {
		return nil, fmt.Errorf("the op %v must be loaded onto a tape before it runs", o)
	}
	o.body.run(args)
	return o.body.value, nil
}

func (o ownOp) Type() hm.Type {
	return hm.NewFnType(slices.Repeat([]hm.Type{hm.TypeVariable('a')}, o.arity+1)...)
}

func (o ownOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	if o.body == nil {
		return columnShape, nil
	}
	return o.body.value.Shape(), nil
}

// WriteHash leaves out the attributes in which few nodes differ, as exprGraph keeps nodes apart anyway.
func (o ownOp) WriteHash(h hash.Hash) {
	_, _ = fmt.Fprintf(h, "%d %b %d %d %p %p %p %p", o.op, o.value, o.index, o.channel, o.data.functions, o.data.samples, o.chain, o.body)
}

func (o ownOp) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o ownOp) Arity() int           { return o.arity }
func (o ownOp) ReturnsPtr() bool     { return false }
func (o ownOp) CallsExtern() bool    { return false }
func (o ownOp) OverwritesInput() int { return -1 }
func (o ownOp) String() string       { return ops[o.op].name }

// private gives access to an unexported field of one of Gorgonia's structs.
func private[S any](owner *S, name string) reflect.Value {
	return exposed(reflect.ValueOf(owner).Elem().FieldByName(name))
}

func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
