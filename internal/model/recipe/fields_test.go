package recipe

import (
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// fitted returns the values of some vanishing parts, one row for each.
func fitted(t *testing.T, s problem.Statement, parts func(onGraph) []singularity, at ...geometry.Point) [][]float64 {
	d, _, _ := untrained(t, s)
	rec := For(d.Problem).on(d)
	program, err := graph.Compile(rec.vanishingParts(pool, parts(rec))...)
	if err != nil {
		t.Fatal(err)
	}
	return program.Evaluate(pool, graph.PointsAt(at, d.Problem.Middle()), nil, nil)
}

// In the ring 0.2 < r < 1, fixed outside, the inflow is a multiple of log r, and the deflections are those of (1/r − r) cos θ and sin θ.
func TestFieldsOfAHoleAreThoseOfARing(t *testing.T) {
	ring := problem.Statement{Domain: "disc(0,0,1) - disc(0,0,0.2)", Target: "1", Walls: "hole1: flux=-y"}
	at := []geometry.Point{{X1: 0.2, X2: 0.1}, {X1: -0.3, X2: 0.5}, {X1: 0.1, X2: -0.8}}
	inflow, deflections := fitted(t, ring, onGraph.wallInflows, at...), fitted(t, ring, onGraph.deflections, at...)
	for name, c := range map[string]struct {
		values []float64
		shape  func(x geometry.Point) float64
	}{
		"inflow":   {inflow[0], func(x geometry.Point) float64 { return math.Log(x.Norm()) }},
		"along x1": {deflections[0], func(x geometry.Point) float64 { return x.X1/x.Dot(x) - x.X1 }},
		"along x2": {deflections[1], func(x geometry.Point) float64 { return x.X2/x.Dot(x) - x.X2 }},
	} {
		factor := c.values[0] / c.shape(at[0])
		for i, x := range at {
			if !(math.Abs(c.values[i]/c.shape(x)/factor-1) < 1e-6 && math.Abs(factor) > 0.01) {
				t.Errorf("%s at %v: %g, want %g times %g", name, x, c.values[i], factor, c.shape(x))
			}
		}
	}
}

func TestFittedFunctionsHaveThePowersOfSharpJunctions(t *testing.T) {
	const shape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"
	for _, c := range []struct {
		problem.Statement
		parts    func(onGraph) []singularity
		at       geometry.Point
		heading  float64
		exponent float64
	}{
		{problem.Statement{Domain: shape}, onGraph.sharpResponses, geometry.Point{}, 4, 2.0 / 3},
		{problem.Statement{Walls: "bottom where x1>0: flux=0"}, onGraph.sharpResponses, geometry.Point{X2: -1}, 1, 0.5},
		{problem.Statement{Domain: "rect(-1,1,-1,1) - rect(0,0.05,-0.4,0)", Walls: "hole1: flux=0"}, onGraph.deflections, geometry.Point{}, 0.3, 2.0 / 3},
	} {
		ray := func(r float64) geometry.Point { return c.at.Add(geometry.Heading(c.heading).Scale(r)) }
		v := fitted(t, c.Statement, c.parts, ray(1e-5), ray(2e-5), ray(4e-5))[0]
		if power := math.Log2((v[2] - v[1]) / (v[1] - v[0])); !(math.Abs(power-c.exponent) < 0.02) {
			t.Errorf("%s %s: the power is %.3f, want %.3f", c.Domain, c.Walls, power, c.exponent)
		}
	}
}
