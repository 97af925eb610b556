package kernel

// routines is the generated assembly of one instruction set and precision. It
// checks nothing: counts must be at least 1, and distances are in bytes. Its
// methods are the kernels, which check their slices and then call it.
type routines[T Float] struct {
	add, sub, mul, div             func(dst, a, b *T, blocks int)
	tanh, exp                      func(dst, a *T, blocks int)
	dot                            func(a, b *T, blocks int) T
	laneDots                       func(a, b, dst *T, n, k, ld, step int)
	tanhValues, tanhJets           func(bias, z *T, units, ld int)
	tanhRates                      func(jets *T, units, ld int)
	tanhCotangents, rateCotangents func(jets, cotangents *T, units, ld int)
	product, addProduct            []productTile[T] // by the tile's height, less one
	dots                           [][]dotTile[T]   // by its height and its width, less one
	dotStep                        int              // the numbers that a dotTile takes from a row in one step
	peak                           func(rounds int) // for benchmarks: arithmetic on registers alone
	peakFlops                      int              // in a round
}

func (r *routines[T]) set() Set[T] {
	return Set[T]{
		Add: binary(r.add), Sub: binary(r.sub), Mul: binary(r.mul), Div: binary(r.div),
		Tanh: unary(r.tanh), Exp: unary(r.exp), Dot: r.checkedDot,
		Product: tiledProduct(r.product, product[T]), AddProduct: tiledProduct(r.addProduct, addProduct[T]),
		AddDots: r.tiledDots, LaneDots: r.checkedLaneDots,
		TanhValues: activation(r.tanhValues, Block), TanhJets: activation(r.tanhJets, Channels*Block),
		TanhCotangents: cotangents(r.tanhCotangents, Channels*Block),
		TanhRates:      r.checkedTanhRates, RateCotangents: cotangents(r.rateCotangents, ChannelsWithRate*Block),
		assembly: r,
	}
}

// first returns the start of s, and panics unless s has that many elements.
func first[T Float](s []T, elements int) *T {
	_ = s[elements-1]
	return &s[0]
}

// blocksIn returns n/Block, and panics if that is not whole.
func blocksIn(n int) int {
	if n%Block != 0 {
		panic("kernel: a count of points is not a multiple of Block")
	}
	return n / Block
}

func binary[T Float](routine func(dst, a, b *T, blocks int)) func(dst, a, b []T) {
	return func(dst, a, b []T) {
		if n := len(dst); n > 0 {
			routine(&dst[0], first(a, n), first(b, n), blocksIn(n))
		}
	}
}

func unary[T Float](routine func(dst, a *T, blocks int)) func(dst, a []T) {
	return func(dst, a []T) {
		if n := len(dst); n > 0 {
			routine(&dst[0], first(a, n), blocksIn(n))
		}
	}
}

func (r *routines[T]) checkedDot(a, b []T) T {
	whole := len(a) / Block * Block
	sum := dot(a[whole:], b[whole:])
	if whole > 0 {
		sum += r.dot(&a[0], first(b, whole), whole/Block)
	}
	return sum
}

func (r *routines[T]) checkedLaneDots(n, k int, a, b []T, ld, step int, dst []T) {
	if n <= 0 || k <= 0 {
		laneDots(n, k, a, b, ld, step, dst)
		return
	}
	size, extent := sizeOf[T](), (k-1)*ld+Block
	r.laneDots(first(a, extent), first(b, (n-1)*step+extent), first(dst, n*Block), n, k, ld*size, step*size)
}

func activation[T Float](routine func(bias, z *T, units, ld int), width int) func(bias, z []T, ld int) {
	return func(bias, z []T, ld int) {
		if units := len(bias); units > 0 {
			routine(&bias[0], first(z, (units-1)*ld+width), units, ld*sizeOf[T]())
		}
	}
}

func (r *routines[T]) checkedTanhRates(units int, jets []T, ld int) {
	if units > 0 {
		r.tanhRates(first(jets, (units-1)*ld+ChannelsWithRate*Block), units, ld*sizeOf[T]())
	}
}

func cotangents[T Float](routine func(jets, bars *T, units, ld int), width int) func(units int, jets, bars []T, ld int) {
	return func(units int, jets, bars []T, ld int) {
		if extent := (units-1)*ld + width; units > 0 {
			routine(first(jets, extent), first(bars, extent), units, ld*sizeOf[T]())
		}
	}
}
