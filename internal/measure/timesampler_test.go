package measure

import (
	"math"
	"testing"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A model that is the baseline but for a flaw of known size must be found to have that error, however thin the flaw is.
func TestThinErrorsOverTimeAreMeasured(t *testing.T) {
	const width = 1e-4
	layer := func(at float64) func(geometry.Point, float64) float64 { // its square's integral over time is 1
		return func(_ geometry.Point, t float64) float64 {
			if at == 1 {
				t = 2 - t
			}
			if t < at {
				return 0
			}
			return math.Sqrt(2/width) * math.Exp((at-t)/width)
		}
	}
	for name, change := range map[string]func(*problem.Statement){
		"cells": func(*problem.Statement) {},
		"walls": func(s *problem.Statement) { s.Walls = "left: flux=u" },
		"zones": func(s *problem.Statement) { s.Zones = "large: x1>0.25; small: rect(0.1,0.11,0.5,0.51)" },
	} {
		p := newProblem(t, func(s *problem.Statement) {
			s.Domain, s.Duration, s.Initial, s.Target, s.FinalTarget, s.Gamma = "rect(0,1,0,1)", "1", "0", "t>0.4", "0", "0.1"
			change(s)
		})
		in := p.At(p.Middle())
		s := must(baseline.Solve(t.Context(), in, baseline.Options{Cells: 2, Order: 3}))
		r := NewReference(p, in, p.Middle(), s)
		with := func(state, control func(geometry.Point, float64) float64) Comparison {
			return must(r.compare(func(points []geometry.Point, times []float64) (graph.Fields, error) {
				f := BaselineOver(s, points, times)
				for i, x := range points {
					f.State[i] += r.size.State.L2 * state(x, times[i])
					f.Control[i] += r.size.Control.L2 * control(x, times[i])
				}
				return f, nil
			}))
		}
		for at, other := range map[float64]float64{0: 0.4, 1: 0, 0.4: 1} {
			if in.WallControl() && at != 0 || in.Zones != nil && at != 1 {
				continue
			}
			c := with(layer(at), layer(other))
			if math.Abs(c.Errors.State.L2-1) > 0.05 || math.Abs(c.Errors.Control.L2-1) > 0.05 {
				t.Errorf("%s: a layer at t = %v has the errors %+v, want 1", name, at, c.Errors)
			}
			if (c.Final > 10) != (at == 1) {
				t.Errorf("%s: a layer at t = %v has the error %v at the end", name, at, c.Final)
			}
		}
		if in.Zones != nil {
			c := with(func(geometry.Point, float64) float64 { return 0 }, func(x geometry.Point, t float64) float64 {
				return (Zoning(in)(x) - 1) * Zoning(in)(x) / 2 * layer(0.4)(x, t)
			})
			if c.Errors.Control.L2 > 0.05 || c.Worst() < 0.2 {
				t.Errorf("a flaw in the small zone's schedule gives %v in L², and %v in all", c.Errors.Control.L2, c.Worst())
			}
		}
	}
}
