package graph

import (
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/network"
)

// A loader copies the nodes of a program onto a machine's tape.
type loader[T float] struct {
	*tape[T]
	machine *Machine[T]
	layers  []layer // of the network, unless it is fused
}

// load returns e's copy. Those in loaded exist already, and pointwise nodes have the given shape.
func (l *loader[T]) load(e *Expr, shape tensor.Shape, loaded map[*Expr]node) node {
	if loaded[e] == nil {
		loaded[e] = l.copyOf(e, shape, each(e.args(), func(arg *Expr) node { return l.load(arg, shape, loaded) }))
	}
	return loaded[e]
}

func (l *loader[T]) copyOf(e *Expr, shape tensor.Shape, args []node) node {
	o, with := e.op(), e.attributes()
	switch o {
	case opConstant:
		return l.constant(with.value, shape)
	case opBlock:
		return l.given
	case opInput:
		return l.part(l.given, shape, with.index*Block, 0)
	case opSeed:
		return l.part(l.seeds, shape, with.index*Block, 0)
	case opChannel:
		return l.part(args[0], shape, e.jetColumn()*Block, 0)
	case opStack:
		return l.stack(args...)
	case opNetwork:
		return l.forward(args[0])
	case opBackward:
		return l.backward(task(with.index), args[1])
	case opChain:
		return l.own(o, tensor.Shape{len(with.chain.results) * Block}, newChainRun[T](with.chain).run, append([]node{l.given, l.seeds}, args...)...)
	case opSweep:
		return l.sweep(args[0])
	case opSweepBack:
		return l.sweepBack(task(with.index), args[0], args[1])
	}
	if ops[o].stock != nil {
		return l.apply(o, args...)
	}
	run := routineOf[T](o, with.data, true)
	return l.own(o, tensor.Shape{e.width() * Block}, func(dst []T, args [][]T) {
		last := len(args) - 1
		run(dst, args[0], args[min(1, last)], args[last])
	}, args...)
}

// sweep is the fused network, whose jet is laid out output by output.
func (l *loader[T]) sweep(block node) node {
	m := l.machine
	if m.sweep == nil {
		m.sweep = network.NewSweep[T](m.shape, m.program.channels)
	}
	jet := m.program.channels * Block
	return l.own(opSweep, tensor.Shape{m.shape.Outputs * jet}, func(dst []T, args [][]T) {
		copy(dst, m.sweep.Forward(args[0], args[1][:m.shape.Inputs*jet]))
	}, l.theta, block)
}

// sweepBack is backward, fused.
func (l *loader[T]) sweepBack(t task, jet, columns node) node {
	sweep, results := l.machine.sweep, l.machine.program.results
	return l.own(opSweepBack, tensor.Shape{results * Block}, func(dst []T, args [][]T) {
		theta, columns, out := args[0], args[1], args[2]
		if t == gradientTask {
			sweep.Backward(theta, columns[copy(dst, columns):], out)
			return
		}
		back, in, share := sweep.Rows, len(columns)/results, len(out)/results
		if t == normsTask {
			back = sweep.RowNorms
		}
		for k := range results {
			back(theta, columns[k*in:][:in], out[k*share:][:share])
		}
	}, l.theta, columns, l.out, jet)
}
