package graph

import (
	"errors"
	"fmt"
	"slices"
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
