package green

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pinnoc/internal/compute/kernel"
)

// jetsAt returns the jets of a term's two outputs.
func jetsAt(t Term, x1, x2 float64) (jets [2][kernel.Channels]float64) {
	inputs := make([]float64, 2*kernel.Channels*block)
	inputs[0], inputs[kernel.Channels*block] = x1, x2
	outputs := NewSweep(&Sources{Scale: 2, Pairs: 1, List: []Source{{Terms: []Term{t}}}}, kernel.Channels, new(Cache[float64])).Forward([]float64{1}, inputs)
	for i := range 2 * kernel.Channels {
		jets[i/kernel.Channels][i%kernel.Channels] = outputs[i*block]
	}
	return jets
}

func TestJetsAreThoseOfTheValues(t *testing.T) {
	const h, x1, x2 = 1e-3, 0.7, -0.4
	for _, term := range []Term{{}, {Decay: 1.5, Drift: [2]float64{1, -0.5}}, {Decay: 6, Drift: [2]float64{-2, 3}, Swapped: true}, {Core: 0.1}, {Core: 0.9}} {
		term.At, term.Pole, term.Response = [2]float64{0.1, 0.2}, 0.7, -1.3
		for k, jet := range jetsAt(term, x1, x2) {
			f := func(i, j float64) float64 { return jetsAt(term, x1+i*h, x2+j*h)[k][0] }
			for c, want := range []float64{jet[0], (f(1, 0) - f(-1, 0)) / (2 * h), (f(0, 1) - f(0, -1)) / (2 * h), (f(1, 0) + f(-1, 0) + f(0, 1) + f(0, -1) - 4*jet[0]) / (h * h)} {
				if math.Abs(jet[c]-want) > 2e-4*(1+math.Abs(want)) {
					t.Errorf("%+v: channel %d of output %d is %g, want %g", term, c, k, jet[c], want)
				}
			}
		}
	}
}

func TestTermsSolveTheirEquations(t *testing.T) {
	for _, decay := range []float64{0, 0.3, 5} {
		term := Term{Decay: decay, Pole: 1, Response: 1}
		jets := jetsAt(term, 0.3, 0.1)
		apply := func(jet [kernel.Channels]float64) float64 { return -4*jet[3] + decay*decay*jet[0] } // in units of the scale
		near := jetsAt(term, 1e-4, 0)[1]
		// The series leave a polynomial.
		if flux := -2 * math.Pi * 1e-4 * near[1]; math.Abs(flux-4*math.Pi) > 1e-4 || decay > 2 && math.Hypot(apply(jets[1]), apply(jets[0])-jets[1][0]) > 1e-9 {
			t.Errorf("decay %g: flux %g, residuals %g and %g", decay, flux, apply(jets[1]), apply(jets[0])-jets[1][0])
		}
		rest := func(r float64) float64 { j := jetsAt(term, r, 0); return apply(j[0]) - j[1][0] }
		if math.Abs(rest(1e-3)-rest(1e-5)) > 1e-6 {
			t.Errorf("decay %g: the response leaves a singular residual", decay)
		}
	}
}

func TestBesselFunctionsHaveTheTabulatedValues(t *testing.T) {
	for _, c := range [][3]float64{{0.1, 2.427069024702017, 9.853844780870606}, {1, 0.421024438240708, 0.601907230197235}, {5, 0.003691098334043, 0.004044613445452}} {
		if k0, xk1 := bessel().at(math.Log(c[0])); math.Hypot(k0-c[1], xk1-c[0]*c[2]) > 1e-10 {
			t.Errorf("at %g: K₀ = %.15g and K₁ = %.15g", c[0], k0, xk1/c[0])
		}
	}
}

// Just short of the table's end, the place in it rounds to the last row.
func TestBesselFunctionsReachTheEndOfTheirTable(t *testing.T) {
	if k0, xk1 := bessel().at(math.Nextafter(lastLog, 0)); !(math.Hypot(k0, xk1) < 1e-20) {
		t.Errorf("K₀ = %g and x K₁ = %g", k0, xk1)
	}
}

func TestKeptJetsGiveTheSameValues(t *testing.T) {
	sweep := NewSweep(&Sources{Scale: 1, Pairs: 1, List: []Source{{Strength: 3, Terms: []Term{{At: [2]float64{1, 1}, Pole: 1}}}}}, 1, new(Cache[float64]))
	var first [2][]float64
	for round := range 6 {
		got := sweep.Forward([]float64{2}, slices.Repeat([]float64{float64(1 + round%2)}, 2*block))
		if round < 2 {
			first[round] = slices.Clone(got)
		} else if !slices.Equal(got, first[round%2]) {
			t.Errorf("round %d differs", round)
		}
	}
	if first[0][2*block] != 6 || first[1][2*block] != 0 || math.Abs(first[1][block]+2*math.Log(2)) > 1e-12 {
		t.Errorf("strengths %g and %g, value %g", first[0][2*block], first[1][2*block], first[1][block])
	}
}

func TestTreeGivesTheSumOfAllTerms(t *testing.T) {
	rng, s := rand.New(rand.NewPCG(1, 1)), &Sources{Scale: 2, Pairs: 2}
	place := func() float64 { return 5 + 2*math.Pow(rng.Float64(), 3) }
	var theta []float64
	for k := range fewTerms + 50 {
		term := Term{At: [2]float64{place(), place()}, Pair: k % 2, Swapped: k%3 == 0, Response: 1, Pole: 1, Decay: float64(k % 5), Drift: [2]float64{float64(k%5) / 2}}
		if k%7 == 0 {
			term.Pole, term.Core = 0, 0.05
		}
		s.List, theta = append(s.List, Source{Terms: []Term{term}}), append(theta, rng.NormFloat64())
	}
	values, jets := NewSweep(s, 1, new(Cache[float64])), NewSweep(s, kernel.Channels, new(Cache[float64]))
	for range 2 {
		theta[0]++
		plain, spread := make([]float64, 2*block), make([]float64, 2*kernel.Channels*block)
		for i := range plain {
			plain[i] = place()
			spread[i/block*kernel.Channels*block+i%block] = plain[i]
		}
		got, want := values.Forward(theta, plain), jets.Forward(theta, spread)
		for i, v := range got {
			if w := want[i/block*kernel.Channels*block+i%block]; !(math.Abs(v-w) < 1e-8) {
				t.Fatalf("value %d is %.12g, want %.12g", i, v, w)
			}
		}
	}
}
