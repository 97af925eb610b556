package losses

import (
	"math"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

func TestTestsStayBoundedWhereGammaIsTrainedBeyondItsRange(t *testing.T) {
	d, _ := dataOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "0.01..0.1", Target: "x1", Walls: "all: flux=-y"})
	program, err := graph.Compile(chebyshev(d, d.PlainInputs()[2:], graph.Block)...)
	if err != nil {
		t.Fatal(err)
	}
	for _, gamma := range []float64{0.01 / 1.5, 0.03, 0.1 * 1.5} {
		for k, v := range program.Evaluate(parallel.NewPool(1), graph.PointsAt([]geometry.Point{{}}, problem.Case{Gamma: gamma}), nil, nil) {
			if !(math.Abs(v[0]) <= math.Sqrt2+1e-9) {
				t.Fatalf("at γ = %g, the polynomial of degree %d is %g", gamma, k+1, v[0])
			}
		}
	}
}
