package graph

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// stockOps are Gorgonia's own ops, and what each answers to SymDiff, asked once about
// placeholder nodes. Replaying that on real nodes keeps differentiation free of
// the derivatives that gorgonia.Grad caches, which make a second Grad wrong.
type stockOps struct {
	operators [opCount]gorgonia.Op // nil for the ops that Gorgonia lacks
	partials  [opCount][]*pattern  // one for each argument; none where the op is piecewise constant
}

// A pattern is an op applied to patterns, a constant, or a placeholder.
type pattern struct {
	op    op
	args  []*pattern
	value float64
	place int // with opInput: which of the op's two arguments, its output, and the tangent
}

var stock = sync.OnceValue(func() *stockOps {
	building.Lock()
	defer building.Unlock()
	all, g := &stockOps{}, gorgonia.NewGraph()
	placeholder := func(name string) node {
		return gorgonia.NewVector(g, tensor.Float64, gorgonia.WithShape(Block), gorgonia.WithName(name))
	}
	a, b, tangent := placeholder("a"), placeholder("b"), placeholder("tangent")
	var outputs [opCount]node
	named := map[string]op{}
	for o, spec := range ops {
		if spec.stock != nil {
			outputs[o] = gorgonia.Must(spec.stock(a, b))
			named[outputs[o].Op().String()] = op(o)
		}
	}
	for o, output := range outputs {
		if output == nil {
			continue
		}
		all.operators[o] = output.Op()
		differentiable := output.Op().(gorgonia.SDOp)
		if !differentiable.DiffWRT(ops[o].arity)[0] {
			continue
		}
		partials, err := differentiable.SymDiff(gorgonia.Nodes{a, b}[:ops[o].arity], output, tangent)
		if err != nil {
			panic(err)
		}
		for _, partial := range partials {
			all.partials[o] = append(all.partials[o], patternOf(partial, gorgonia.Nodes{a, b, output, tangent}, named))
		}
	}
	return all
})

func patternOf(n node, places gorgonia.Nodes, named map[string]op) *pattern {
	for i, place := range places {
		if n == place {
			return &pattern{op: opInput, place: i}
		}
	}
	if n.IsScalar() {
		return &pattern{op: opConstant, value: n.Value().Data().(float64)}
	}
	o, ok := named[n.Op().String()]
	if !ok {
		panic(fmt.Sprintf("graph: a derivative uses the unknown op %v", n.Op()))
	}
	return &pattern{op: o, args: each(childrenOf(n), func(child node) *pattern { return patternOf(child, places, named) })}
}

// replay builds the pattern for the node e and the tangent of one of its arguments.
func (p *pattern) replay(e, tangent *Expr) *Expr {
	switch p.op {
	case opConstant:
		return e.graph.Constant(p.value)
	case opInput:
		args := e.args()
		return [...]*Expr{args[0], args[len(args)-1], e, tangent}[p.place]
	}
	return e.graph.apply(p.op, each(p.args, func(arg *pattern) *Expr { return arg.replay(e, tangent) })...)
}
