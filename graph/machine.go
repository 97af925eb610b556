package graph

import (
	"sync"

	"gorgonia.org/gorgonia"

	"pinnoc/internal/network"
	"pinnoc/internal/parallel"
)

// A Machine runs a program on one block of points at a time, so that the
// activations are still in cache on the way back. It serves one goroutine, and
// what it returns, one column for each result, is valid until its next run.
type Machine[T float] struct {
	program  *Program
	sweep    *network.Sweep[T]
	rowNorms []T

	theta, hoisted, seeds, out    buffer[T]
	values, pullback, rows, norms func() func() []T
}

// NewMachines returns a machine for each of the pool's workers.
func NewMachines[T float](pool *parallel.Pool, p *Program, hidden []int) []*Machine[T] {
	return perWorker(pool, func() *Machine[T] {
		m := &Machine[T]{program: p, rowNorms: make([]T, p.results*Block), seeds: buffer[T]{make([]T, 2*p.results*Block)}}
		if p.shape.Outputs > 0 {
			m.sweep = network.NewSweep[T](p.Shape(hidden), p.channels)
		}
		m.values = m.tape(p.values, nil)
		m.pullback = m.tape(p.pullback, func(theta, results, gradient []T) {
			m.sweep.Backward(theta, results[p.results*Block:], gradient)
		})
		m.rows = m.tape(p.partials, m.forEachResult((*network.Sweep[T]).Rows))
		m.norms = m.tape(p.partials, m.forEachResult((*network.Sweep[T]).RowNorms))
		return m
	})
}

// tape records, on first use, the graph θ → network → pointwise chain → backward sweep.
func (m *Machine[T]) tape(pointwise *chain, backward func(theta, results, out []T)) func() func() []T {
	return sync.OnceValue(func() func() []T {
		var results *gorgonia.Node
		run := record(func(t tape[T]) {
			theta, hoisted := t.input("θ", &m.theta), t.input("hoisted", &m.hoisted)
			jet := t.op("network", m.forward, theta, hoisted)
			results = t.chain("pointwise", pointwise, hoisted, jet, t.input("seeds", &m.seeds))
			if backward != nil {
				t.op("backward", func(args [4][]T) []T {
					backward(args[0], args[1], args[2])
					return args[2]
				}, theta, results, t.input("out", &m.out))
			}
		})
		return func() []T {
			run()
			return valueOf[T](results)
		}
	})
}

func (m *Machine[T]) forward(args [4][]T) []T {
	if m.sweep == nil {
		return nil
	}
	return m.sweep.Forward(args[0], args[1][:m.program.shape.Inputs*m.program.channels*Block])
}

func (m *Machine[T]) forEachResult(sweep func(s *network.Sweep[T], theta, cotangent, out []T)) func(theta, partials, out []T) {
	return func(theta, partials, out []T) {
		in, each := len(partials)/m.program.results, len(out)/m.program.results
		for k := range m.program.results {
			sweep(m.sweep, theta, partials[k*in:][:in], out[k*each:][:each])
		}
	}
}

func (m *Machine[T]) run(tape func() func() []T, theta []T, block Hoisted[T], out []T) []T {
	m.theta.data, m.hoisted.data, m.out.data = theta, block, out
	return tape()()
}

// Values returns the results r.
func (m *Machine[T]) Values(theta []T, block Hoisted[T]) []T {
	return m.run(m.values, theta, block, nil)
}

// Gradient adds the gradient of ½ Σₖ λₖ ‖rₖ‖² to gradient, and returns r.
func (m *Machine[T]) Gradient(theta []T, block Hoisted[T], lambda []float64, gradient []T) []T {
	clear(m.seeds.data)
	for k, v := range lambda {
		fill(column(m.seeds.data, k), T(v))
	}
	return m.run(m.pullback, theta, block, gradient)[:m.program.results*Block]
}

// Pullback adds Jᵀs to sum, where J is the Jacobian of the results by θ.
func (m *Machine[T]) Pullback(theta []T, block Hoisted[T], s, sum []T) {
	clear(m.seeds.data)
	copy(m.seeds.data[len(s):], s)
	m.run(m.pullback, theta, block, sum)
}

// Rows writes the block's part of Jᵀ: for each result, a column for each parameter.
func (m *Machine[T]) Rows(theta []T, block Hoisted[T], rows []T) { m.run(m.rows, theta, block, rows) }

// RowNorms returns the squared norms of J's rows.
func (m *Machine[T]) RowNorms(theta []T, block Hoisted[T]) []T {
	m.run(m.norms, theta, block, m.rowNorms)
	return m.rowNorms
}
