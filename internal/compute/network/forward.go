package network

import (
	"slices"

	"pinnoc/internal/compute/kernel"
)

// jets is the jets of a layer's units, or their cotangents.
type jets[T kernel.Float] struct {
	data []T
	ld   int // from one unit to the next
}

// Sweep evaluates a network on one Block of points. It owns its buffers and
// allocates nothing, so each worker needs its own. The jets that it takes and
// returns are laid out [unit][channel][Block].
type Sweep[T kernel.Float] struct {
	kernels  *kernel.Set[T]
	layers   []layer
	channels int
	width    int // of a unit: channels × Block
	tanh     func(bias, z []T, ld int)
	jets     []jets[T] // jets[i] enters layer i, and the last leaves the network
	ones     []T       // a Block: what the biases multiply

	cotangents [2]jets[T] // hidden layers use them by turns
	grams      [2][]T
}

// NewSweep returns a sweep that carries jets if channels is Channels or ChannelsWithRate, or values
// alone if it is 1.
func NewSweep[T kernel.Float](s Shape, channels int) *Sweep[T] {
	k := kernel.For[T]()
	sweep := &Sweep[T]{kernels: k, layers: s.layers(), channels: channels, width: channels * Block, tanh: k.TanhValues}
	sweep.ones = slices.Repeat([]T{1}, Block)
	newJets := func(units, ld int) jets[T] { return jets[T]{kernel.Aligned[T](units * ld), ld} }
	ld, widest := kernel.RowStride[T](sweep.width), 0

	sweep.jets = []jets[T]{{ld: sweep.width}}
	for _, units := range s.Hidden {
		sweep.jets = append(sweep.jets, newJets(units, ld))
		widest = max(widest, units)
	}
	sweep.jets = append(sweep.jets, newJets(s.Outputs, sweep.width))

	if channels >= Channels {
		sweep.tanh = k.TanhJets
	}
	for i := range 2 {
		sweep.cotangents[i] = newJets(widest, ld)
		sweep.grams[i] = kernel.Aligned[T](channels * Block)
	}
	return sweep
}

// Forward returns the jets of the outputs, which are valid until the next call.
func (s *Sweep[T]) Forward(theta, inputs []T) (outputs []T) {
	s.jets[0].data = inputs
	last := len(s.layers) - 1
	for i, l := range s.layers {
		in, out := s.jets[i], s.jets[i+1]
		s.kernels.Product(l.out, s.width, l.in, weights(l, theta), l.in, 1, in.data, in.ld, out.data, out.ld)
		if i < last {
			s.tanh(biases(l, theta), out.data, out.ld)
		}
		if i < last && s.channels == ChannelsWithRate {
			s.kernels.TanhRates(l.out, out.data, out.ld)
		}
	}
	outputs = s.jets[last+1].data
	s.kernels.AddProduct(s.layers[last].out, Block, 1, biases(s.layers[last], theta), 1, 0, s.ones, 0, outputs, s.width)
	return outputs
}
