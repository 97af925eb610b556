package formula

import (
	"math/rand/v2"
	"testing"
)

func TestABatchAgreesWithItsPrograms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var expressions []*Expr
	for _, text := range []string{"(x1-x2)^2/2 + x1^3", "x1<x2 ? sin(x1-x2) : max(x1*x2, 0.1)", "x2", "7"} {
		expressions = append(expressions, Template(text, map[string]*Expr{"x1": Variable("x1"), "x2": Variable("x2")}))
	}
	batch, results := NewBatch(expressions, "x1", "unused", "x2"), &Results{}
	for _, n := range []int{150, 1, 64} {
		x1, x2 := make([]float64, n), make([]float64, n)
		for i := range n {
			x1[i], x2[i] = rng.NormFloat64(), rng.NormFloat64()
		}
		batch.Evaluate(results, n, [][]float64{x1, nil, x2})
		for k, e := range expressions {
			for i, program := 0, e.Compile("x1", "x2"); i < n; i++ {
				if got, want := results.Columns[k][i], program.At(x1[i], x2[i]); got != want {
					t.Fatalf("%v at point %d of %d: got %v, want %v", e, i, n, got, want)
				}
			}
		}
	}
}
