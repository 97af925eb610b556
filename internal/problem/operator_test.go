package problem

import (
	"math"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func withOperator(diffusion, velocity, params string) Statement {
	s := Paper()
	s.Diffusion, s.Velocity, s.Params = diffusion, velocity, params
	return s
}

func TestUnsoundCoefficientsAreRefused(t *testing.T) {
	for _, c := range []struct{ diffusion, velocity, params, want string }{
		{"0", "", "", "PINN_DIFFUSION: κ = 0"},
		{"-1", "", "", "κ = -1"},
		{"0.5+x1", "", "", "at x1 = -1"},
		{"1-x2^2", "", "", "x2 = -1"},
		{"(x1-0.3)^2", "", "", "at x1 = 0.3"},
		{"(x1-0.3)^2+(x2+0.7)^2", "", "", "at x1 = 0.3, x2 = -0.7"},
		{"1+sin(3*x1)", "", "", "at x1 = -0.523"},
		{"abs(x1-0.3)", "", "", "at x1 = 0.3"},
		{"sqrt(abs(x1-1/3))", "", "", "at x1 = 0.333"},
		{"1-2*exp(-((x1-0.31)^2+(x2-0.17)^2)/1e-10)", "", "", "at x1 = 0.3"},
		{"k", "", "k=0..1", "at k = 0"},
		{"(k-0.4)^2+x1^2", "", "k=0..1", "k = 0.4"},
		{"x1>x2^2 ? 1 : 10", "", "", "straight lines and circles"},
		{"1+(x1>k)", "", "k=0.5..2", "cannot move"},
		{"4+atan2(x2,x1+0.5)", "", "", "branch cut"},
		{"1+y^2", "", "", "PINN_DIFFUSION"},
		{"0,5", "", "", "PINN_DIFFUSION"},
		{"", "x2>0, 0", "", "PINN_VELOCITY: it has a comparison"},
		{"", "1", "", "needs 2"},
		{"", "1, 0, 0", "", "needs 2"},
		{"", "1,5, 0,5", "", "decimals with a point"},
		{"", "1,", "", "PINN_VELOCITY"},
		{"", "1/x1, 0", "", "PINN_VELOCITY"},
	} {
		_, err := New(withOperator(c.diffusion, c.velocity, c.params))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestCoefficientsAreReadAsWritten(t *testing.T) {
	for _, c := range []struct {
		diffusion, velocity string
		kappa, b1, b2       float64 // at (0.5, 0.25)
	}{
		{"", "1,0", 1, 1, 0},
		{"1e-9", "(1, 0)", 1e-9, 1, 0},
		{"1+abs(x1)", "[1,0]", 1.5, 1, 0},
		{"x1>5 ? 1 : 2", "(x1+1)*2, (x2-1)", 2, 3, -0.75},
		{"x1^2-2*x1+1+1e-6", "", 0.250001, 0, 0},
		{"x1^2+1e-6", "(max(x1, x2), -x1)", 0.250001, 0.5, -0.5},
	} {
		p, err := New(withOperator(c.diffusion, c.velocity, ""))
		if err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if a := p.At(p.Middle()).CoefficientsAt(geometry.Point{X1: 0.5, X2: 0.25}); math.Abs(a.Diffusion/c.kappa-1) > 1e-15 || a.Velocity != (geometry.Point{X1: c.b1, X2: c.b2}) {
			t.Errorf("%+v: read as %+v", c, a)
		}
	}
}

func TestCoercivity(t *testing.T) {
	const lambda = math.Pi * math.Pi / 2
	for _, c := range []struct {
		diffusion, velocity, reaction string
		gain, kappa                   float64 // 0 for none
	}{
		{"2+x1", "", "", lambda, 1},
		{"0.01", "x2*(1-x1^2), -x1*(1-x2^2)", "", 0.01 * lambda, 0.01},
		{"0.01", "sin(pi*x1)*cos(pi*x2), -cos(pi*x1)*sin(pi*x2)", "", 0.01 * lambda, 0.01},
		{"", "(x1+x2)*(x1-1), x2*(1-2*x1) - x2*x2/2", "", lambda, 1},
		{"", "x1, x2", "", lambda - 1, 1 - 1/lambda},
		{"", "", "(4+x1)*y + x2", lambda + 3, 1},
		{"0.01", "x1, x2", "", 0, 0},
		{"", "", "y^3", 0, 0},
		{"", "", "max(y, 0)", 0, 0},
	} {
		s := withOperator(c.diffusion, c.velocity, "")
		s.Reaction = c.reaction
		p, err := New(s)
		if err != nil {
			t.Fatal(err)
		}
		gain, kappa, ok := p.At(p.Middle()).Coercivity()
		if ok != (c.gain > 0) || ok && math.Abs(gain-c.gain)+math.Abs(kappa-c.kappa) > 1e-9 {
			t.Errorf("%+v: %v, %v, %t", c, gain, kappa, ok)
		}
	}
}
