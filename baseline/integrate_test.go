package baseline_test

import (
	"math"
	"testing"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// By symmetry the control switches at x₁ = 0. One that switches at δ differs from it by 2 on a strip of area 2δ.
func TestIntegrateSeesTheStripBetweenTwoSwitchingCurves(t *testing.T) {
	p, err := problem.New(problem.Statement{Domain: "rect(-1,1,-1,1)", Gamma: "1e-9", Target: "100*x1", Source: "0", Reaction: "0", Boundary: "0", Lower: "-1", Upper: "1"})
	if err != nil {
		t.Fatal(err)
	}
	in := p.At(p.Middle())
	s, err := baseline.Solve(t.Context(), in, baseline.Options{Cells: 8, Order: 4})
	if err != nil {
		t.Fatal(err)
	}
	for _, delta := range []float64{1e-2, 1e-4, 1e-6} {
		shifted := func(points []geometry.Point) (adjoint []float64, _ error) {
			for _, x := range points {
				adjoint = append(adjoint, x.X1-delta)
			}
			return adjoint, nil
		}
		// The discrete curve is not quite straight, so the shifted control is held against the exact one.
		var area, squares float64
		err := s.Integrate(shifted, func(b baseline.Batch) error {
			for i, x := range b.Points {
				area += b.Weights[i]
				squares += b.Weights[i] * math.Pow(in.Control(x.X1, x.X2, x.X1-delta)-math.Copysign(1, x.X1), 2)
			}
			return nil
		})
		if err != nil || math.Abs(area-4) > 1e-7 || math.Abs(squares/(8*delta)-1) > 0.01 {
			t.Errorf("δ = %g: area %v, integral %v, %v", delta, area, squares, err)
		}
	}
}
