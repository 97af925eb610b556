package baseline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
)

// plate is one problem with every feature, stated in units of the caller's choosing.
func plate(shift, length, offset, height float64) statement {
	x1, x2 := fmt.Sprintf("((x1-%v)/%v)", shift, length), fmt.Sprintf("(x2/%v)", length)
	curvature := height / (length * length)
	return statement{
		Domain:   fmt.Sprintf("rect(%v,%v,%v,%v) - disc(%v,0,%v)", shift-length, shift+length, -length, length, shift+0.3*length, 0.25*length),
		Gamma:    fmt.Sprint(1e-2 * math.Pow(length, 4)),
		Target:   fmt.Sprintf("%v + %v*(%s+0.3*%s < 0.1)", offset, height, x1, x2),
		Boundary: fmt.Sprintf("%v + %v*%s", offset, 0.2*height, x2),
		Reaction: fmt.Sprintf("%v*((y-%v)/%v)^3", curvature, offset, height),
		Upper:    fmt.Sprint(2 * curvature),
	}
}

func TestUnitsAndPositionChangeNothing(t *testing.T) {
	o := Options{Tolerance: 1e-3}
	want := solve(t, plate(0, 1, 0, 1), o)
	for _, c := range []struct{ shift, length, offset, height float64 }{{1e3, 1, 293, 1}, {0, 1e3, 0, 1e-3}, {1, 1e-3, 293, 1e3}} {
		got := solve(t, plate(c.shift, c.length, c.offset, c.height), o)
		state, control := errorsAgainst(want, func(p point) (y, u float64) {
			y, u = got.truth(point{X1: c.shift + c.length*p.X1, X2: c.length * p.X2})
			return (y - c.offset) / c.height, u * c.length * c.length / c.height
		})
		if !(max(state, control) < 1e-7 && math.Abs(got.Estimate/want.Estimate-1) < 1e-2) {
			t.Errorf("%+v: differences %.1e and %.1e, estimate %.2e against %.2e", c, state, control, got.Estimate, want.Estimate)
		}
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	for _, c := range []struct {
		statement
		Options
	}{{statement{}, Options{Cells: 50, Order: 2}}, {plate(0, 1, 0, 1), Options{Tolerance: 1e-3}}, {scattered(5, "1e-4"), Options{Tolerance: 1e-2}}, {tiled(2), Options{Tolerance: 1e-2}}} {
		c.Workers = 1
		one := solve(t, c.statement, c.Options)
		c.Workers = 3
		three := solve(t, c.statement, c.Options)
		if !slices.Equal(one.State, three.State) || !slices.Equal(one.Control, three.Control) || one.Objective != three.Objective {
			t.Errorf("%+v: the results differ", c.Options)
		}
	}
}

func TestVerticesWeightsAndQuadratureAgree(t *testing.T) {
	s := solve(t, plate(0, 1, 0, 1), Options{Tolerance: 1e-3})
	area, objective := 0.0, 0.0
	for v, p := range s.Vertices {
		area += s.Weights[v]
		if y, u, adjoint := s.At(p); !(math.Abs(y-s.State[v])+math.Abs(u-s.Control[v])+math.Abs(adjoint-s.Adjoint[v]) < 1e-9) {
			t.Fatalf("vertex %d at %v differs from At", v, p)
		}
	}
	points, weights := s.Quadrature()
	for i, p := range points {
		y, u, _ := s.At(p)
		objective += weights[i] * (math.Pow(y-s.solver.Target(p.X1, p.X2), 2) + s.solver.Gamma*u*u) / 2
	}
	if !(math.Abs(area-(4-math.Pi/16)) < 1e-12 && math.Abs(objective/s.Objective-1) < 1e-12) {
		t.Errorf("area %.14f; J = %.14f against %.14f", area, objective, s.Objective)
	}
}

func TestMultigridCopesWithALargeActiveSet(t *testing.T) {
	s := statement{Gamma: "1e-6", Lower: "0", Upper: "20"}
	got, want := solve(t, s, Options{Cells: 72, Order: 2}), solve(t, s, Options{Tolerance: 1e-2})
	if !(got.Unknowns > coarsestNonlinear && math.Abs(got.Objective-want.Objective) < 1e-5) {
		t.Errorf("J = %.7f with %d unknowns, want %.7f", got.Objective, got.Unknowns, want.Objective)
	}
}

// The data make y = 0 with p = s/2 stationary for c = −k sin²y, where s is the first
// eigenfunction. Along s, J's second derivative is 1 + γλ² − k·∫s³/∫s² = 1.39 − 0.72k.
func TestLocalMinimumTellsMinimaFromSaddles(t *testing.T) {
	for k, want := range map[float64]bool{1.7: true, 2: false} {
		in := instance(t, statement{
			Domain: "rect(0,1,0,1)", Gamma: "1e-3", Reaction: fmt.Sprintf("-%v*sin(y)^2", k),
			Target: "0.5*2*pi^2*" + sines, Source: "-0.5/gamma*" + sines,
		})
		s := newSolver(t.Context(), in, Options{Workers: 1})
		m, err := s.startingMesh(DefaultTolerance)
		if err != nil {
			t.Fatal(err)
		}
		f := s.newField(m, 3, nil)
		f.EachNode(0, func(node int32, t int, r point) {
			p := m.At(t, r)
			f.x[node].Q = 0.5 / s.root * math.Sin(math.Pi*p.X1) * math.Sin(math.Pi*p.X2)
		})
		if got, err := (&Solution{solver: s, field: f}).LocalMinimum(); got != want || err != nil {
			t.Errorf("k = %g: got %v, %v", k, got, err)
		}
	}
	if got, err := solve(t, semilinear, Options{Tolerance: 1e-3}).LocalMinimum(); !got || err != nil {
		t.Errorf("the semilinear problem: got %v, %v", got, err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, in := range []statement{{}, lShaped} {
		for o, large := range map[Options]bool{
			{Cells: math.MaxInt}: true, {Cells: 500, Order: 6}: true,
			{Cells: -1}: false, {Order: 7}: false, {Order: -1}: false, {Tolerance: -1}: false,
		} {
			in := instance(t, in)
			_, err := Solve(t.Context(), in, o)
			size, ok := errors.AsType[*SizeError](err)
			if err == nil || ok != large || ok && (Options{Cells: size.MostCells, Order: o.Order}).Check(in.Domain) != nil {
				t.Errorf("%+v: got %v", o, err)
			}
		}
	}
}

// countdown is a context that is cancelled once it has been asked so often.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingStopsTheWork(t *testing.T) {
	const cancelAt = 5000 // about as many triangles
	for _, o := range []Options{{Tolerance: 1e-9, Workers: 2}, {Cells: 200, Order: 2, Workers: 2}} {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(cancelAt)
		if _, err := Solve(ctx, instance(t, statement{}), o); !errors.Is(err, context.Canceled) || ctx.left.Load() < -cancelAt {
			t.Errorf("%+v: got %v after %d more checks", o, err, -ctx.left.Load())
		}
	}
}
