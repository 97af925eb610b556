package baseline

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// A stateTerm is the nonlinear part of the state equation and its derivative, in x1, x2, y and t.
// Where it has a steep step in y, the adjoint has a source along a level curve of the state, which quadrature passes by.
type stateTerm struct {
	value, slope *formula.Program
	spatial      bool
	time         float64
}

func newStateTerm(e *formula.Expr) stateTerm {
	compile := func(e *formula.Expr) *formula.Program { return e.Compile("x1", "x2", problem.State, problem.Time) }
	return stateTerm{compile(e), compile(e.Derivative(problem.State)), uses(e, "x1", "x2"), 0}
}

// steepness estimates, for each triangle, the error of such steps, and of what else the walls' rules pass by. It is nil if there are none.
func (s *solver) steepness(f *field) []unseen {
	if !s.reactive() && !s.HasFlux() {
		return nil
	}
	missed := make([]pair, len(f.Mesh.Triangles))
	s.eachTriangle(f, func(c *cell) {
		add := func(e *equations, corners ...int) {
			if e.reactive {
				missed[c.Triangle] = missed[c.Triangle].Plus(1, e.stateTerm.missed(c, corners))
			}
		}
		c.Use(c.Gauss())
		add(s.cells, 0, 1, 2)
		s.eachSide(c, func(w side, e *equations) {
			add(e, w.Ends()[0], w.Ends()[1])
			missed[c.Triangle] = missed[c.Triangle].Plus(1, s.aliasing(c, w, e))
		})
	})
	var sum pair
	for _, m := range missed {
		sum = sum.Plus(1, m)
	}
	if sum == (pair{}) {
		return nil
	}
	all, local := s.pointError(f, sum), make([]unseen, len(missed))
	for t, m := range missed {
		share := (m.Y + m.Q) / (sum.Y + sum.Q)
		local[t].add(share, math.Sqrt(all.state), math.Sqrt(all.control), math.Sqrt(all.adjoint))
		local[t].objective = share * all.objective
	}
	return local
}

// missed returns what steps between the points in use add to the integrals of the two equations.
func (t stateTerm) missed(c *cell, corners []int) (m pair) {
	t.time, c.values = c.field.time, c.Evaluate(c.values, element.Value, c.field.x)
	for _, corner := range corners {
		c.values = append(c.values, c.field.x[c.Nodes[corner]])
	}
	states := make([]float64, len(c.values))
	for q, v := range c.values {
		states[q] = v.Y
	}
	span, places := formula.Interval{Low: floats.Min(states), High: floats.Max(states)}, 1
	if t.spatial {
		places = c.field.Order + 2
	}
	for k := range places {
		x := c.Points[(2*k+1)*len(c.Points)/(2*places)]
		if at, radius := t.step(x, span, len(states)/2); radius > 0 {
			rise := t.enclose(t.value, x, formula.Interval{Low: at - radius, High: at + radius})
			mass := floats.Sum(c.Weights) / float64(places) * (rise.High - rise.Low) / span.Width()
			m = m.Plus(2*mass, pair{Y: math.Abs(c.values[floats.NearestIdx(states, at)].Q), Q: radius})
		}
	}
	return m
}

// step looks for a state at which the slope lies far outside what n even steps through the span show of it,
// and returns how far that reaches, or 0.
func (t stateTerm) step(x point, span formula.Interval, n int) (at, radius float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for k := range n + 1 {
		v := t.slope.At(x.X1, x.X2, span.Low+span.Width()*float64(k)/float64(n), t.time)
		low, high = min(low, v), max(high, v)
	}
	margin := high - low + 1e-9*max(-low, high)
	excess := func(i formula.Interval) float64 { return max(i.High-high, low-i.Low) - margin }
	outside := func(y float64) bool { return excess(formula.Exactly(t.slope.At(x.X1, x.X2, y, t.time))) > 0 }
	for within := span; ; {
		if at = (within.Low + within.High) / 2; at == within.Low || at == within.High || within.Width() < 1e-14*span.Width() {
			return 0, 0
		}
		if outside(at) {
			for radius = within.Width() / 2; radius < span.Width() && (outside(at-radius) || outside(at+radius)); {
				radius *= 2
			}
			return at, radius
		}
		left, right := formula.Interval{Low: within.Low, High: at}, formula.Interval{Low: at, High: within.High}
		a, b := excess(t.enclose(t.slope, x, left)), excess(t.enclose(t.slope, x, right))
		if !(max(a, b) > 0) {
			return 0, 0
		}
		if within = left; b > a {
			within = right
		}
	}
}

func (t stateTerm) enclose(p *formula.Program, x point, y formula.Interval) formula.Interval {
	return p.Enclose(formula.Exactly(x.X1), formula.Exactly(x.X2), y, formula.Exactly(t.time))
}
