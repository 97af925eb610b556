package graph

import (
	"errors"
	"fmt"
	"slices"

	"pinnoc/internal/compute/parallel"
)

// maxWidth keeps a damaged file from overflowing the count of parameters.
const maxWidth = 1 << 16

// A Model is all that is needed to evaluate a solution.
type Model struct {
	Ansatz Ansatz    `json:"ansatz"`
	Hidden []int     `json:"hidden"`
	Theta  []float64 `json:"theta"`
	// Blocks are the hidden widths of each summand, if the model is a Superposition. Its values do not depend on them.
	Blocks [][]int `json:"blocks,omitempty"`
}

// Fields are a model's values at some points.
type Fields struct{ State, Control, Adjoint []float64 }

// Shape is that of the model's θ.
func (m Model) Shape() (s Shape) {
	for _, n := range m.Ansatz.Nodes {
		if o, _ := opNamed(n.Op); o.learns() {
			s.add(o, len(n.Args), m.Ansatz.attributes(o, n))
		}
	}
	return s.WithHidden(m.Hidden)
}

// Validate checks a model that was read from a file, for a problem with this many parameters.
func (m Model) Validate(params int) error {
	if err := m.Ansatz.validate(params); err != nil {
		return fmt.Errorf("the model's graph is damaged: %w", err)
	}
	if len(m.Hidden) == 0 || slices.Min(m.Hidden) < 1 || slices.Max(m.Hidden) > maxWidth || m.Shape().Size() != len(m.Theta) {
		return errors.New("the model's parameters do not fit its layer widths")
	}
	left := slices.Clone(m.Hidden)
	for _, block := range m.Blocks {
		for i := range left {
			if len(block) != len(left) || block[i] < 1 || block[i] > left[i] {
				return errors.New("the model's blocks do not fit its layer widths")
			}
			left[i] -= block[i]
		}
	}
	return nil
}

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
