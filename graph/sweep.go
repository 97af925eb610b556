package graph

import (
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/network"
)

// A sweeper runs a learner on vector kernels. Its jets are laid out output by output.
type sweeper[T float] interface {
	Forward(theta, inputs []T) (outputs []T)
	Backward(theta, cotangent, gradient []T)
	Rows(theta, cotangent, rows []T)
	RowNorms(theta, cotangent, norms []T)
}

// A sweep is a sweeper with its place in θ, and the lengths of its jets.
type sweep[T float] struct {
	sweeper[T]
	from, to, inputs, outputs int
}

func (m *Machine[T]) sweepOf(o op) sweep[T] {
	s, known := m.sweeps[o]
	if known {
		return s
	}
	shape, jet := m.shape.network(o), m.program.channels*Block
	if o == opSources {
		s.sweeper, shape = green.NewSweep[T](m.shape.Sources, m.program.channels, m.cache), network.Shape{Inputs: 2, Outputs: m.shape.Sources.Outputs()}
	} else {
		s.sweeper = network.NewSweep[T](shape, m.program.channels)
	}
	s.from, s.to = m.shape.span(o)
	s.inputs, s.outputs = shape.Inputs*jet, shape.Outputs*jet
	m.sweeps[o] = s
	return s
}

// sweep is a fused learner, whose inputs begin at a column of the block.
func (l *loader[T]) sweep(o op, first int, block node) node {
	s := l.machine.sweepOf(o)
	return l.own(opSweep, tensor.Shape{s.outputs}, func(dst []T, args [][]T) {
		copy(dst, s.Forward(args[0][s.from:s.to], args[1][first*Block:][:s.inputs]))
	}, l.theta, block)
}

// sweepBack is backward, fused.
func (l *loader[T]) sweepBack(t task, args []node) node {
	var sweeps []sweep[T]
	for _, o := range learnerOps {
		if s, used := l.machine.sweeps[o]; used {
			sweeps = append(sweeps, s)
		}
	}
	results, last, norms := l.machine.program.results, len(args)-1, make([]T, Block)
	return l.own(opSweepBack, tensor.Shape{results * Block}, func(dst []T, args [][]T) {
		theta, columns, out := args[0], args[1], args[2]
		rounds := results
		switch t {
		case gradientTask:
			rounds, columns = 1, columns[copy(dst, columns):]
		case normsTask:
			clear(out)
		}
		for k := range rounds {
			out := out[k*len(out)/rounds:]
			for _, s := range sweeps {
				switch theta, cotangent := theta[s.from:s.to], columns[:s.outputs]; t {
				case gradientTask:
					s.Backward(theta, cotangent, out[s.from:s.to])
				case rowsTask:
					s.Rows(theta, cotangent, out[s.from*Block:s.to*Block])
				default:
					s.RowNorms(theta, cotangent, norms)
					for i, v := range norms {
						out[i] += v
					}
				}
				columns = columns[s.outputs:]
			}
		}
	}, append([]node{l.theta, args[last], l.out}, args[:last]...)...)
}

// sourcesBack is the sources' share of what backward makes of the cotangents from a column on.
func (l *loader[T]) sourcesBack(t task, jet, columns node, first int) node {
	s := l.machine.sweepOf(opSources)
	shape, back := tensor.Shape{s.to - s.from}, s.Backward
	switch t {
	case rowsTask:
		shape, back = tensor.Shape{s.to - s.from, Block}, s.Rows
	case normsTask:
		shape, back = tensor.Shape{1, Block}, s.RowNorms
	}
	return l.own(opSweepBack, shape, func(dst []T, args [][]T) {
		clear(dst)
		back(nil, args[0][first*Block:][:s.outputs], dst)
	}, columns, jet)
}
