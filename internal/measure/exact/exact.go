// Package exact holds solutions that owe nothing to either solver, and judges both in the tests, the trials and the study.
//
// Without bounds or a reaction, z = y + i√γ u solves z + i√γ Δz = y_d − i√γ f, with z = g on the boundary.
package exact

import (
	"math"
	"math/cmplx"
)

const (
	height         = 3      // of the target's step
	truncation     = 1e-11  // the size of the neglected tail of a sum
	objectiveModes = 50_000 // the objective's terms fall as k⁻⁶ past k = γ^−¼
)

// mode is the term amplitude · w(x₁) · sin k(x₂+1), where w − w″/μ² = (x₁ ≥ 0) and w(±1) = 0.
type mode struct {
	k, target     float64
	mu, amplitude complex128
}

// oddMode returns the n-th mode that the target excites, from 0.
func oddMode(n int, gamma float64) mode {
	k := float64(2*n+1) * math.Pi / 2
	target := 2 * height / k
	return mode{
		k:         k,
		target:    target,
		mu:        cmplx.Sqrt(complex(k*k, 1/math.Sqrt(gamma))),
		amplitude: complex(target, 0) / complex(1, -math.Sqrt(gamma)*k*k),
	}
}

// layers is w(x) less the step, which is ½ at 0.
func (m mode) layers(x float64) complex128 {
	even, odd := coshRatio(m.mu, x), coshRatio(m.mu/2, 2*math.Abs(x)-1)
	return -(even + complex(sign(x), 0)*odd) / 2
}

// Paper solves the paper's problem, y_d = 3·(x₁ ≥ 0) on (−1,1)². It returns state and control on the grid x1 × x2,
// at index i*len(x2)+j. Each sine mode in x₂ leaves an ordinary differential equation in x₁ with a closed solution,
// so one sum remains, and its terms decay exponentially off the lines x₁ = 0, ±1.
func Paper(gamma float64, x1, x2 []float64) (state, control []float64) {
	root := math.Sqrt(gamma)
	z := make([]complex128, len(x1)*len(x2))
	// The steps of all modes sum to the solution of the problem in x₂ alone.
	for j, x := range x2 {
		profile := height * (1 - coshRatio(cmplx.Sqrt(complex(0, 1/root)), x))
		for i := range x1 {
			if math.Abs(x1[i]) < 1 {
				z[i*len(x2)+j] = profile * complex((1+sign(x1[i]))/2, 0)
			}
		}
	}
	sines := make([]float64, len(x2))
	for n, open := 0, true; open; n++ {
		m := oddMode(n, gamma)
		for j, x := range x2 {
			sines[j] = math.Sin(m.k * (x + 1))
		}
		open = false
		for i, x := range x1 {
			if m.negligible(x) {
				continue
			}
			open = true
			term := m.amplitude * m.layers(x)
			for j, s := range sines {
				z[i*len(x2)+j] += complex(real(term)*s, imag(term)*s)
			}
		}
	}
	state, control = make([]float64, len(z)), make([]float64, len(z))
	for i, v := range z {
		state[i], control[i] = real(v), imag(v)/root
	}
	return state, control
}

// negligible reports whether this mode and all later ones add nothing at x₁ = x.
func (m mode) negligible(x float64) bool {
	distance := 1 - math.Abs(x)
	if x != 0 {
		distance = min(distance, math.Abs(x))
	}
	tail := m.k * cmplx.Abs(m.amplitude) * math.Exp(-real(m.mu)*distance)
	return math.Abs(x) >= 1 || tail < truncation*max(1, m.k/1e3)
}

// PaperObjective returns the least J, which is ½(y_d, y_d − y).
func PaperObjective(gamma float64) float64 {
	overlap := 0.0
	for n := objectiveModes; n >= 0; n-- {
		m := oddMode(n, gamma)
		mean := 1 - (tanh(m.mu)/2+tanh(m.mu/2))/m.mu // of w over (0, 1)
		overlap += m.target * real(m.amplitude*mean)
	}
	return (2*height*height - overlap) / 2
}

// coshRatio is cosh μx / cosh μ for |x| ≤ 1 and Re μ > 0, without overflow.
func coshRatio(mu complex128, x float64) complex128 {
	return (cmplx.Exp(mu*complex(x-1, 0)) + cmplx.Exp(-mu*complex(x+1, 0))) / (1 + cmplx.Exp(-2*mu))
}

// tanh is for Re μ > 0, where cmplx.Tanh overflows.
func tanh(mu complex128) complex128 { return 2/(1+cmplx.Exp(-2*mu)) - 1 }

func sign(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Copysign(1, x)
}
