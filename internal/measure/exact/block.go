package exact

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// faint is the exponent past which a decaying term is dropped.
const faint = 25

// A Block is a value on (From1, To1) × (From2, To2), and 0 elsewhere.
type Block struct{ From1, To1, From2, To2, Value float64 }

// A shape is a block in its rectangle.
type shape struct {
	along1, along2 pulse
	value, weight  float64 // the weight is 0 if there is no block
}

func (h Heating) shape(b *Block) shape {
	if b == nil {
		s := h.shape(&Block{To1: h.Width, To2: h.Height})
		s.weight = 0
		return s
	}
	return shape{newPulse(b.From1, b.To1, h.Width), newPulse(b.From2, b.To2, h.Height), b.Value, 1}
}

func (s shape) formula() string {
	if s.weight == 0 {
		return ""
	}
	return fmt.Sprint(s.value) + s.along1.factors("x1") + s.along2.factors("x2")
}

func (s shape) amplitude(m, n int) float64 { return s.value * s.along1.sines[m] * s.along2.sines[n] }

func (s shape) squaredNorm() float64 {
	return square(s.value) * (s.along1.to - s.along1.from) * (s.along2.to - s.along2.from)
}

// cooled solves the heat equation from the shape, for a time whose product with κ/ρ is given.
func (s shape) cooled(spread float64) func(x1, x2 float64) float64 {
	if s.value == 0 {
		return func(_, _ float64) float64 { return 0 }
	}
	first := remembered(func(x float64) float64 { return s.along1.cooled(spread, x) })
	second := remembered(func(x float64) float64 { return s.along2.cooled(spread, x) })
	return func(x1, x2 float64) float64 { return s.value * first(x1) * second(x2) }
}

// stationary solves the stationary problem that has the shape as its target, in the way of Paper.
func (s shape) stationary(gamma, diffusion float64) Snapshot {
	scaled := gamma * square(diffusion)
	sinesAt := remembered(func(x2 float64) []float64 { return sines(x2 / s.along2.length) })
	profile := remembered(func(x2 float64) complex128 {
		return complex(s.along2.at(x2), 0) + s.along2.layers(decay(scaled, 0), x2)
	})
	layers := remembered(func(x1 float64) (terms []complex128) {
		p := s.along1
		distance := min(x1, p.length-x1, math.Abs(x1-p.from), math.Abs(x1-p.to))
		for n := 0; n < sineModes && s.along2.wave(n)*distance < faint; n++ {
			k := s.along2.wave(n)
			terms = append(terms, times(p.layers(decay(scaled, k), x1), s.along2.sines[n])/complex(1, -math.Sqrt(scaled)*k*k))
		}
		return terms
	})
	seen := map[[2]float64]complex128{}
	return func(x1, x2 float64) Values {
		z, ok := seen[[2]float64{x1, x2}]
		if !ok {
			z = times(profile(x2), s.along1.at(x1))
			sine := sinesAt(x2)
			for n, term := range layers(x1) {
				z += times(term, sine[n])
			}
			seen[[2]float64{x1, x2}] = z
		}
		return unpack(times(z, s.value), gamma, s.value*s.along1.at(x1)*s.along2.at(x2))
	}
}

// A pulse is 1 on (from, to), and 0 on the rest of (0, length).
type pulse struct {
	from, to, length float64
	sines            []float64 // its coefficients
}

func newPulse(from, to, length float64) pulse {
	p := pulse{from, to, length, make([]float64, sineModes)}
	for m := range p.sines {
		k := p.wave(m)
		p.sines[m] = 2 * (math.Cos(k*from) - math.Cos(k*to)) / (k * length)
	}
	return p
}

func (p pulse) wave(m int) float64 { return float64(m+1) * math.Pi / p.length }

func (p pulse) at(x float64) float64 { return (sign(x-p.from) - sign(x-p.to)) / 2 }

func (p pulse) factors(x string) (text string) {
	if p.from > 0 {
		text += fmt.Sprintf("*(%s>%v)", x, p.from)
	}
	if p.to < p.length {
		text += fmt.Sprintf("*(%s<%v)", x, p.to)
	}
	return text
}

// breaks are shares of the length.
func (p pulse) breaks() []float64 {
	return slices.Concat(Around(0, 4e-3), Around(1, 4e-3), Around(p.from/p.length, 1e-2), Around(p.to/p.length, 1e-2))
}

// layers is w less the pulse, where w − w″/μ² is the pulse and w = 0 at both ends.
func (p pulse) layers(mu complex128, x float64) complex128 {
	fade := func(d float64) complex128 { return cmplx.Exp(times(mu, -math.Abs(d))) }
	free := func(x float64) complex128 {
		return times(fade(x-p.to), sign(x-p.to)/2) - times(fade(x-p.from), sign(x-p.from)/2)
	}
	fromEnd := func(end float64) complex128 {
		d := math.Abs(x - end)
		return (complex(p.at(end), 0) + free(end)) * (fade(d) - fade(2*p.length-d)) / (1 - fade(2*p.length))
	}
	return free(x) - fromEnd(0) - fromEnd(p.length)
}

// Cooled solves the heat equation on (0, 1) with ends at 0, from the value 1.
func Cooled(t, x float64) float64 { return pulse{to: 1, length: 1}.cooled(t, x) }

// cooled sums the pulse's mirror images in the two ends.
func (p pulse) cooled(spread, x float64) (sum float64) {
	if spread*square(p.wave(0)) > faint {
		return 0
	}
	width := max(2*math.Sqrt(spread), math.SmallestNonzeroFloat64)
	free := func(x float64) float64 { return (math.Erf((x-p.from)/width) - math.Erf((x-p.to)/width)) / 2 }
	images := math.Ceil(3*width/p.length) + 1
	for j := -images; j <= images; j++ {
		sum += free(2*j*p.length+x) - free(2*j*p.length-x)
	}
	return sum
}
