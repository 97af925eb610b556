package harmonic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestJoinedFunctionsKeepTheirValues(t *testing.T) {
	rng, shared := rand.New(rand.NewPCG(1, 1)), Pole{Place{2, 1}, 0.5}
	sets := []*Functions{
		{Scale: 1, Monomials: 2, Poles: []Pole{{Place{-2, 0}, 1}, shared}, Branches: []Branch{{From: Place{2, 0}, To: Place{3, 0}, Exponents: []float64{0.5, 1.5}}}},
		{Scale: 1, Monomials: 4, Poles: []Pole{shared}, Holes: []Place{{0, 3}}, Branches: []Branch{{From: Place{0, 2}, To: Place{0, 4}, Exponents: []float64{0.7}}}},
	}
	random := func(n int) (values []float64) {
		for range n {
			values = append(values, rng.Float64())
		}
		return values
	}
	x1, x2 := random(block), random(block)
	values := func(f *Functions) []float64 {
		dst := make([]float64, f.Count()*block)
		f.Evaluator().Jets(dst, x1, x2, false)
		return dst
	}
	for _, f := range sets {
		f.Coefficients = [][]float64{random(f.terms()), random(f.terms())}
	}
	if all := Join(sets); len(all.Poles) != 2 || !floats.EqualApprox(values(all), slices.Concat(values(sets[0]), values(sets[1])), 1e-13) {
		t.Errorf("other values, or %d poles for 2", len(all.Poles))
	}
}
