package graph

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/network"
)

var twoSources = &green.Sources{Scale: 2, Pairs: 2, List: []green.Source{
	{Strength: 3, Terms: []green.Term{
		{At: [2]float64{0.25, 0.5}, Response: 0.5, Pole: -1, Decay: 1, Drift: [2]float64{0.3, -0.2}},
		{At: [2]float64{1.5, 0}, Pair: 1, Pole: 2, Decay: 3}}},
	{Terms: []green.Term{{At: [2]float64{-0.5, 0.1}, Response: 1, Core: 0.3}, {At: [2]float64{2, 2}, Pole: 1, Swapped: true}}},
}}

func TestAllLearnersHaveTheirDerivatives(t *testing.T) {
	eitherWay(t, func(t *testing.T) {
		g, hidden, rng := New(), []int{4, 3, 3}, rand.New(rand.NewPCG(2, 2))
		n, u, s := g.Network(g.Axes(), 2), g.CaseNetwork([]*Expr{g.Gamma()}, 2), g.Sources(twoSources)
		y := n[0].Add(u[0].Max(g.Constant(-9)).Mul(g.X1().Square())).Add(s[0])
		p, err := CompileResiduals(Laplacian(y).Mul(u[1]), s[3].Mul(n[1]).Add(Grad(s[1], g.X2())).Add(s[4]))
		if err != nil {
			t.Fatal(err)
		}
		at := randomPoints(Block, rng)
		at.X1[0], at.X2[0] = 0.25, 0.5
		m, block := NewMachines[float64](serial, p, hidden)[0], Hoist[float64](serial, p, at)[0]
		theta := make([]float64, p.Shape(hidden).Size())
		for i := range theta {
			theta[i] = rng.NormFloat64() / 2
		}
		rows, gradient, seeds := make([]float64, 2*len(theta)*Block), make([]float64, len(theta)), make([]float64, 2*Block)
		for i := range seeds {
			seeds[i] = rng.NormFloat64()
		}
		m.Rows(theta, block, rows)
		m.Pullback(theta, block, seeds, gradient)
		norms := make([]float64, 2*Block)
		for i := range theta {
			const h = 1e-6
			moved := func(by float64) []float64 {
				other := append([]float64(nil), theta...)
				other[i] += by
				return append([]float64(nil), m.Values(other, block)...)
			}
			want := floats.ScaleTo(make([]float64, 2*Block), 0.5/h, floats.SubTo(make([]float64, 2*Block), moved(h), moved(-h)))
			got := append(append([]float64(nil), column(rows, i)...), column(rows, len(theta)+i)...)
			if floats.Distance(got, want, 2) > 1e-6*(1+floats.Norm(want, 2)) || math.Abs(gradient[i]-floats.Dot(want, seeds)) > 1e-5*(1+floats.Norm(want, 2)) {
				t.Fatalf("the derivatives by parameter %d of %d are wrong", i, len(theta))
			}
			floats.Add(norms, floats.MulTo(got, got, got))
		}
		if got := m.RowNorms(theta, block); !floats.EqualApprox(got, norms, 1e-9) {
			t.Error("the rows' norms are wrong")
		}
	})
}

func TestACaseNetworkIsTheSameAtAllPlaces(t *testing.T) {
	g := New()
	if _, err := Compile(g.CaseNetwork([]*Expr{g.X1().Sin()}, 1)...); err == nil {
		t.Error("an input that depends on x1 was accepted")
	}
}

func TestAShapeAdoptsNetworksWhateverTheirSources(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	plain := Shape{Shape: network.Shape{Inputs: 2, Hidden: []int{3}, Outputs: 2}}
	sourced, zoned := plain, plain
	sourced.Sources, zoned.Case = twoSources, network.Shape{Inputs: 1, Outputs: 2}
	theta := plain.Glorot(rng)
	if got, ok := sourced.Adopt(plain, theta, rng); !ok || !floats.Equal(got, append(theta, 0, 0)) {
		t.Errorf("with sources: %v", got)
	}
	if got, ok := sourced.Adopt(sourced, append(theta, 1, 2), rng); !ok || !floats.Equal(got, append(theta, 1, 2)) {
		t.Errorf("with the same sources: %v", got)
	}
	if _, ok := zoned.Adopt(plain, theta, rng); ok {
		t.Error("a model without zones was adopted")
	}
}
