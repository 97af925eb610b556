package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A convex programme's solution is the one point at which each multiplier lies in the subdifferential of β|u| and the bounds.
func TestZonesMeetTheConditionsOfTheirProgramme(t *testing.T) {
	const beta, lower, upper = 1e-3, -1.0, 2.0
	s := problem.Paper()
	s.Zones, s.Params, s.Target = "a: x1<-0.5; b: x1>0.5; c: abs(x1)<0.2", "m=0..1", "m"
	s.Lower, s.Upper, s.Sparsity = "-1", "2", "1e-3"
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	rng, held := rand.New(rand.NewPCG(1, 1)), map[float64]bool{}
	for range 30 {
		d := For(p)
		var outputs, results []*graph.Expr
		for range d.ZoneUnknowns() {
			outputs = append(outputs, d.Constant(0.4*rng.NormFloat64()))
		}
		for _, z := range d.ZoneControls(d.Constant(5), outputs) {
			results = append(results, z.Relaxed, z.Multiplier)
		}
		program, err := graph.Compile(results...)
		if err != nil {
			t.Fatal(err)
		}
		values := program.Evaluate(parallel.NewPool(1), graph.PointsAt([]geometry.Point{{}}, p.Middle()), nil, nil)
		for i := range p.Zones {
			u, m := values[2*i][0], values[2*i+1][0]
			v := u + m/beta // the law with a curvature of β, for which the threshold is 1
			want := min(max(max(v-1, 0)+min(v+1, 0), lower), upper)
			if held[want] = true; math.Abs(u-want) > 1e-9 {
				t.Errorf("a control of %v has the multiplier %v", u, m)
			}
		}
	}
	if !held[lower] || !held[0] || !held[upper] || len(held) < 10 {
		t.Errorf("the draws met only the controls %v", held)
	}
}
