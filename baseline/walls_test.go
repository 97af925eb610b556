package baseline

import (
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
)

// With so large a γ there is no control to speak of, and the state is the harmonic extension of g.
func TestNarrowBoundaryValuesReachInside(t *testing.T) {
	at := point{X1: 0.2, X2: 0.3}
	poisson := (1 - at.Dot(at)) / (2 * math.Pi * math.Pow(cmplx.Abs(complex(at.X1, at.X2)-cmplx.Rect(1, 0.7)), 2))
	for g, mass := range map[string]float64{
		"abs(atan2(x2,x1)-0.7)<1e-4":        2e-4,
		"exp(-((atan2(x2,x1)-0.7)/1e-4)^2)": 1e-4 * math.SqrtPi,
	} {
		s := solve(t, statement{Domain: "disc(0,0,1)", Gamma: "1e6", Target: "0", Boundary: g}, Options{Tolerance: 1e-2})
		if got, _, _ := s.At(at); math.Abs(got/(mass*poisson)-1) > 1e-3 || s.Estimate > 1e-2 {
			t.Errorf("%s: y = %v, want %v; the estimate is %v", g, got, mass*poisson, s.Estimate)
		}
	}
}

func TestEstimateCoversBoundaryValuesThatNoOrderFollows(t *testing.T) {
	in := instance(t, statement{Domain: "rect(0,1,0,1)", Gamma: "1e6", Target: "0", Boundary: "sin(160*pi*x1)"})
	s := newSolver(t.Context(), in, Options{})
	defer s.pool.Close()
	f := s.newField(mesh.Rectangle(in.Domain.Bounds(), 7), 6, nil)
	s.setBoundary(f)
	// Each of two walls has a layer sin(kx) exp(−kd), whose square integrates to 1/4k.
	if got, want := floats.Sum(s.boundaryErrors(f)), 2/(4*160*math.Pi); got < 0.9*want || got > 3*want {
		t.Errorf("the squared error is put at %v, and is %v", got, want)
	}
}
