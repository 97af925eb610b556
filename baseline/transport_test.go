package baseline

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/formula"
)

// A bump is a function that vanishes on the walls of a domain, with its derivatives written out.
type bump struct{ domain, value, d1, d2, laplacian string }

var (
	onSquare = bump{"rect(0,1,0,1)", sines, "pi*cos(pi*x1)*sin(pi*x2)", "pi*sin(pi*x1)*cos(pi*x2)", "-2*pi^2*" + sines}
	onDisc   = bump{"disc(0,0,1)", "(1-x1^2-x2^2)*exp(x1)", "(1-2*x1-x1^2-x2^2)*exp(x1)", "-2*x2*exp(x1)", "(-3-4*x1-x1^2-x2^2)*exp(x1)"}
)

// A medium is κ with its gradient, b with its divergence, c with c_y, and the bounds.
type medium struct{ kappa, kappa1, kappa2, b1, b2, divergence, c, cy, lower, upper string }

var (
	graded     = medium{"2+sin(2*x1+x2)", "2*cos(2*x1+x2)", "cos(2*x1+x2)", "0", "0", "0", "0", "0", "", ""}
	swirling   = medium{"1", "0", "0", "10*x2", "-10*x1", "0", "0", "0", "", ""}
	spreading  = medium{"1", "0", "0", "5*x1^2", "3*x2-x1", "10*x1+3", "0", "0", "", ""}
	everything = medium{"2+sin(2*x1+x2)", "2*cos(2*x1+x2)", "cos(2*x1+x2)", "5*x1^2", "3*x2-x1", "10*x1+3", "y^3+(2+x1)*y", "3*y^2+2+x1", "1", "6+x2"}
)

// manufacture makes y = x₂ + s and p = 10γs optimal, for the bump s, by the strong equations
//
//	−κΔy − ∇κ·∇y + b·∇y + c = u + f,   −κΔp − ∇κ·∇p − b·∇p − (∇·b)p + c_y p = y_d − y.
func manufacture(s bump, m medium) (statement, func(point) (y, u float64)) {
	var meanings []string
	for name, text := range map[string]string{"S": s.value, "D1": s.d1, "D2": s.d2, "L": s.laplacian, "K0": m.kappa, "K1": m.kappa1, "K2": m.kappa2,
		"B1": m.b1, "B2": m.b2, "V": m.divergence, "C0": m.c, "C1": m.cy} {
		meanings = append(meanings, name, "("+strings.ReplaceAll(text, "y", "(x2+"+s.value+")")+")")
	}
	write, control := strings.NewReplacer(meanings...).Replace, "10*S"
	if m.lower != "" {
		control = fmt.Sprintf("min(max(10*S, %s), %s)", m.lower, m.upper)
	}
	y, u := formula.Template(write("x2+S"), coordinates).Func(), formula.Template(write(control), coordinates).Func()
	return statement{
		Domain: s.domain, Gamma: "1e-3", Boundary: "x2", Diffusion: m.kappa, Velocity: m.b1 + ", " + m.b2, Reaction: m.c, Lower: m.lower, Upper: m.upper,
		Source: write("-K0*L + (B1-K1)*D1 + (B2-K2)*(D2+1) + C0 - " + control),
		Target: write("x2 + S + 10*gamma*(-K0*L - (B1+K1)*D1 - (B2+K2)*D2 + (C1-V)*S)"),
	}, func(p point) (float64, float64) { return y(p.X1, p.X2, 0), u(p.X1, p.X2, 0) }
}

var coordinates = map[string]*formula.Expr{"x1": formula.Variable("x1"), "x2": formula.Variable("x2")}

func TestRatesWithDiffusionAndConvection(t *testing.T) {
	for _, m := range []medium{graded, swirling, spreading, everything} {
		s, truth := manufacture(onSquare, m)
		for order := 1; order <= 3; order++ {
			state, control := rates(solve(t, s, Options{Cells: 8, Order: order}), solve(t, s, Options{Cells: 16, Order: order}),
				func(s *Solution) (float64, float64) { return errorsAgainst(s, truth) })
			if !(min(state, control) > float64(order+1)-0.25) {
				t.Errorf("%+v, order %d: rates %.2f and %.2f", m, order, state, control)
			}
		}
	}
}

// requireHonest solves to a tolerance, and requires the true error to be under the estimate.
func requireHonest(t *testing.T, s statement, o Options, truth func(point) (y, u float64)) *Solution {
	t.Helper()
	got := solve(t, s, o)
	if state, control := errorsAgainst(got, truth); !(max(state, control) <= got.Estimate && got.Estimate <= o.Tolerance) {
		t.Errorf("κ = %s, b = %s, %+v: errors %.1e and %.1e, estimate %.1e", s.Diffusion, s.Velocity, o, state, control, got.Estimate)
	}
	return got
}

func TestAllTermsTogetherWithinCurvedWalls(t *testing.T) {
	s, truth := manufacture(onDisc, everything)
	if minimum, err := requireHonest(t, s, Options{Tolerance: 1e-5}, truth).LocalMinimum(); !minimum || err != nil {
		t.Errorf("a minimum: %v, %v", minimum, err)
	}
}

