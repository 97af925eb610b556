package main

import (
	"pinnoc/internal/measure/exact"
)

// A trueCase is the truth for one value of the parameter, with the points at which it judges.
type trueCase struct {
	mu        float64
	points    []exact.Point
	times     []exact.Node // at each of the points
	errors    func(state, control []float64) exact.Errors
	objective func() float64
}

func stationary(s exact.Solution, mu float64) trueCase {
	const order = 4 // some ten thousand points, which find an error to a few percent
	points := s.Rule(order)
	return trueCase{mu, points, make([]exact.Node, 1), func(state, control []float64) exact.Errors { return s.Errors(points, state, control) }, s.Objective}
}

func evolving(e exact.Evolution) trueCase {
	const mostRows = 600_000
	c := trueCase{points: e.Rule(3), times: e.Times(3), objective: e.Objective}
	if c.rows() > mostRows {
		c.points, c.times = e.Rule(2), e.Times(2)
	}
	c.errors = func(state, control []float64) exact.Errors { return e.Errors(c.points, c.times, state, control) }
	return c
}

func (c trueCase) rows() int { return len(c.points) * len(c.times) }

// pointsOf writes a file for PINN_AT. The program ignores the columns t and mu if it has no such variables.
func (l lab) pointsOf(cases []trueCase) string {
	var x1, x2, t, mu []float64
	for _, c := range cases {
		for _, x := range c.points {
			for _, time := range c.times {
				x1, x2, t, mu = append(x1, x.X1), append(x2, x.X2), append(t, time.At), append(mu, c.mu)
			}
		}
	}
	return l.csv([]string{"x1", "x2", "t", "mu"}, x1, x2, t, mu)
}

// errors judges the values at the points of the cases. There are none if the run wrote no values.
func (r result) errors(cases []trueCase) (all []exact.Errors) {
	if !r.hasValues() {
		return nil
	}
	state, control := r.fields()
	for _, c := range cases {
		all = append(all, c.errors(state, control))
		state, control = state[c.rows():], control[c.rows():]
	}
	return all
}
