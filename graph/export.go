package graph

import (
	"fmt"
	"slices"

	"pinnoc/internal/compute/listing"
)

// Inputs are the steps of a listing that stand for a graph's inputs. Over time, t is the last parameter.
type Inputs struct {
	X1, X2, Gamma listing.Value
	Params        []listing.Value
}

// Export is the pass that lists the steps to some results, by each op's row in the table. The results' graph may hold
// more than the model's ansatz, but no other parameters than the model's.
func (m Model) Export(at Inputs, results ...*Expr) ([]listing.Value, error) {
	inputs := append([]listing.Value{inputX1: at.X1, inputX2: at.X2, inputGamma: at.Gamma, inputWeight: {}}, at.Params...)
	shape, values := m.Shape(), map[*Expr]listing.Value{}
	value := func(e *Expr) listing.Value { return values[e] }
	for _, e := range ancestors(results, nil) {
		o, with := e.op(), e.attributes()
		if ops[o].export == nil || with.channel != valueChannel {
			return nil, fmt.Errorf("a node %q cannot be exported", ops[o].name)
		}
		n := exported{attributes: with, args: each(e.args(), value), inputs: inputs, hidden: shape.network(o).Hidden}
		if o.learns() {
			from, to := shape.span(o)
			n.theta = m.Theta[from:to]
		}
		values[e] = ops[o].export(n)
	}
	return each(results, value), results[0].graph.err
}

// exported is a node whose arguments are listed.
type exported struct {
	attributes
	args, inputs []listing.Value
	hidden       []int // of a network
	theta        []float64
}

// An export lists a node's steps. A jet's value has a row for each output.
type export func(exported) listing.Value

// as is the export of an op that a listing has too.
func as(o listing.Op) export {
	return func(n exported) listing.Value { return listing.Apply(o, n.args...) }
}

func exportConstant(n exported) listing.Value { return n.inputs[inputX1].Number(n.value) }
func exportInput(n exported) listing.Value    { return n.inputs[n.index] }
func exportOutput(n exported) listing.Value   { return n.args[0].Row(n.index) }
func exportArgument(n exported) listing.Value { return n.args[0] }
func exportSign(n exported) listing.Value     { return n.args[0].Sign() }
func exportCos(n exported) listing.Value      { return n.args[0].Cos() }

func exportHarmonic(n exported) listing.Value { return n.data.functions.Export(n.args[0], n.args[1]) }

func exportSources(n exported) listing.Value {
	return n.data.sources.Export(n.theta, n.args[0], n.args[1])
}

func exportNetwork(n exported) listing.Value {
	a, theta := listing.Stack(n.args...), n.theta
	for i, units := range append(slices.Clone(n.hidden), n.outputs) {
		size := units * (a.Rows() + 1)
		if a, theta = a.Affine(theta[:size]), theta[size:]; i < len(n.hidden) {
			a = listing.Apply(listing.Tanh, a)
		}
	}
	return a
}
