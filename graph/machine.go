package graph

import (
	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/parallel"
)

// A Machine runs a program on one block of points at a time, so that the
// activations are still in cache on the way back. It serves one goroutine, and
// what it returns, one column for each result, is valid until its next run.
type Machine[T float] struct {
	program *Program
	shape   Shape
	tapes   [taskCount]*tape[T] // each is loaded on first use
	sweeps  map[op]sweep[T]     // of the learners, shared by the tapes
	cache   *green.Cache[T]     // shared by the workers' machines

	points, seeds, rowNorms []T
}

// NewMachines returns a machine for each of the pool's workers.
func NewMachines[T float](pool *parallel.Pool, p *Program, hidden []int) []*Machine[T] {
	machines, cache := make([]*Machine[T], pool.Workers()), new(green.Cache[T])
	for i := range machines {
		machines[i] = &Machine[T]{program: p, shape: p.Shape(hidden), sweeps: map[op]sweep[T]{}, cache: cache,
			points: make([]T, p.pointColumns*Block), seeds: make([]T, 2*p.results*Block), rowNorms: make([]T, p.results*Block)}
	}
	return machines
}

func (m *Machine[T]) run(t task, theta, given, out []T) []T {
	if m.tapes[t] == nil {
		m.tapes[t] = newTape(m, m.program.roots[t])
	}
	return m.tapes[t].run(theta, given, m.seeds, out)
}

// Values returns the results r.
func (m *Machine[T]) Values(theta []T, block Hoisted[T]) []T {
	return m.run(valuesTask, theta, block, nil)
}

// Gradient adds the gradient of ½ Σₖ λₖ ‖rₖ‖² to gradient, and returns r.
func (m *Machine[T]) Gradient(theta []T, block Hoisted[T], lambda []float64, gradient []T) []T {
	clear(m.seeds)
	for k, v := range lambda {
		fill(column(m.seeds, k), T(v))
	}
	return m.run(gradientTask, theta, block, gradient)
}

// Pullback adds Jᵀs to sum, where J is the Jacobian of the results by θ.
func (m *Machine[T]) Pullback(theta []T, block Hoisted[T], s, sum []T) {
	clear(m.seeds)
	copy(m.seeds[len(s):], s)
	m.run(gradientTask, theta, block, sum)
}

// Rows writes the block's part of Jᵀ: for each result, a column for each parameter.
func (m *Machine[T]) Rows(theta []T, block Hoisted[T], rows []T) { m.run(rowsTask, theta, block, rows) }

// RowNorms returns the squared norms of J's rows.
func (m *Machine[T]) RowNorms(theta []T, block Hoisted[T]) []T {
	m.run(normsTask, theta, block, m.rowNorms)
	return m.rowNorms
}
