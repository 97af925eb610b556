package baseline

import (
	"sync"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// overTime is the solver's part for a problem with a duration.
type overTime struct {
	storage, ends *equations // ρ ∂y/∂t with the final target's matrix, and the integrals at t = 0 and at t = T
	symmetric     bool       // whether K is

	knots       []float64
	states      problem.Range
	initial     problem.Func
	wallValues  []*formula.Program  // g in the coordinates and time, for each condition; nil if it has a flux
	wallMoments []*problem.Instance // a few snapshots, if the walls' data vary in place and time
	shocks      []shock
	forecast    func() forecast // findBlowUp, once

	steps               []float64 // their ends, for the next solve
	lowOrder, lowDegree int       // elements up to that order get that degree in time
	caution             int       // how often all first steps are halved
	runaway             bool      // whether only the control keeps the state finite
}

func (s *solver) evolves() bool { return s.Evolution != nil }

// timeDegree is that of the steps' polynomials beside elements of an order. An odd one has no real pole, which would cost as much as a pair.
func (s *solver) timeDegree(order int) int {
	if order <= s.lowOrder {
		return s.lowDegree
	}
	return s.lowDegree + orderGap
}

func timed(e *formula.Expr) bool { return e != nil && e.Uses(problem.Time) }

// prepareTime finds what all solves over time need.
func (s *solver) prepareTime() {
	e := s.Evolution
	s.knots, s.states, s.initial, s.lowOrder = s.withFlashes(e.Knots()), e.States(), e.Initial.Func(), MaxOrder-orderGap
	s.wallValues = make([]*formula.Program, len(e.Conditions))
	for k, c := range e.Conditions {
		if c.Fixed() {
			s.wallValues[k] = e.OnWalls(c.Value.Formula).Compile("x1", "x2", problem.Time)
		}
	}
	s.shocks, s.forecast = s.findShocks(), sync.OnceValue(s.findBlowUp)
	s.planSteps(s.tolerance)
	var onWalls []problem.Field
	for _, c := range e.Conditions {
		onWalls = append(onWalls, c.Value, c.Flux, c.Target)
	}
	s.wallMoments = s.snapshotsOf(onWalls...)
}
