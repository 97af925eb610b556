package baseline

import (
	"math"
	"strings"
	"testing"

	"pinnoc/baseline/mesh"
)

// Without the kept nodes the thin layer takes over 50 iterations, and the controlled wall over 20.
func TestIterationsDependOnNeitherContrastNorGamma(t *testing.T) {
	for _, s := range []statement{
		{Diffusion: "disc(0,0.5,0.5) ? K : 1"},
		{Diffusion: "x1*x2 > 0 ? K : 1"},
		{Diffusion: "(x2>0.3)*(x2<0.301) ? K : 1"},
		{Diffusion: "disc(0.2,0,0.4) ? K : 1", Walls: "all: flux=-1e-3*y", Control: "x1<-0.5", Observe: "x1>0.7"},
		{Diffusion: "x1>0 ? K : 1", Walls: "all: flux=0; top: flux=-y; bottom: flux=u"},
	} {
		diffusion := s.Diffusion
		for _, c := range [][2]string{{"2", "1"}, {"1e4", "1"}, {"1e4", "1e-8"}, {"1e-4", "1e-8"}} {
			s.Diffusion, s.Gamma, s.Target = strings.ReplaceAll(diffusion, "K", c[0]), c[1], "1+x2"
			for o, most := range map[Options]int{{Cells: 40, Order: 1}: 15, {Cells: 20, Order: 2}: 21, {Cells: 2, Order: 6}: 2} {
				if n := solve(t, s, o).Iterations; n > most {
					t.Errorf("%+v, %+v: %d iterations", s, o, n)
				}
			}
		}
	}
}

// At y = 0 this operator is singular, and the Jacobian has no diagonal part in the middle of the domain.
func TestInertiaOfAnInsulatedPlate(t *testing.T) {
	s := newSolver(t.Context(), instance(t, statement{Walls: "all: flux=0", Reaction: "y^3", Control: "x1<-0.5", Observe: "x1>0.5", Target: "1"}), Options{})
	defer s.pool.Close()
	s.offset = 0
	s.setGamma(s.Gamma)
	if minimum, err := s.isMinimum(s.newField(mesh.Rectangle(s.Domain.Bounds(), 8), 3, nil)); !minimum || err != nil {
		t.Errorf("a convex problem has a minimum: %t, %v", minimum, err)
	}
}

// At depth √2 w s in a layer of width w = γ^¼√κ, 1 − y is exp(−s) cos s. In the unit disc that gives J = πw/√2 + O(w³).
func TestThinLayersTakeFewUnknowns(t *testing.T) {
	const width = 3e-3
	r := solve(t, statement{Domain: "disc(0,0,1)", Diffusion: "9e-4", Gamma: "1e-4", Target: "1"}, Options{Tolerance: 1e-3})
	if want := math.Pi * width / math.Sqrt2; math.Abs(r.Objective/want-1) > 1e-5 || r.Estimate > 1e-3 || r.Unknowns > 60_000 {
		t.Errorf("J = %.9g, want %.9g; estimate %.2g with %d unknowns", r.Objective, want, r.Estimate, r.Unknowns)
	}
}

// An insert that touches a wall is cooled through the cusps beside that point, on a scale that falls with the contrast.
func TestCuspsTakeFewUnknowns(t *testing.T) {
	r := solve(t, statement{Diffusion: "disc(0,0.5,0.5) ? 1e4 : 1", Target: "1+x2"}, Options{Tolerance: 1e-4})
	if r.Estimate > 1e-4 || r.Unknowns > 25_000 {
		t.Errorf("estimate %.2g with %d unknowns", r.Estimate, r.Unknowns)
	}
}
