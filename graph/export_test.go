package graph

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/compute/green"
	"pinnoc/internal/compute/listing"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/model/harmonic"
	"pinnoc/internal/problem/geometry"
)

func listedInputs() (*listing.Listing, Inputs) {
	l := new(listing.Listing)
	return l, Inputs{X1: l.Input("x1"), X2: l.Input("x2"), Gamma: l.Input("gamma")}
}

// Any op that a saved model may hold needs an export, and that of a function must give the function's values.
func TestEveryOpExports(t *testing.T) {
	samples := []float64{-2, -0.3, 0, 0.7, 2, 40}
	for o, spec := range ops[:opSamples] {
		if spec.export == nil {
			t.Errorf("the op %q has no export", spec.name)
			continue
		} else if spec.at == nil {
			continue
		}
		g := New()
		l, at := listedInputs()
		values, err := Model{}.Export(at, g.node(op(o), attributes{}, []*Expr{g.X1(), g.X2(), g.Gamma()}[:spec.arity]...))
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range samples {
			for _, b := range samples {
				got, want := l.Run(a, b, 5)[values[0].Step][0], spec.at(a, b, 5)
				if got != want && !(math.Abs(got-want) < 1e-14) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Errorf("%s(%v, %v) is exported as %v, not %v", spec.name, a, b, got, want)
				}
			}
		}
	}
}

func TestJetsExportTheirValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(n int) []float64 {
		return each(make([]float64, n), func(float64) float64 { return rng.NormFloat64() })
	}
	functions := &harmonic.Functions{Centre: harmonic.Place{0.1, 0.2}, Scale: 2, Monomials: 4, Holes: []harmonic.Place{{3, 1}},
		Branches: []harmonic.Branch{{From: harmonic.Place{0.45, -0.1}, To: harmonic.Place{4, 0}, Exponents: []float64{0, 0.5, 1.5}, Angle: 1}}}
	sources := &green.Sources{Scale: 2, Pairs: 2}
	const many = listing.MostRows + 3
	for k := range 3 * many {
		term := green.Term{At: [2]float64(random(2)), Pair: k % 2, Swapped: k%5 == 0, Response: 1, Pole: 0.5, Decay: []float64{1, 3 + float64(k), 0}[k%3]}
		if k%3 == 2 {
			term.Pole, term.Core = 0, 0.5
		} else if k > many {
			term.Drift = [2]float64(random(2))
		}
		sources.List = append(sources.List, green.Source{Terms: []green.Term{term}})
	}
	for range many {
		functions.Poles = append(functions.Poles, harmonic.Pole{At: harmonic.Place{2 + rng.Float64(), rng.Float64()}, Strength: 0.1})
	}
	functions.Coefficients = [][]float64{random(2 * (8 + many)), random(2 * (8 + many))}

	g := New()
	sum := func(outputs ...*Expr) *Expr {
		e := g.Constant(0)
		for _, output := range outputs {
			e = e.Times(1.5).Add(output)
		}
		return e
	}
	networks := append(g.Network([]*Expr{g.X1(), g.X2(), g.Constant(2)}, 2), g.CaseNetwork([]*Expr{g.Gamma()}, 3)...)
	s := Solution{State: sum(networks...), Control: sum(g.Harmonic(functions)...), Adjoint: sum(g.Sources(sources)[:4]...)}
	ansatz, err := s.Ansatz()
	if err != nil {
		t.Fatal(err)
	}
	m := Model{Ansatz: ansatz, Hidden: []int{5, 4, 3}}
	m.Theta = random(m.Shape().Size())

	// The last points are at the branch's start, just beside it, and on a source.
	pole := sources.List[1].Terms[0].At
	places := []geometry.Point{{X1: 0.3, X2: -0.4}, {X1: -0.9, X2: 0.8}, {X1: 1, X2: 0}, {X1: 1, X2: 1e-9}, {X1: pole[0], X2: pole[1]}}
	pool := parallel.NewPool(1)
	defer pool.Close()
	want, err := m.Evaluate(pool, PointsAt(places, Case{Gamma: 0.3}))
	if err != nil {
		t.Fatal(err)
	}
	l, at := listedInputs()
	values, err := m.Export(at, s.State, s.Control, s.Adjoint)
	if err != nil {
		t.Fatal(err)
	}
	for i, x := range places {
		columns := l.Run(x.X1, x.X2, 0.3)
		for k, field := range [][]float64{want.State, want.Control, want.Adjoint} {
			if got := columns[values[k].Step][0]; !(math.Abs(got-field[i]) < 1e-11*(1+math.Abs(field[i]))) {
				t.Errorf("field %d at %v is exported as %v, not %v", k, x, got, field[i])
			}
		}
	}
	if _, err := m.Export(at, Grad(s.State, g.X1())); err == nil {
		t.Error("a jet's derivative was exported as its value")
	}
}
