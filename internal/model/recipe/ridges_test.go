package recipe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// For a strip of height 1 and half-width a, Y is 1 − e^(−a/w) cosh(u/w) on it, and sinh(a/w) e^(−|u|/w) beside it.
func TestResponseToAStrip(t *testing.T) {
	const a, w = 1e-6, 0.3
	shape, err := formula.Parse("abs(x1)<1e-6", "x1")
	if err != nil {
		t.Fatal(err)
	}
	f, g := shape.Compile("x1"), graph.New()
	y := respond(func(u float64) float64 { return f.At(u) }, shape.Panels(-1, 2, 1e-4, 10), w).of(g.X1())
	program, err := graph.Compile(y, graph.Laplacian(y))
	if err != nil {
		t.Fatal(err)
	}
	at := []float64{-0.9, -2e-6, 3e-7, 0.01, 1.7}
	values := program.Evaluate(pool, graph.Points{X1: at, X2: at}, nil, nil)
	for i, u := range at {
		want := math.Sinh(a/w) * math.Exp(-math.Abs(u)/w)
		if math.Abs(u) < a {
			want = 1 - math.Exp(-a/w)*math.Cosh(u/w)
		}
		if curvature := (want - f.At(u)) / (w * w); math.Abs(values[0][i]/want-1) > 1e-5 || math.Abs(values[1][i]/curvature-1) > 1e-5 {
			t.Errorf("at %g, Y = %g and Y″ = %g, want %g and %g", u, values[0][i], values[1][i], want, curvature)
		}
	}
}

func TestPointsCrowdIntoStripsHoweverTheyAreWritten(t *testing.T) {
	const n = 2000
	for source, want := range map[string]bool{
		"abs(x1+x2-0.3)<1e-5":                                            true,
		"(x1-0.29999+x2>0)*cos(x2)*(0.30001-x2>x1)":                      true,
		"x2 + tanh((x1+x2-0.29999)/1e-7)-tanh((2*x2+2*x1-0.60002)/1e-7)": true,
		"abs(sqrt(x1^2+x2^2)-0.5)<1e-5":                                  true,
		"exp(-x1^2/1e-8)*exp(-x2^2/1e-8)":                                false,
		"exp(-(x1^2+x2^2)/1e-8)":                                         false,
		"abs(x1)<0.2":                                                    false,
	} {
		d, _, _ := untrained(t, problem.Statement{Source: source})
		rng := rand.New(rand.NewPCG(1, 1))
		at := graph.PointsAt(Uniform(d.Problem.Domain, n, rng), d.Problem.Middle())
		at.Weight = slices.Repeat([]float64{1}, n)
		For(d.Problem).Crowd(at, rng)
		if moved := len(slices.DeleteFunc(at.Weight, func(w float64) bool { return w > 1e-3 })); moved > n/50 != want || moved > n/2 {
			t.Errorf("%s: %d of %d points lie in a strip", source, moved, n)
		}
	}
}
