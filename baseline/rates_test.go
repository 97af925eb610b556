package baseline

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"
)

func TestVertexErrorsMatchAnIndependentCode(t *testing.T) {
	// The errors of scikit-fem on the same meshes, to the digits on record.
	for _, c := range []struct {
		gamma                 string
		order, cells          int
		state, control, slack float64
	}{
		{"1e-3", 1, 64, 6.6e-4, 2.2e-3, 0.03},
		{"1e-3", 2, 64, 1.1e-6, 7.3e-6, 0.05},
		{"1e-3", 2, 128, 6.9e-8, 8.9e-7, 0.01},
		{"1e-6", 1, 64, 6e-3, 7e-2, 0.09},
		{"1e-6", 2, 128, 1.7e-5, 1.2e-4, 0.05},
	} {
		s := solve(t, statement{Gamma: c.gamma}, Options{Cells: c.cells, Order: c.order})
		state, control := errorsOnGrid(s, vertexTicks(c.cells))
		if !(math.Abs(state/c.state-1) < c.slack && math.Abs(control/c.control-1) < c.slack) {
			t.Errorf("%+v: got %.2e and %.2e", c, state, control)
		}
		if !math.IsNaN(s.Estimate) || len(s.Vertices) != (c.cells+1)*(c.cells+1) {
			t.Errorf("%+v: estimate %g on %d vertices", c, s.Estimate, len(s.Vertices))
		}
	}
}

func TestInterpolatingTheStepCostsTwoDigits(t *testing.T) {
	s := solve(t, statement{}, Options{Cells: 64, Order: 1, InterpolateTarget: true})
	if state, control := errorsOnGrid(s, vertexTicks(64)); !(math.Abs(state-2.2e-2) < 5e-4 && math.Abs(control-3.8e-2) < 5e-4) {
		t.Errorf("got %.2e and %.2e", state, control)
	}
}

// rates returns the orders of convergence of state and control between two solutions, going by their numbers of triangles.
func rates(coarse, fine *Solution, errors func(*Solution) (float64, float64)) (state, control float64) {
	y0, u0 := errors(coarse)
	y1, u1 := errors(fine)
	refinement := math.Log(float64(len(fine.Triangles))/float64(len(coarse.Triangles))) / 2
	return math.Log(y0/y1) / refinement, math.Log(u0/u1) / refinement
}

func TestRatesOnThePapersProblem(t *testing.T) {
	onGrid := func(s *Solution) (float64, float64) { return errorsOnGrid(s, offVertexTicks()) }
	for order := 1; order <= 3; order++ {
		// The control has r² log r terms, which hold it to the rate 3.
		s := statement{Gamma: "1e-2"}
		state, control := rates(solve(t, s, Options{Cells: 16, Order: order}), solve(t, s, Options{Cells: 32, Order: order}), onGrid)
		if want := float64(order + 1); !(math.Abs(state-want) < 0.2 && control > min(want, 3)-0.2) {
			t.Errorf("order %d: rates %.2f and %.2f", order, state, control)
		}
	}
}

// On the unit disc with y_d = 1, y + i√γ u = 1 − I₀(μr)/I₀(μ), where μ² = i/√γ.
func discSolution(gamma float64) func(point) (y, u float64) {
	bessel := func(r float64) (sum complex128) {
		for k, term := 1.0, complex(1, 0); cmplx.Abs(term) > 1e-18; k++ {
			sum += term
			term *= complex(0, r*r/(4*k*k*math.Sqrt(gamma)))
		}
		return sum
	}
	wall := bessel(1)
	return func(p point) (y, u float64) {
		z := 1 - bessel(p.Norm())/wall
		return real(z), imag(z) / math.Sqrt(gamma)
	}
}

func TestFullRatesOnTheDisc(t *testing.T) {
	checkFullRates(t, statement{Domain: "disc(0,0,1)", Target: "1", Gamma: "1e-3"}, discSolution(1e-3), 4, MaxOrder)
}

// checkFullRates halves a mesh that has been bisected so often, for each order up to the highest.
func checkFullRates(t *testing.T, c statement, truth func(point) (y, u float64), bisected, highest int) {
	t.Helper()
	s := newSolver(t.Context(), instance(t, c), Options{Cells: 4, Workers: 1, Tolerance: 1e-8})
	first, err := s.givenMesh(1)
	if err != nil {
		t.Fatal(err)
	}
	// Refinements of one mesh have the same shapes, which two generated meshes have not.
	on := func(bisections, order int) *Solution {
		f, err := s.solve(first.Refine(slices.Repeat([]int{bisections}, len(first.Triangles))), order, nil)
		if err != nil {
			t.Fatal(err)
		}
		return s.report(result{field: f})
	}
	for order := 1; order <= highest; order++ {
		state, control := rates(on(bisected, order), on(bisected+2, order), func(s *Solution) (float64, float64) { return errorsAgainst(s, truth) })
		if !(min(state, control) > float64(order+1)-0.25) {
			t.Errorf("order %d: rates %.2f and %.2f", order, state, control)
		}
	}
}

func TestGradingRestoresTheRateAtAReentrantCorner(t *testing.T) {
	l := statement{Domain: lShape, Target: "1+x1", Gamma: "0.1"}
	reference := solve(t, l, Options{Tolerance: 1e-6})
	state, control := rates(solve(t, l, Options{Cells: 12, Order: 2}), solve(t, l, Options{Cells: 24, Order: 2}),
		func(s *Solution) (float64, float64) { return errorsAgainst(s, reference.truth) })
	if !(min(state, control) > 2.7) { // 4/3 without
		t.Errorf("rates %.2f and %.2f", state, control)
	}
}

func TestIterationsDependOnNeitherGammaNorTheMesh(t *testing.T) {
	for _, domain := range []string{"rect(-1,1,-1,1)", lShape + " - disc(-0.4,-0.4,0.3)"} {
		for _, gamma := range []string{"1", "1e-4", "1e-8"} {
			for _, o := range []Options{{Cells: 25, Order: 2}, {Cells: 75, Order: 2}, {Cells: 40, Order: 1}, {Cells: 121, Order: 1}} {
				if n := solve(t, statement{Domain: domain, Gamma: gamma}, o).Iterations; n < 3 || n > 15 {
					t.Errorf("%s, γ = %s, %+v: %d iterations", domain, gamma, o, n)
				}
			}
		}
	}
}
