package green

import "pinnoc/internal/compute/kernel"

// A Sweep is to Sources what a network.Sweep is to a network, whose inputs are the coordinates.
type Sweep[T kernel.Float] struct {
	basis[T]
	kernels  *kernel.Set[T]
	x        [2][block]T // the latest points,
	jets     []T         // and the basis at them
	outputs  []T
	row, sum []T
}

// NewSweep returns a sweep of values, or of jets.
func NewSweep[T kernel.Float](s *Sources, channels int, memory *Memory[T]) *Sweep[T] {
	columns := kernel.Aligned[T]
	return &Sweep[T]{basis: newBasis(s, channels, memory), kernels: kernel.For[T](),
		outputs: columns(s.Outputs() * channels * block), row: columns(block), sum: columns(block)}
}

// atPole visits the points that lie at a source's own place, if it has a strength.
func (s *Sweep[T]) atPole(source *Source, visit func(point int)) {
	if source.Strength == 0 {
		return
	}
	x1, x2 := T(source.Terms[0].At[0]), T(source.Terms[0].At[1])
	for i, x := range &s.x[0] {
		if x == x1 && s.x[1][i] == x2 {
			visit(i)
		}
	}
}

// Forward returns the jets of the outputs, which are valid until the next call.
func (s *Sweep[T]) Forward(theta, inputs []T) []T {
	s.x = [2][block]T{[block]T(inputs), [block]T(s.jet(inputs, 1))}
	s.jets = s.at(&s.x)
	clear(s.outputs)
	for i, f := range s.functions {
		s.kernels.AddProduct(1, s.channels*block, 1, theta[f.source:], 0, 1, s.jet(s.jets, i), 0, s.jet(s.outputs, f.output), 0)
	}
	for k := range s.List {
		s.atPole(&s.List[k], func(i int) { s.jet(s.outputs, 2*s.Pairs)[i] += theta[k] * T(s.List[k].Strength) })
	}
	return s.outputs
}

// pullBack visits each source with the points' own gradients by its parameter.
func (s *Sweep[T]) pullBack(cotangent []T, visit func(k int, row []T)) {
	next := 0
	for k := range s.List {
		clear(s.sum)
		for ; next < len(s.functions) && s.functions[next].source == k; next++ {
			s.kernels.LaneDots(1, s.channels, s.jet(cotangent, s.functions[next].output), s.jet(s.jets, next), block, 0, s.row)
			s.kernels.Add(s.sum, s.sum, s.row)
		}
		s.atPole(&s.List[k], func(i int) { s.sum[i] += s.jet(cotangent, 2*s.Pairs)[i] * T(s.List[k].Strength) })
		visit(k, s.sum)
	}
}

// Backward adds to gradient the derivative by θ of ⟨cotangent, outputs⟩, summed over the points.
func (s *Sweep[T]) Backward(_, cotangent, gradient []T) {
	s.pullBack(cotangent, func(k int, row []T) {
		for _, v := range row {
			gradient[k] += v
		}
	})
}

// Rows sets rows[parameter][Block] to each point's own gradient.
func (s *Sweep[T]) Rows(_, cotangent, rows []T) {
	s.pullBack(cotangent, func(k int, row []T) { copy(rows[k*block:], row) })
}

// RowNorms sets norms[Block] to the squared norm of each point's own gradient.
func (s *Sweep[T]) RowNorms(_, cotangent, norms []T) {
	clear(norms[:block])
	s.pullBack(cotangent, func(_ int, row []T) {
		for i, v := range row {
			norms[i] += v * v
		}
	})
}
