package graph

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A rule is what one of Gorgonia's ops answers to SymDiff, asked once about
// placeholder nodes. Replaying it on real nodes keeps differentiation free of
// the derivatives that gorgonia.Grad caches, which make a second Grad wrong.
type rule struct {
	operator gorgonia.Op
	partials []*pattern // one for each argument; none where the op is piecewise constant
}

// A pattern is an op applied to patterns, a constant, or a placeholder.
type pattern struct {
	op    op
	args  []*pattern
	value float64
	place int // with opInput: which of the op's two arguments, its output, and the tangent
}

var rules = sync.OnceValue(func() (all [opCount]rule) {
	building.Lock()
	defer building.Unlock()
	g := gorgonia.NewGraph()
	a, b, tangent := vector(g, "a", tensor.Float64, Block), vector(g, "b", tensor.Float64, Block), vector(g, "tangent", tensor.Float64, Block)
	var outputs [opCount]*gorgonia.Node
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
		all[o].operator = output.Op()
		differentiable := output.Op().(gorgonia.SDOp)
		if !differentiable.DiffWRT(ops[o].arity)[0] {
			continue
		}
		partials, err := differentiable.SymDiff(gorgonia.Nodes{a, b}[:ops[o].arity], output, tangent)
		if err != nil {
			panic(err)
		}
		for _, partial := range partials {
			all[o].partials = append(all[o].partials, patternOf(partial, gorgonia.Nodes{a, b, output, tangent}, named))
		}
	}
	return all
})

func patternOf(n *gorgonia.Node, places gorgonia.Nodes, named map[string]op) *pattern {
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
	p := &pattern{op: o}
	for children := n.Graph().From(n.ID()); children.Next(); {
		p.args = append(p.args, patternOf(children.Node().(*gorgonia.Node), places, named))
	}
	return p
}

// replay builds the pattern for the node e and the tangent of one of its arguments.
func (p *pattern) replay(e, tangent *Expr) *Expr {
	switch p.op {
	case opConstant:
		return e.graph.Constant(p.value)
	case opInput:
		return [...]*Expr{e.args[0], e.args[len(e.args)-1], e, tangent}[p.place]
	}
	args := make([]*Expr, len(p.args))
	for i, arg := range p.args {
		args[i] = arg.replay(e, tangent)
	}
	return e.graph.apply(p.op, args...)
}
