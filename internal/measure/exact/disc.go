package exact

import (
	"math"
	"math/cmplx"
	"slices"
)

// cosineModes suffice for a centre within ½ of the origin: their amplitudes fall as its powers.
const cosineModes = 36

// Disc solves the problem on the unit disc with g = 0, whose data depend on the distance from (centre, 0).
// It takes a solution of that symmetry, and removes its boundary values by a Fourier–Bessel series. It needs γ ≥ 1e-4.
func Disc(gamma, centre float64, data Profile) Solution {
	mu := decay(gamma, 0)
	ends := panels(0, 1+math.Abs(centre), slices.Concat(data.Breaks, Around(0, 1e-9))) // K₀ is singular at 0
	radial := varyParameters(ends,
		func(r float64) (rising, falling complex128) { return bessel(times(mu, r)) },
		func(r float64) complex128 { return times(mu*mu*data.load(gamma, r), r) })

	amplitudes := make([]complex128, cosineModes)
	for _, turn := range Evenly(4 * cosineModes) {
		angle := 2 * math.Pi * turn
		z := radial(math.Hypot(math.Cos(angle)-centre, math.Sin(angle)))
		for n := range amplitudes {
			amplitudes[n] += times(z, math.Cos(float64(n)*angle)/(2*cosineModes))
		}
	}
	amplitudes[0] /= 2
	for n := range amplitudes {
		amplitudes[n] /= reducedBessel(n, mu)
	}
	return Solution{
		Gamma: gamma,
		Rule: polar(centre, 0, data.Breaks, nil, func(cos, sin float64) (from, to float64) {
			return 0, math.Sqrt(1-square(centre*sin)) - centre*cos
		}),
		At: func(x1, x2 float64) Values {
			distance, scaled := math.Hypot(x1-centre, x2), times(mu, math.Hypot(x1, x2))
			z, power := radial(distance), complex(1, 0)
			for n, amplitude := range amplitudes {
				z -= times(amplitude*reducedBessel(n, scaled), real(power)) // rⁿ cos nθ
				power *= complex(x1, x2)
			}
			return unpack(z, gamma, data.Target(distance))
		},
	}
}

// Annulus solves the problem on hole < r < 1 with a constant target, f = 0, and a constant g on each wall. It needs γ ≥ 1e-4.
func Annulus(gamma, hole, target, inner, outer float64) Solution {
	mu := decay(gamma, 0)
	innerI, innerK := bessel(times(mu, hole))
	outerI, outerK := bessel(mu)
	determinant := innerI*outerK - outerI*innerK
	a := (times(outerK, inner-target) - times(innerK, outer-target)) / determinant
	b := (times(innerI, outer-target) - times(outerI, inner-target)) / determinant
	return Solution{
		Gamma:     gamma,
		BaseState: (hole*inner + outer) / (hole + 1),
		Rule:      polar(0, 0, nil, nil, func(_, _ float64) (from, to float64) { return hole, 1 }),
		At: func(x1, x2 float64) Values {
			i0, k0 := bessel(times(mu, math.Hypot(x1, x2)))
			return unpack(complex(target, 0)+a*i0+b*k0, gamma, target)
		},
	}
}

// bessel returns I₀(z) and K₀(z) by their power series, which cancel more as |z| grows.
func bessel(z complex128) (i0, k0 complex128) {
	const euler = 0.5772156649015329
	term, harmonic := complex(1, 0), 0.0
	for j := 1.0; !negligible(term); j++ {
		i0, k0 = i0+term, k0+times(term, harmonic)
		term, harmonic = times(term*z*z, 1/(4*j*j)), harmonic+1/j
	}
	return i0, k0 - (cmplx.Log(z/2)+euler)*i0
}

// reducedBessel is Iₙ(z) over the first term of its power series.
func reducedBessel(n int, z complex128) (sum complex128) {
	term := complex(1, 0)
	for j := 1; !negligible(term); j++ {
		sum += term
		term = times(term*z*z, 1/float64(4*j*(j+n)))
	}
	return sum
}

func negligible(term complex128) bool { return math.Abs(real(term))+math.Abs(imag(term)) < 1e-16 }