// layered is the solution on the unit square for κ = 1, b = (Pe, 0) and y_d = sin πx₂. With y = Y(x₁) sin πx₂ and u alike,
//
//	−Y″ + Pe Y′ + π²Y = U,   γ(−U″ − Pe U′ + π²U) = 1 − Y,
//
// which a constant and four exponentials solve, whose rates have (π² − r²)² − Pe²r² + 1/γ = 0.
func layered(t *testing.T, peclet, gamma float64) func(point) (y, u float64) {
	const k = math.Pi * math.Pi
	middle := k + peclet*peclet/2
	spread := cmplx.Sqrt(complex(middle*middle-k*k-1/gamma, 0))
	fast, slow := cmplx.Sqrt(complex(middle, 0)+spread), cmplx.Sqrt(complex(middle, 0)-spread)
	modes := func(x float64) (y, u [4]float64) {
		for i, r := range []complex128{fast, -fast, slow, -slow} {
			e := cmplx.Exp(r * complex(x-float64(1-i%2), 0))
			if i >= 2 && imag(r) != 0 { // the conjugate of another, so its imaginary part is what is new
				e *= 1i
			}
			y[i], u[i] = real(e), real(e*(k-r*r+complex(peclet, 0)*r))
		}
		return y, u
	}
	y0, u0 := modes(0)
	y1, u1 := modes(1)
	plateau := 1 / (1 + gamma*k*k)
	var weights mat.VecDense
	if err := weights.SolveVec(mat.NewDense(4, 4, slices.Concat(y0[:], y1[:], u0[:], u1[:])), mat.NewVecDense(4, []float64{-plateau, -plateau, -k * plateau, -k * plateau})); err != nil {
		t.Fatal(err)
	}
	return func(p point) (float64, float64) {
		y, u := modes(p.X1)
		across, w := math.Sin(math.Pi*p.X2), weights.RawVector().Data
		return (plateau + floats.Dot(y[:], w)) * across, (k*plateau + floats.Dot(u[:], w)) * across
	}
}

func channel(peclet, gamma float64) statement {
	return statement{Domain: "rect(0,1,0,1)", Gamma: fmt.Sprint(gamma), Target: "sin(pi*x2)", Velocity: fmt.Sprint(peclet, ", 0")}
}

func TestBoundaryLayersAtPeclet100(t *testing.T) {
	for gamma, o := range map[float64]Options{1e-2: {Tolerance: 1e-4}, 1e-5: {Tolerance: 1e-6}, 1e-8: {Tolerance: 1e-2, Order: 2}} {
		requireHonest(t, channel(100, gamma), o, layered(t, 100, gamma))
	}
}

func TestMultigridCopesWithConvection(t *testing.T) {
	s := solve(t, channel(100, 1e-4), Options{Cells: 128, Order: 2})
	if state, control := errorsAgainst(s, layered(t, 100, 1e-4)); !(max(state, control) < 1e-3) || s.Iterations < 3 || s.Iterations > 15 {
		t.Errorf("errors %.1e and %.1e after %d iterations", state, control, s.Iterations)
	}
}

// With 1/κ = y′ the flux is constant, and y itself is optimal. Where y′ oscillates, coarse elements of any order
// see κ's arithmetic mean in place of the harmonic one, and agree on a wrong state.
func TestEstimateSeesDiffusionFinerThanTheElements(t *testing.T) {
	const y = "x1 + 0.7*(1-cos(400*max(x1-0.5, 0)))/400"
	s := newSolver(t.Context(), instance(t, statement{Domain: "rect(0,1,0,1)", Gamma: "1", Diffusion: "1/(1+0.7*sin(400*max(x1-0.5, 0)))", Boundary: y, Target: y}),
		Options{Tolerance: 1e-2, Workers: 1})
	f, err := s.solve(mesh.Rectangle(s.Domain.Bounds(), 4), 4, nil)
	if err != nil {
		t.Fatal(err)
	}
	var m misses
	var estimate unseen
	for _, local := range s.oscillation(f) {
		estimate.merge(local)
	}
	for _, x := range offVertexTicks() {
		p := point{X1: (1 + x) / 2, X2: 0.5}
		m.add(1.0/202, f.at(p).Y+s.offset, 0, s.Target(p.X1, p.X2), 0)
	}
	if ratio := math.Sqrt(estimate.state / m.error.state); !(1 < ratio && ratio < 30) {
		t.Errorf("the estimate is %.2g times the error", ratio)
	}
}

func TestTheUnitOfDiffusionChangesNothing(t *testing.T) {
	in := func(kappa float64) *Solution {
		return solve(t, statement{Domain: lShape, Gamma: fmt.Sprint(1e-3 / (kappa * kappa)), Target: "x1+0.3*x2 < 0.1", Upper: fmt.Sprint(10 * kappa),
			Diffusion: fmt.Sprint(kappa, "*(2+x1)"), Velocity: fmt.Sprint(5*kappa, ", 0"), Source: fmt.Sprint(kappa, "*exp(3*x2)")}, Options{Tolerance: 1e-3})
	}
	want, got := in(1), in(400)
	if got.Unknowns != want.Unknowns || !(math.Abs(got.Estimate/want.Estimate-1) < 1e-2 && math.Abs(got.Objective/want.Objective-1) < 1e-8) {
		t.Errorf("%d unknowns, estimate %.3e and J = %.10f, want %d, %.3e and %.10f", got.Unknowns, got.Estimate, got.Objective, want.Unknowns, want.Estimate, want.Objective)
	}
}
