package weights

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

type given struct {
	losses, variances, traces []float64
	counts                    []int
}

func (g given) Losses() []float64            { return g.losses }
func (g given) GradientVariances() []float64 { return g.variances }
func (g given) Traces() []float64            { return g.traces }
func (g given) Counts() []int                { return g.counts }

func expect(t *testing.T, state State, want ...float64) {
	t.Helper()
	if !floats.EqualApprox(state.Weights, want, 1e-12) {
		t.Errorf("weights after update %d are %v, want %v", state.Updates, state.Weights, want)
	}
}

func TestNoneAsksForNothing(t *testing.T) {
	state := Start(3)
	Defaults(None).Update(&state, nil, 1)
	expect(t, state, 1, 1, 1)
}

func TestInverseDirichlet(t *testing.T) {
	s, state := Settings{Scheme: InverseDirichlet, Alpha: 0.75}, Start(3)
	terms := given{variances: []float64{36, 4, 1}} // λ̂ = 1, 3, 6
	s.Update(&state, terms, 1)
	expect(t, state, 1, 1.5, 2.25)
	s.Update(&state, terms, 1)
	expect(t, state, 1, 1.875, 3.1875)

	// With the paper's ε: λ̂ = √(8/9) and √(8/1).
	state = Start(2)
	Defaults(InverseDirichlet).Update(&state, given{variances: []float64{8e-7, 0}}, 1)
	expect(t, state, 0.5+math.Sqrt2/3, 0.5+math.Sqrt2)
}

func TestNTKWeighsSummedLosses(t *testing.T) {
	// trace K = 120 gives λ = 4/3, 6, 12 on the sums. The last term has half the points.
	state := Start(3)
	Defaults(NTK).Update(&state, given{traces: []float64{90, 20, 10}, counts: []int{1000, 1000, 500}}, 1)
	expect(t, state, 4.0/3, 6, 6)
}

func TestReLoBRaLo(t *testing.T) {
	// With τ = 1/ln 3, ratios a and b give λ_bal = 2 (3^a, 3^b) / (3^a + 3^b).
	for rho, want := range map[float64][]float64{
		1: {0.75*1.125 + 0.25*1.5, 0.75*0.875 + 0.25*0.5},
		0: {0.75*27/14 + 0.25*1.5, 0.75*1/14 + 0.25*0.5}, // ratios to the start: 4, 1
	} {
		s, state := Settings{Scheme: ReLoBRaLo, Alpha: 0.75, Tau: 1 / math.Log(3), Rho: 1}, Start(2)
		s.Update(&state, given{losses: []float64{1, 5}}, 1)
		expect(t, state, 1, 1)
		s.Update(&state, given{losses: []float64{2, 5}}, 1) // ratios 2, 1: λ_bal = 1.5, 0.5
		expect(t, state, 1.125, 0.875)
		s.Rho = rho
		s.Update(&state, given{losses: []float64{4, 5}}, 1)
		expect(t, state, want...)
	}
}

func TestLookbackHasTheStatedChance(t *testing.T) {
	s, lookbacks := Defaults(ReLoBRaLo), 0
	for update := range 100000 {
		if s.looksBack(1, update) {
			lookbacks++
		}
	}
	if lookbacks < 880 || lookbacks > 1120 { // 1000 ± 4σ
		t.Errorf("%d lookbacks in 100000 updates, want about 1000", lookbacks)
	}
}

func TestPrintedShiftOverflowsOnlyForSmallTau(t *testing.T) {
	now, then := []float64{1, 1}, []float64{1, 2}
	s := Defaults(ReLoBRaLo)
	printed := s
	printed.PrintedShift = true
	if a, b := s.balance(now, then), printed.balance(now, then); !floats.EqualApprox(a, b, 1e-14) {
		t.Errorf("at τ = 1 the shifts give %v and %v", a, b)
	}
	s.Tau, printed.Tau = 1e-3, 1e-3
	if got := printed.balance(now, then); !floats.HasNaN(got) {
		t.Errorf("the printed shift gives %v, want an overflow", got)
	}
	expect(t, State{Weights: s.balance(now, then)}, 2, 0)
}

func TestVanishingTermsKeepTheirWeights(t *testing.T) {
	zero := []float64{0, 0}
	for _, name := range Names() {
		s, state := Defaults(name), Start(2)
		s.Epsilon = 0
		s.Update(&state, given{zero, zero, zero, []int{1, 1}}, 1)
		expect(t, state, 1, 1)
	}
}

func TestResumingFromJSONKeepsEveryBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Defaults(rapid.SampledFrom(Names()).Draw(t, "scheme"))
		s.Rho = 0.5
		straight, resumed := Start(3), Start(3)
		for range 6 {
			v := rapid.SliceOfN(rapid.Float64Range(1e-12, 1e6), 3, 3).Draw(t, "values")
			terms := given{v, v, v, []int{4, 4, 2}}
			s.Update(&straight, terms, 7)
			s.Update(&resumed, terms, 7)
			text, err := json.Marshal(resumed)
			if err != nil {
				t.Fatal(err)
			}
			resumed = State{}
			if err := json.Unmarshal(text, &resumed); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(straight.Weights, resumed.Weights) {
			t.Fatalf("straight %v, resumed %v", straight.Weights, resumed.Weights)
		}
	})
}
