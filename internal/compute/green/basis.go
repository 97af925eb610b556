package green

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/compute/kernel"
)

const block = kernel.Block

// A function is what one source adds to one output.
type function struct{ source, output int }

// offsets are d, s and log s at a block of points, for all the terms at one place.
type offsets struct{ d1, d2, square, log [block]float64 }

// A basis computes the jets of all the functions that are not zero.
type basis[T kernel.Float] struct {
	*Sources
	channels  int
	functions []function // by source
	index     map[function]int
	places    map[[2]float64]*offsets
	scratch   []T
	cache     *Cache[T]
}

func newBasis[T kernel.Float](s *Sources, channels int, cache *Cache[T]) basis[T] {
	b := basis[T]{Sources: s, channels: channels, index: map[function]int{}, places: map[[2]float64]*offsets{}, cache: cache}
	note := func(f function, factor float64) {
		if _, known := b.index[f]; !known && factor != 0 {
			b.index[f], b.functions = len(b.functions), append(b.functions, f)
		}
	}
	for k, source := range s.List {
		for _, t := range source.Terms {
			response, pole := t.outputs()
			note(function{k, response}, t.Response)
			note(function{k, pole}, t.Pole)
			b.places[t.At] = cmp.Or(b.places[t.At], new(offsets))
		}
	}
	b.scratch = kernel.Aligned[T](max(len(b.functions), 1) * channels * block)
	return b
}

// jet picks one from several.
func (b *basis[T]) jet(jets []T, index int) []T {
	return jets[index*b.channels*block:][:b.channels*block]
}

// at returns the functions' jets, which are valid until the next call.
func (b *basis[T]) at(x *[2][block]T) []T {
	jets, keep := b.cache.recall(x, len(b.scratch))
	if jets != nil {
		return jets
	}
	for at, o := range b.places {
		for i := range block {
			o.d1[i], o.d2[i] = float64(x[0][i]-T(at[0]))/b.Scale, float64(x[1][i]-T(at[1]))/b.Scale
			o.square[i] = o.d1[i]*o.d1[i] + o.d2[i]*o.d2[i] + softening
			o.log[i] = math.Log(o.square[i])
		}
	}
	clear(b.scratch)
	for k, source := range b.List {
		for _, t := range source.Terms {
			response, pole := t.outputs()
			shape := t.shape()
			if t.Response != 0 {
				b.add(b.jet(b.scratch, b.index[function{k, response}]), b.places[t.At], t.Response, [2]float64{}, shape.response)
			}
			if t.Pole != 0 {
				b.add(b.jet(b.scratch, b.index[function{k, pole}]), b.places[t.At], t.Pole, t.Drift, shape.pole)
			}
		}
	}
	if keep {
		b.cache.keep(x, slices.Clone(b.scratch))
	}
	return b.scratch
}

// add adds the jet of size · exp(a·d) f(s).
func (b *basis[T]) add(jet []T, o *offsets, size float64, a [2]float64, radialAt func(s, logS float64) radial) {
	unit := 1 / b.Scale
	for i := range block {
		f, along := radialAt(o.square[i], o.log[i]), a[0]*o.d1[i]+a[1]*o.d2[i]
		factor := size * driftFactor(along)
		jet[i] += T(factor * f.value)
		if b.channels > 1 {
			jet[block+i] += T(factor * unit * (f.slope*o.d1[i] + a[0]*f.value))
			jet[2*block+i] += T(factor * unit * (f.slope*o.d2[i] + a[1]*f.value))
			jet[3*block+i] += T(factor * unit * unit * (f.laplacian + 2*f.slope*along + (a[0]*a[0]+a[1]*a[1])*f.value))
		}
	}
}
