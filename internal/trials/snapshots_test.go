package main

import (
	"math"
	"testing"
)

func TestGridInterpolatesPolynomialsAndFindsItsRoughestAxis(t *testing.T) {
	f := lab{}.family("", nil, settings{"params": "a=1..2,b=0..3", "target": "a+b"})
	cubicInB := func(v []float64) []float64 { return []float64{v[0] * v[1] * v[1] * v[1], 1 + v[0]} }
	for _, g := range []grid{{3, 4}, {4, 3}} {
		var table answer
		for _, c := range g.cases(f.problem) {
			table.Control = append(table.Control, cubicInB(c.Params))
		}
		c := f.fresh[0]
		gap := math.Abs(combine(g.weights(f.problem.Unit(c)), table.Control)[0] - cubicInB(c.Params)[0])
		if exact := g[1] > 3; exact != (gap < 1e-12) || g.roughest(table) != 1 {
			t.Errorf("%v is off by %g, and roughest along %d", g, gap, g.roughest(table))
		}
	}
}
