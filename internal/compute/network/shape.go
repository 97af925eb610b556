// Package network sweeps a tanh network forwards and backwards over a block of
// points. Each unit carries a jet (its value, first derivatives and Laplacian, and
// over time its rate), so that a linear layer is one matrix product over all the channels.
package network

import (
	"math"
	"math/rand/v2"

	"pinnoc/internal/compute/kernel"
)

const (
	// Block is the number of points in a sweep.
	Block = kernel.Block
	// Channels counts the parts of a jet: value, ∂/∂x1, ∂/∂x2 and Laplacian.
	Channels = kernel.Channels
	// ChannelsWithRate counts ∂/∂t too.
	ChannelsWithRate = kernel.ChannelsWithRate
)

// Shape is a network of tanh hidden layers and a linear last layer. Its
// parameters θ run layer by layer: weights [out][in], then biases [out].
type Shape struct {
	Inputs  int
	Hidden  []int
	Outputs int
}

// A layer is one affine map, whose parameters start at θ[offset].
type layer struct{ in, out, offset int }

func (l layer) biasOffset() int { return l.offset + l.out*l.in }
func (l layer) end() int        { return l.biasOffset() + l.out }

func weights[T kernel.Float](l layer, theta []T) []T { return theta[l.offset:l.biasOffset()] }
func biases[T kernel.Float](l layer, theta []T) []T  { return theta[l.biasOffset():l.end()] }

func (s Shape) layers() []layer {
	layers := make([]layer, 0, len(s.Hidden)+1)
	next := layer{in: s.Inputs}
	for _, width := range s.Hidden {
		next.out = width
		layers = append(layers, next)
		next = layer{in: width, offset: next.end()}
	}
	next.out = s.Outputs
	return append(layers, next)
}

// Size returns the number of parameters.
func (s Shape) Size() int { return s.layers()[len(s.Hidden)].end() }

// Glorot returns parameters with Glorot normal weights and zero biases.
func (s Shape) Glorot(rng *rand.Rand) []float64 {
	theta := make([]float64, s.Size())
	for _, l := range s.layers() {
		deviation := math.Sqrt(2 / float64(l.in+l.out))
		w := weights(l, theta)
		for i := range w {
			w[i] = deviation * rng.NormFloat64()
		}
	}
	return theta
}

// Silence sets the last layer to zero.
func (s Shape) Silence(theta []float64) { clear(theta[s.layers()[len(s.Hidden)].offset:]) }

// Widen returns the parameters of the same function on hidden layers that are
// as many and at least as wide. New units get Glorot weights in, and zero
// weights out to the old units.
func (s Shape) Widen(theta []float64, hidden []int, rng *rand.Rand) []float64 {
	shape := Shape{s.Inputs, hidden, s.Outputs}
	widened, layers := shape.Glorot(rng), shape.layers()
	for i, old := range s.layers() {
		wide := layers[i]
		for unit := range old.out {
			row := weights(wide, widened)[unit*wide.in:][:wide.in]
			copy(row, weights(old, theta)[unit*old.in:][:old.in])
			clear(row[old.in:])
		}
		copy(biases(wide, widened), biases(old, theta))
	}
	return widened
}

// A Place is where a network lies within a wider one of the same depth.
type Place struct {
	Inputs      []int // the wider one's index for each
	FirstUnits  []int // in each hidden layer
	FirstOutput int
}

// Within returns, for each parameter, its index in the wider network's θ.
func (s Shape) Within(wider Shape, at Place) (indices []int) {
	if s.Outputs == 0 {
		return nil
	}
	first := append(at.FirstUnits[:len(s.Hidden):len(s.Hidden)], at.FirstOutput)
	for i, l := range s.layers() {
		wide := wider.layers()[i]
		for unit := range l.out {
			for in := range l.in {
				if i == 0 {
					in = at.Inputs[in]
				} else {
					in += first[i-1]
				}
				indices = append(indices, wide.offset+(first[i]+unit)*wide.in+in)
			}
		}
		for unit := range l.out {
			indices = append(indices, wide.biasOffset()+first[i]+unit)
		}
	}
	return indices
}
