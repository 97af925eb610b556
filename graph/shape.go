package graph

import (
	"math/rand/v2"
	"slices"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/network"
)

// A Shape says what θ is made of: the network's parameters, those of the case network, and the strengths of point sources.
type Shape struct {
	network.Shape
	Case    network.Shape // with no outputs if there is none
	Sources *green.Sources
}

// WithHidden returns the shape for these widths. A case network has the first few of them.
func (s Shape) WithHidden(hidden []int) Shape {
	s.Hidden = hidden
	if depth := len(s.Case.Hidden); hidden != nil {
		s.Case.Hidden = hidden[:min(depth, len(hidden))]
	}
	return s
}

// add notes a node, if it is a learner.
func (s *Shape) add(o op, inputs int, with attributes) {
	switch o {
	case opNetwork:
		s.Inputs, s.Outputs = inputs, with.outputs
	case opCaseNetwork:
		s.Case = network.Shape{Inputs: inputs, Hidden: make([]int, with.depth), Outputs: with.outputs}
	case opSources:
		s.Sources = with.data.sources
	}
}

func (s Shape) network(o op) network.Shape {
	if o == opCaseNetwork {
		return s.Case
	}
	return s.Shape
}

// span is the place of a learner's parameters in θ.
func (s Shape) span(o op) (from, to int) {
	sizes := [len(learnerOps)]int{s.Shape.Size(), s.Case.Size(), 0}
	if s.Sources != nil {
		sizes[2] = len(s.Sources.List)
	}
	for _, size := range sizes[:o.learnerIndex()+1] {
		from, to = to, to+size
	}
	return from, to
}

// Size is the number of parameters.
func (s Shape) Size() int {
	_, size := s.span(opSources)
	return size
}

// Glorot returns random parameters for the networks' layers, and zeros for what the case network and the sources put out.
func (s Shape) Glorot(rng *rand.Rand) []float64 {
	theta, second := s.Shape.Glorot(rng), s.Case.Glorot(rng)
	s.Case.Silence(second)
	return append(append(theta, second...), make([]float64, s.Size()-len(theta)-len(second))...)
}

// Silence sets the network's last layer to zero.
func (s Shape) Silence(theta []float64) { s.Shape.Silence(theta[:s.Shape.Size()]) }

// Widen returns the parameters of the same model with wider hidden layers.
func (s Shape) Widen(theta []float64, hidden []int, rng *rand.Rand) []float64 {
	from, to := s.span(opCaseNetwork)
	return slices.Concat(s.Shape.Widen(theta[:from], hidden, rng), s.Case.Widen(theta[from:to], s.WithHidden(hidden).Case.Hidden, rng), theta[to:])
}

// Adopt returns parameters of this shape for a model of another, whose networks have the same ends and are no wider.
// It reports whether they have. Sources that differ in number start at zero.
func (s Shape) Adopt(from Shape, theta []float64, rng *rand.Rand) (adopted []float64, ok bool) {
	networks, size := s.span(opSources) // the networks' parameters come before those of the sources
	widened, _ := from.WithHidden(s.Hidden).span(opSources)
	if from.Inputs != s.Inputs || from.Outputs != s.Outputs || widened != networks {
		return nil, false
	}
	if adopted = from.Widen(theta, s.Hidden, rng); len(adopted) != size {
		adopted = append(adopted[:networks], make([]float64, size-networks)...)
	}
	return adopted, true
}
