package baseline

import (
	"math"
	"testing"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// The finite elements know nothing of superposition, and so check that a family's summands add up to each of its cases.
func TestSummandsAddUpToTheFamily(t *testing.T) {
	for name, change := range map[string]func(*problem.Statement){
		"cells": func(s *problem.Statement) { s.Target, s.Source, s.Boundary = "x1<0 ? a : b", "k*a*x2+1", "b*x1" },
		"walls": func(s *problem.Statement) {
			s.Reaction, s.Walls = "k*(y-a)", "left: y=b*x2; top: flux=k*(a-y); bottom: flux=u+b; right: flux=0, target=a+1"
		},
		"zones": func(s *problem.Statement) {
			s.Target, s.Reaction, s.Walls, s.Zones = "b", "2*k*(y-a)", "all: flux=-k*(y-a)", "west: x1<-0.5; east: x1>0"
		},
		"time": func(s *problem.Statement) {
			s.Duration, s.Initial, s.Target, s.FinalTarget, s.Walls = "1", "a*(1-x1^2)", "b*t", "a+b", "all: flux=b-y"
		},
	} {
		s := problem.Paper()
		s.Params, s.Gamma = "a=1..3,b=-2..1,k=1..2", "1e-2"
		change(&s)
		tolerance := 1e-4
		if name == "time" {
			s.Params, tolerance = "a=1..3,b=-2..1", 1e-3
		}
		p, err := problem.New(s)
		if err != nil {
			t.Fatal(err)
		}
		c := problem.Case{Gamma: 1e-2, Params: []float64{2.5, 0.7, 1.3}[:len(p.Params)]}
		at := func(p *problem.Problem) (state, control float64) {
			solution, err := Solve(t.Context(), p.At(c), Options{Tolerance: tolerance, Workers: 1})
			if err != nil {
				t.Fatal(err)
			}
			if p.Evolves() {
				solution = solution.AtTime(0.4)
			}
			state, control, _ = solution.At(geometry.Point{X1: 0.3, X2: -0.6})
			return state, control
		}
		state, control := at(p)
		for _, summand := range p.Superposition() {
			y, u := at(summand.Problem)
			factor := p.Value(summand.Factor, c)
			state, control = state-factor*y, control-factor*u
		}
		if !(math.Abs(state) < 1e-3 && math.Abs(control) < 1e-2) {
			t.Errorf("%s: the sum misses the state by %.1e and the control by %.1e", name, state, control)
		}
	}
}
