package graph

import (
	"math"
	"testing"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A flux's residual takes the gradient on the wall itself.
func TestASegmentsDistanceHasTheInnerNormalAsItsGradientThere(t *testing.T) {
	g, wall := New(), geometry.Wall{From: geometry.Point{X1: 1}, To: geometry.Point{X1: 4}}
	d := g.SegmentDistance(wall)
	program, err := Compile(d, Grad(d, g.X1()), Grad(d, g.X2()))
	if err != nil {
		t.Fatal(err)
	}
	at := []geometry.Point{wall.At(0.01), wall.At(0.5), wall.At(0.8)}
	for k, values := range program.Evaluate(parallel.NewPool(1), PointsAt(at, problem.Case{Gamma: 1}), nil, nil) {
		for i, v := range values {
			if want := []float64{0, 0, 1}[k]; !(math.Abs(v-want) < 1e-9) {
				t.Errorf("at %v, output %d is %g, want %g", at[i], k, v, want)
			}
		}
	}
}
