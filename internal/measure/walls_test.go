package measure

import (
	"math"
	"slices"
	"testing"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

func referenceOf(t *testing.T, change func(*problem.Statement)) *Reference {
	p := newProblem(t, func(s *problem.Statement) { s.Domain, s.Target = "rect(0,1,0,1)", "1"; change(s) })
	in := p.At(p.Middle())
	return NewReference(p, in, p.Middle(), must(baseline.Solve(t.Context(), in, baseline.Options{Tolerance: 1e-3})))
}

// spoiled is the baseline's own solution, changed at each point.
func spoiled(r *Reference, change func(x geometry.Point, y, u *float64)) evaluator {
	return func(points []geometry.Point, _ []float64) (graph.Fields, error) {
		f := BaselineAt(r.solution, points)
		for i, x := range points {
			change(x, &f.State[i], &f.Control[i])
		}
		return f, nil
	}
}

func TestControlIsJudgedWhereItActsHoweverSmallThatIs(t *testing.T) {
	for name, change := range map[string]func(*problem.Statement){
		"tiny region":    func(s *problem.Statement) { s.Control = "rect(0.3,0.301,0.6,0.601)" },
		"short stretch":  func(s *problem.Statement) { s.Walls = "top: flux=0; top where abs(x1-0.3)<5e-4: flux=u" },
		"tracked wall":   func(s *problem.Statement) { s.Walls, s.Target = "all: flux=-y; left: flux=2*u; right: target=x2", "" },
		"weighted cells": func(s *problem.Statement) { s.Control, s.Observe = "x1<0.5", "3*x1" },
	} {
		r := referenceOf(t, change)
		model := spoiled(r, func(_ geometry.Point, _, u *float64) { *u *= 1.01 })
		c, screen := must(r.compare(model)), r.screen(screenPointsPerCase)
		screened := r.distance(screen, must(model(screen.Points, nil)), 0).over(r.size)
		for k, e := range []Errors{c.Errors, c.Between, c.Vertices, screened} {
			if onNoVertex := k == 2 && e.Control.L2 == 0; math.Abs(e.Control.L2/0.01-1) > 0.1 && !onNoVertex || e.Control.Max > 0.0101 || e.State.L2 > 1e-9 {
				t.Errorf("%s: measure %d gives %+v for a control that is off by 1%%", name, k, e)
			}
		}
		s := r.solution
		if want := s.Objective + (1.01*1.01-1)*r.Case.Gamma/2*s.ControlNorm*s.ControlNorm; math.Abs(c.Cost.Objective/want-1) > 1e-7 || len(r.Zero) > 0 {
			t.Errorf("%s: J = %v, want %v; %v vanish", name, c.Cost.Objective, want, r.Zero)
		}
		if math.Abs(c.Cost.ControlNorm/s.ControlNorm-1.01) > 1e-6 || math.Abs(c.Readings.ControlIntegral/r.Readings.ControlIntegral-1.01) > 1e-6 {
			t.Errorf("%s: %+v and %+v", name, c.Cost, c.Readings)
		}
	}
}

func TestWallControlThatSwitchesElsewhereIsSeen(t *testing.T) {
	r := referenceOf(t, func(s *problem.Statement) {
		s.Walls, s.Target, s.Lower, s.Upper, s.Gamma = "bottom: flux=u", "10*(x1-0.43)", "-1", "1", "1e-6"
	})
	const shift = 1e-3
	model := spoiled(r, func(x geometry.Point, _, u *float64) {
		_, *u, _ = r.solution.At(geometry.Point{X1: max(0, x.X1-shift), X2: x.X2})
	})
	wall := across(0, 1, 200_000, 1)
	for i := range wall {
		wall[i].X2 = 0
	}
	want := Relative(must(model(wall, nil)).Control, BaselineAt(r.solution, wall).Control, slices.Repeat([]float64{1}, len(wall)), 0).L2
	if got := must(r.compare(model)).Errors.Control.L2; got < 0.95*want || got > 2*want || !r.switches {
		t.Errorf("the error is %v, but %v is reported", want, got)
	}
}

func TestWarmFloatingBodyDoesNotFlatterTheState(t *testing.T) {
	var errors []float64
	for _, room := range []string{"0", "293"} {
		r := referenceOf(t, func(s *problem.Statement) { s.Walls, s.Target = "all: flux=0.01*("+room+"-y)", room+"+50+x1" })
		errors = append(errors, must(r.compare(spoiled(r, func(_ geometry.Point, y, _ *float64) { *y += 1e-3 }))).Errors.State.L2)
	}
	// The state varies less than its target, whose deviation is √(1/12).
	if errors[0] < 1e-3*math.Sqrt(12) || math.Abs(errors[1]/errors[0]-1) > 1e-6 {
		t.Errorf("the errors are %v", errors)
	}
}

func TestFieldsThatVanishUnderFluxWalls(t *testing.T) {
	for _, c := range []struct {
		walls, reaction, target string
		zero                    []string
	}{
		{"all: flux=0", "y-293", "350", []string{"state"}},
		{"all: flux=0; left: flux=1e-9*u; right: flux=-y", "0", "1", nil},
	} {
		r := referenceOf(t, func(s *problem.Statement) { s.Walls, s.Reaction, s.Target = c.walls, c.reaction, c.target })
		if !slices.Equal(r.Zero, c.zero) || !r.CanCertify(1e-2) {
			t.Errorf("%v: %v vanish, and the estimate is %v", c, r.Zero, r.Estimate)
		}
	}
}
