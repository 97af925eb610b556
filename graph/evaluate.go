package graph

import (
	"slices"

	"pinnoc/internal/compute/parallel"
)

// Fields are a model's values at some points.
type Fields struct{ State, Control, Adjoint []float64 }

func (a Ansatz) compile() (*Program, error) {
	s := a.Declare(New())
	return Compile(s.State, s.Control, s.Adjoint)
}

// Evaluate returns the fields at the points.
func (m Model) Evaluate(pool *parallel.Pool, at Points) (Fields, error) {
	p, err := m.Ansatz.compile()
	if err != nil {
		return Fields{}, err
	}
	values := p.Evaluate(pool, at, m.Hidden, m.Theta)
	return Fields{values[0], values[1], values[2]}, nil
}

// Evaluate returns each result at the points. A program without a network needs neither widths nor θ.
func (p *Program) Evaluate(pool *parallel.Pool, at Points, hidden []int, theta []float64) [][]float64 {
	machines := NewMachines[float64](pool, p, hidden)
	return gather(pool, machines, theta, at, func(worker, block int) Hoisted[float64] { return hoistBlock(machines[worker], at, block) })
}

// gather runs the machines on all blocks, and returns each result at the points.
func gather(pool *parallel.Pool, machines []*Machine[float64], theta []float64, at Points, hoisted func(worker, block int) Hoisted[float64]) [][]float64 {
	results := make([][]float64, machines[0].program.results)
	for k := range results {
		results[k] = make([]float64, at.Len())
	}
	pool.For(at.Blocks(), func(worker, block int) {
		values := machines[worker].Values(theta, hoisted(worker, block))
		for k := range results {
			copy(results[k][block*Block:], column(values, k))
		}
	})
	return results
}

// A Probe evaluates a changing model at fixed points, and keeps what does not depend on θ.
type Probe struct {
	pool     *parallel.Pool
	at       Points
	last     Model
	program  *Program
	hoisted  []Hoisted[float64]
	machines []*Machine[float64]
}

// NewProbe returns a probe for the points.
func NewProbe(pool *parallel.Pool, at Points) *Probe { return &Probe{pool: pool, at: at} }

// Fields returns the model's values at the probe's points.
func (p *Probe) Fields(m Model) (Fields, error) {
	if p.program == nil || &m.Ansatz.Nodes[0] != &p.last.Ansatz.Nodes[0] {
		program, err := m.Ansatz.compile()
		if err != nil {
			return Fields{}, err
		}
		p.program, p.hoisted, p.machines = program, Hoist[float64](p.pool, program, p.at), nil
	}
	if p.machines == nil || !slices.Equal(m.Hidden, p.last.Hidden) {
		p.machines = NewMachines[float64](p.pool, p.program, m.Hidden)
	}
	p.last = m
	values := gather(p.pool, p.machines, m.Theta, p.at, func(_, block int) Hoisted[float64] { return p.hoisted[block] })
	return Fields{values[0], values[1], values[2]}, nil
}
