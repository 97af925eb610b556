package kernel

import "math"

func portable[T Float]() Set[T] {
	return Set[T]{
		Add: add[T], Sub: sub[T], Mul: mul[T], Div: div[T], Tanh: tanh[T], Exp: exp[T], Dot: dot[T],
		Product: product[T], AddProduct: addProduct[T], AddDots: addDots[T], LaneDots: laneDots[T],
		TanhValues: tanhValues[T], TanhJets: tanhJets[T], TanhCotangents: tanhCotangents[T],
		TanhRates: tanhRates[T], RateCotangents: rateCotangents[T],
	}
}

func add[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func sub[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func mul[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func div[T Float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func tanh[T Float](dst, a []T) {
	for i := range dst {
		dst[i] = T(math.Tanh(float64(a[i])))
	}
}

func exp[T Float](dst, a []T) {
	for i := range dst {
		if x := float64(a[i]); x > 709 {
			dst[i] = T(math.E * math.Exp(x-1)) // on amd64, math.Exp overflows a little early
		} else {
			dst[i] = T(math.Exp(x))
		}
	}
}

func dot[T Float](a, b []T) (sum T) {
	b = b[:len(a)]
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func product[T Float](m, n, k int, a []T, rowStride, colStride int, b []T, ldb int, c []T, ldc int) {
	for i := range m {
		clear(c[i*ldc:][:n])
	}
	addProduct(m, n, k, a, rowStride, colStride, b, ldb, c, ldc)
}

func addProduct[T Float](m, n, k int, a []T, rowStride, colStride int, b []T, ldb int, c []T, ldc int) {
	for i := range m {
		row := c[i*ldc:][:n]
		for l := range k {
			weight := a[i*rowStride+l*colStride]
			for j, v := range b[l*ldb:][:n] {
				row[j] += weight * v
			}
		}
	}
}

func addDots[T Float](m, n int, depth Depth, a []T, lda int, b []T, ldb int, c []T, ldc int) {
	for i := range m {
		for j := range n {
			for run := range depth.Runs {
				start := run * depth.Stride
				c[i*ldc+j] += dot(a[i*lda+start:][:depth.Length], b[j*ldb+start:])
			}
		}
	}
}

func laneDots[T Float](n, k int, a, b []T, ld, step int, dst []T) {
	for i := range n {
		for p := range Block {
			var sum T
			for l := range k {
				sum += a[l*ld+p] * b[i*step+l*ld+p]
			}
			dst[i*Block+p] = sum
		}
	}
}

func tanhValues[T Float](bias, z []T, ld int) {
	for unit, b := range bias {
		values := z[unit*ld:][:Block]
		for p, v := range values {
			values[p] = T(math.Tanh(float64(v + b)))
		}
	}
}

// With t = tanh z and s = 1 − t², (z, ∇z, Δz) becomes (t, s∇z, s(Δz − 2t|∇z|²)).
func tanhJets[T Float](bias, z []T, ld int) {
	tanhValues(bias, z, ld)
	for unit := range bias {
		t, d1, d2, lap := channels(z[unit*ld:])
		for p := range Block {
			s := 1 - t[p]*t[p]
			lap[p] = s * (lap[p] - 2*t[p]*(d1[p]*d1[p]+d2[p]*d2[p]))
			d1[p] *= s
			d2[p] *= s
		}
	}
}

// The adjoint of tanhJets, written in its results (t, ∇t, Δt) alone, so that
// the jets of z need not be kept. A bar marks a cotangent.
func tanhCotangents[T Float](units int, jets, cotangents []T, ld int) {
	for unit := range units {
		t, d1, d2, lap := channels(jets[unit*ld:])
		tBar, d1Bar, d2Bar, lapBar := channels(cotangents[unit*ld:])
		for p := range Block {
			s := 1 - t[p]*t[p]
			pairing := d1[p]*d1Bar[p] + d2[p]*d2Bar[p] + lap[p]*lapBar[p]
			tBar[p] = s*tBar[p] - 2*(t[p]*pairing+(d1[p]*d1[p]+d2[p]*d2[p])*lapBar[p])
			d1Bar[p] = s*d1Bar[p] - 4*t[p]*lapBar[p]*d1[p]
			d2Bar[p] = s*d2Bar[p] - 4*t[p]*lapBar[p]*d2[p]
			lapBar[p] *= s
		}
	}
}

// The rate ż becomes sż.
func tanhRates[T Float](units int, jets []T, ld int) {
	for unit := range units {
		t, rate := valueAndRate(jets[unit*ld:])
		for p := range Block {
			rate[p] *= 1 - t[p]*t[p]
		}
	}
}

func rateCotangents[T Float](units int, jets, cotangents []T, ld int) {
	for unit := range units {
		t, rate := valueAndRate(jets[unit*ld:])
		tBar, rateBar := valueAndRate(cotangents[unit*ld:])
		for p := range Block {
			tBar[p] -= 2 * t[p] * rate[p] * rateBar[p]
			rateBar[p] *= 1 - t[p]*t[p]
		}
	}
}

func valueAndRate[T Float](jet []T) (value, rate *[Block]T) {
	return (*[Block]T)(jet), (*[Block]T)(jet[Channels*Block:])
}

func channels[T Float](jet []T) (value, d1, d2, laplacian *[Block]T) {
	return (*[Block]T)(jet), (*[Block]T)(jet[Block:]), (*[Block]T)(jet[2*Block:]), (*[Block]T)(jet[3*Block:])
}
