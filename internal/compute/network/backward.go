package network

import "pinnoc/internal/compute/kernel"

// Backward adds to gradient the derivative by θ of ⟨cotangent, outputs⟩, summed
// over the points.
//
// Like Rows and RowNorms, it follows a Forward whose inputs are still valid,
// may be called any number of times, and leaves cotangent as it is.
func (s *Sweep[T]) Backward(theta, cotangent, gradient []T) {
	s.pullBack(theta, cotangent, func(l layer, in, bar jets[T]) {
		s.kernels.AddDots(l.out, l.in, kernel.Contiguous(s.width), bar.data, bar.ld, in.data, in.ld, weights(l, gradient), l.in)
		s.kernels.AddDots(1, l.out, kernel.Contiguous(Block), s.ones, 0, bar.data, bar.ld, biases(l, gradient), 0)
	})
}

// Rows sets rows[parameter][Block] to each point's own gradient.
func (s *Sweep[T]) Rows(theta, cotangent, rows []T) {
	s.pullBack(theta, cotangent, func(l layer, in, bar jets[T]) {
		for unit := range l.out {
			jet := bar.data[unit*bar.ld:]
			s.kernels.LaneDots(l.in, s.channels, jet, in.data, Block, in.ld, rows[(l.offset+unit*l.in)*Block:])
			copy(rows[(l.biasOffset()+unit)*Block:][:Block], jet)
		}
	})
}

// RowNorms sets norms[Block] to the squared norm of each point's own gradient.
//
// A layer's weights have the gradient Σ_c z̄_c a_cᵀ, over the channels c of its
// inputs a and its cotangents z̄. The squared norm of that is
// Σ_cd (z̄_c·z̄_d)(a_c·a_d), and the biases add z̄_0·z̄_0.
func (s *Sweep[T]) RowNorms(theta, cotangent, norms []T) {
	norms = norms[:Block]
	clear(norms)
	k, barGram, inGram := s.kernels, s.grams[0], s.grams[1]
	s.pullBack(theta, cotangent, func(l layer, in, bar jets[T]) {
		for c := range s.channels {
			k.LaneDots(s.channels, l.out, bar.data[c*Block:], bar.data, bar.ld, Block, barGram)
			k.LaneDots(s.channels, l.in, in.data[c*Block:], in.data, in.ld, Block, inGram)
			if c == 0 {
				k.Add(norms, norms, barGram[:Block])
			}
			k.Mul(barGram, barGram, inGram)
			for d := range s.channels {
				k.Add(norms, norms, barGram[d*Block:][:Block])
			}
		}
	})
}

// pullBack visits the layers from last to first, each with the jets that enter
// it and the cotangents of its affine map's results.
func (s *Sweep[T]) pullBack(theta, cotangent []T, visit func(l layer, in, bar jets[T])) {
	bar := jets[T]{cotangent, s.width}
	for i := len(s.layers) - 1; i > 0; i-- {
		l, in, inBar := s.layers[i], s.jets[i], s.cotangents[i%2]
		visit(l, in, bar)
		s.kernels.Product(l.in, s.width, l.out, weights(l, theta), 1, l.in, bar.data, bar.ld, inBar.data, inBar.ld)
		s.tanhCotangents(l.in, in, inBar)
		bar = inBar
	}
	visit(s.layers[0], s.jets[0], bar)
}

func (s *Sweep[T]) tanhCotangents(units int, t, bar jets[T]) {
	k, share := s.kernels, s.grams[0]
	if s.channels == 1 { // t̄ (1 − t²)
		for unit := range units {
			t, bar := t.data[unit*t.ld:][:Block], bar.data[unit*bar.ld:][:Block]
			k.Mul(share[:Block], t, t)
			k.Mul(share[:Block], share, bar)
			k.Sub(bar, bar, share)
		}
		return
	}
	k.TanhCotangents(units, t.data, bar.data, t.ld)
	if s.channels == ChannelsWithRate {
		k.RateCotangents(units, t.data, bar.data, t.ld)
	}
}
