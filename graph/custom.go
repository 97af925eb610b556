package graph

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A customOp is a Gorgonia op from vectors to a vector.
type customOp struct {
	name   string // unique within its graph
	dtype  tensor.Dtype
	arity  int
	length int
	do     func(args []gorgonia.Value) gorgonia.Value // nil until the node is compiled
}

// operatorOf is the Gorgonia op of e's node: the library's own where it has one.
func operatorOf(e *Expr) gorgonia.Op {
	if ops[e.op].stock != nil {
		return rules()[e.op].operator
	}
	return &customOp{name: fmt.Sprint(ops[e.op].name, len(e.graph.byNode)), dtype: tensor.Float64, arity: len(e.args), length: Block}
}

func (o *customOp) Do(args ...gorgonia.Value) (gorgonia.Value, error) {
	if o.do == nil {
		return nil, fmt.Errorf("the node %s must be compiled before it runs", o.name)
	}
	return o.do(args), nil
}

func (o *customOp) Type() hm.Type {
	return hm.NewFnType(slices.Repeat([]hm.Type{vectorType(o.dtype)}, o.arity+1)...)
}

func (o *customOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return tensor.Shape{o.length}, nil
}

func (o *customOp) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o *customOp) Arity() int            { return o.arity }
func (o *customOp) ReturnsPtr() bool      { return false }
func (o *customOp) CallsExtern() bool     { return false }
func (o *customOp) OverwritesInput() int  { return -1 }
func (o *customOp) WriteHash(h hash.Hash) { h.Write([]byte(o.name)) }
func (o *customOp) String() string        { return o.name }

func vectorType(dtype tensor.Dtype) hm.Type { return gorgonia.TensorType{Dims: 1, Of: dtype} }
