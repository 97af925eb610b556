package exact

import (
	"math"
	"math/cmplx"
	"slices"
)

// sineModes leave an L² error near 1e-8 where the data are as rough as a line source.
const sineModes = 2048

// A Wall is a side of the unit square.
type Wall int

// The walls x₁ = 0, x₁ = 1, x₂ = 0 and x₂ = 1.
const (
	Left Wall = iota
	Right
	Bottom
	Top
)

// coordinates are a point's place along the wall, and its distance from it.
func (w Wall) coordinates(x1, x2 float64) (along, depth float64) {
	return [...]float64{x2, x2, x1, x1}[w], [...]float64{x1, 1 - x1, x2, 1 - x2}[w]
}

// A Patch is a part of a wall on which g is a constant.
type Patch struct {
	Wall            Wall
	From, To, Value float64
}

// Square solves the problem on (0, 1)² whose data depend on x₁, and whose g is the sum of the patches.
// The solution remembers the rows and columns that it has seen, so it suits one goroutine.
func Square(gamma float64, data Profile, patches ...Patch) Solution {
	line, layers := alongLine(gamma, data), wallLayers(gamma, data)
	s := Solution{Gamma: gamma}
	corners := slices.Concat(Around(0, 2e-3), Around(1, 2e-3))
	across, up := slices.Concat(corners, data.Breaks), corners
	var parts []func(x1, x2 float64) complex128
	for _, p := range patches {
		parts = append(parts, p.solve(gamma))
		s.BaseState += p.Value * (p.To - p.From) / 4
		// The state is bounded where g jumps, so a panel there counts with its area.
		finest := 1e-4 * (p.To - p.From)
		along, depth := slices.Concat(Around(p.From, finest), Around(p.To, finest)), Around(float64(p.Wall%2), finest)
		if p.Wall <= Right {
			along, depth = depth, along
		}
		across, up = slices.Concat(across, along), slices.Concat(up, depth)
	}
	s.Rule = Rows(across, 0, up)
	s.At = func(x1, x2 float64) Values {
		z := line(x1) - layers(x1, min(x2, 1-x2))
		for _, part := range parts {
			z += part(x1, x2)
		}
		return unpack(z, gamma, data.Target(x1))
	}
	return s
}

// alongLine solves z + i√γ z″ = load with z(0) = z(1) = 0.
func alongLine(gamma float64, data Profile) func(float64) complex128 {
	mu := decay(gamma, 0)
	return remembered(varyParameters(panels(0, 1, data.Breaks),
		func(x float64) (rising, falling complex128) {
			return cmplx.Sinh(mu * complex(x, 0)), cmplx.Sinh(mu * complex(1-x, 0))
		},
		func(x float64) complex128 { return data.load(gamma, x) * mu / cmplx.Sinh(mu) }))
}

// wallLayers is the homogeneous solution that equals alongLine on the bottom and the top.
func wallLayers(gamma float64, data Profile) func(along, depth float64) complex128 {
	amplitudes := make([]complex128, sineModes)
	for _, n := range Line(0, 1, append(Evenly(sineModes/2), data.Breaks...), objectiveOrder) {
		load := data.load(gamma, n.At) * complex(2*n.Weight, 0)
		for m, sine := range sines(n.At) {
			amplitudes[m] += times(load, sine)
		}
	}
	return sineSeries(func(m int, k, depth float64) complex128 {
		return amplitudes[m] / complex(1, -math.Sqrt(gamma)*k*k) * coshRatio(decay(gamma, k)/2, 1-2*depth)
	})
}

// solve returns the homogeneous solution that is the patch on the boundary. Its series converges slowly
// near the wall, so the harmonic function Σ gₖ sin(k·along) exp(−k·depth) is taken out and summed in closed form.
func (p Patch) solve(gamma float64) func(x1, x2 float64) complex128 {
	rest := sineSeries(func(_ int, k, depth float64) complex128 {
		mu := decay(gamma, k)
		sinhRatio := (cmplx.Exp(times(mu, -depth)) - cmplx.Exp(times(mu, depth-2))) / (1 - cmplx.Exp(-2*mu))
		return times(sinhRatio-complex(math.Exp(-k*depth), 0), 2*(math.Cos(k*p.From)-math.Cos(k*p.To))/k)
	})
	return func(x1, x2 float64) complex128 {
		along, depth := p.Wall.coordinates(x1, x2)
		// Σ sin(mπs) exp(−mπ·depth)/m, written without cancellation near s = depth = 0.
		sawtooth := func(s float64) float64 {
			return math.Atan2(math.Sin(math.Pi*s), math.Expm1(math.Pi*depth)+2*square(math.Sin(math.Pi*s/2)))
		}
		harmonic := (sawtooth(along+p.From) + sawtooth(along-p.From) - sawtooth(along+p.To) - sawtooth(along-p.To)) / math.Pi
		return times(rest(along, depth)+complex(harmonic, 0), p.Value)
	}
}

// sineSeries is Σ term(m, k, depth) sin(k·along) with k = (m + 1)π, for terms that fall as exp(−k·depth).
func sineSeries(term func(m int, k, depth float64) complex128) func(along, depth float64) complex128 {
	sinesAt := remembered(sines)
	termsAt := remembered(func(depth float64) (terms []complex128) {
		for m := 0; m < sineModes && float64(m)*math.Pi*depth < 30; m++ {
			terms = append(terms, term(m, float64(m+1)*math.Pi, depth))
		}
		return terms
	})
	return func(along, depth float64) (sum complex128) {
		sine := sinesAt(along)
		for m, t := range termsAt(depth) {
			sum += times(t, sine[m])
		}
		return sum
	}
}

// sines are sin(πx), sin(2πx) and so on.
func sines(x float64) []float64 {
	values, turn, z := make([]float64, sineModes), cmplx.Rect(1, math.Pi*x), complex(1, 0)
	for m := range values {
		z *= turn
		values[m] = imag(z)
	}
	return values
}

// decay is the μ for which sin(k x₁) exp(−μ x₂) is a homogeneous solution.
func decay(gamma, k float64) complex128 { return cmplx.Sqrt(complex(k*k, 1/math.Sqrt(gamma))) }

func times(z complex128, x float64) complex128 { return complex(real(z)*x, imag(z)*x) }

func remembered[V any](f func(float64) V) func(float64) V {
	seen := map[float64]V{}
	return func(x float64) V {
		v, ok := seen[x]
		if !ok {
			v = f(x)
			seen[x] = v
		}
		return v
	}
}
