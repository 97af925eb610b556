package graph

import "gorgonia.org/tensor"

// A loader copies the nodes of a program onto a machine's tape.
type loader[T float] struct {
	*tape[T]
	machine *Machine[T]
	layers  map[op][]layer // of the networks, unless they are fused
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
	case opNetwork, opCaseNetwork:
		return l.forward(o, with.first, args[0])
	case opSources: // which run as a sweep even without fusion
		return l.stack(l.unstack(l.sweep(o, with.first, args[0]), 0, with.outputs)...)
	case opBackward:
		return l.backward(with.task, args)
	case opChain:
		return l.own(o, tensor.Shape{len(with.chain.results) * Block}, newChainRun[T](with.chain).run, append([]node{l.given, l.seeds}, args...)...)
	case opSweep:
		return l.sweep(with.learner, with.first, args[0])
	case opSweepBack:
		return l.sweepBack(with.task, args)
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
