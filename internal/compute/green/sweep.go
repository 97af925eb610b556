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
	theta    []float64
	poles    map[[2]T]int // the sources that have a strength, by place
}

// NewSweep returns a sweep of values, or of jets.
func NewSweep[T kernel.Float](s *Sources, channels int, cache *Cache[T]) *Sweep[T] {
	columns := kernel.Aligned[T]
	sweep := &Sweep[T]{basis: newBasis(s, channels, cache), kernels: kernel.For[T](), poles: map[[2]T]int{},
		outputs: columns(s.Outputs() * channels * block), row: columns(block), sum: columns(block)}
	for k, source := range s.List {
		if at := source.Terms[0].At; source.Strength != 0 {
			sweep.poles[[2]T{T(at[0]), T(at[1])}] = k
		}
	}
	return sweep
}

// poleAt returns the source whose strength a point of the block has.
func (s *Sweep[T]) poleAt(point int) (source int, ok bool) {
	source, ok = s.poles[[2]T{s.x[0][point], s.x[1][point]}]
	return source, ok
}

// Forward returns the jets of the outputs, which are valid until the next call.
func (s *Sweep[T]) Forward(theta, inputs []T) []T {
	s.x = [2][block]T{[block]T(inputs), [block]T(s.jet(inputs, 1))}
	clear(s.outputs)
	if s.channels == 1 && len(s.places) > fewTerms {
		s.byTree(theta)
	} else {
		s.jets = s.at(&s.x)
		for i, f := range s.functions {
			s.kernels.AddProduct(1, s.channels*block, 1, theta[f.source:], 0, 1, s.jet(s.jets, i), 0, s.jet(s.outputs, f.output), 0)
		}
	}
	for i := range block {
		if k, ok := s.poleAt(i); ok {
			s.jet(s.outputs, 2*s.Pairs)[i] = theta[k] * T(s.List[k].Strength)
		}
	}
	return s.outputs
}

// byTree sets the pairs' values.
func (s *Sweep[T]) byTree(theta []T) {
	s.theta = s.theta[:0]
	for _, v := range theta {
		s.theta = append(s.theta, float64(v))
	}
	tree, values := s.treeFor(s.theta), make([]float64, 2*s.Pairs)
	for i := range block {
		tree.at(float64(s.x[0][i]), float64(s.x[1][i]), values)
		for output, v := range values {
			s.outputs[output*block+i] = T(v)
		}
	}
}

// pullBack visits each source with the points' own gradients by its parameter.
func (s *Sweep[T]) pullBack(cotangent []T, visit func(k int, row []T)) {
	next, atPole := 0, map[int][]int{}
	for i := range block {
		if k, ok := s.poleAt(i); ok {
			atPole[k] = append(atPole[k], i)
		}
	}
	for k := range s.List {
		clear(s.sum)
		for ; next < len(s.functions) && s.functions[next].source == k; next++ {
			s.kernels.LaneDots(1, s.channels, s.jet(cotangent, s.functions[next].output), s.jet(s.jets, next), block, 0, s.row)
			s.kernels.Add(s.sum, s.sum, s.row)
		}
		for _, i := range atPole[k] {
			s.sum[i] += s.jet(cotangent, 2*s.Pairs)[i] * T(s.List[k].Strength)
		}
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
