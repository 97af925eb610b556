package baseline

import "slices"

// curvature is dyᵀA dy + dqᵀC dq for the Newton step d. It is positive where the problem is convex.
func (j *jacobian) curvature(d []pair) (sum float64) {
	for i, r := range j.right {
		sum += d[i].Y*r.Y - d[i].Q*r.Q
	}
	return sum
}

// crossing is a quadrature point that enters or leaves the active set during a step.
type crossing struct{ weight, q, step, low, high float64 }

// missed is what the clip's linearisation misses at the share t of the step.
func (c crossing) missed(t float64) float64 {
	before, slope := clip(c.q, c.low, c.high)
	after, _ := clip(c.q+t*c.step, c.low, c.high)
	return after - (before + slope*(t*c.step))
}

// searchLine returns the share of d to take for the bounds' sake. With the reaction
// linearised, the adjoint residual and minus the state's form a monotone map, so
// their component along d rises, and the search stops where it vanishes. Once the
// adjoint equation holds, that is the exact line search on the concave dual problem.
func (j *jacobian) searchLine(d []pair) float64 {
	const halvings = 30
	curvature := j.curvature(d)
	if !j.bounded() || curvature <= 0 {
		return 1
	}
	crossings := slices.Concat(overTriangles(j.solver, j.field, func(c *cell, found *[]crossing) {
		j.sample(c)
		c.steps = c.Evaluate(c.steps, d)
		for q, p := range c.Points {
			x := crossing{weight: c.Weights[q], q: c.values[q].Q, step: c.steps[q].Q}
			if x.low, x.high = j.limits(p); x.missed(1) != 0 {
				*found = append(*found, x)
			}
		}
	})...)
	overshoots := func(t float64) bool {
		component := (t - 1) * curvature
		for _, x := range crossings {
			component += x.weight * x.step * x.missed(t)
		}
		return component > 0
	}
	if !overshoots(1) {
		return 1
	}
	low, high := 0.0, 1.0
	for range halvings {
		if t := (low + high) / 2; overshoots(t) {
			high = t
		} else {
			low = t
		}
	}
	return high
}

// trustReaction halves t until the linearised state equation holds well enough over
// t·d, by Deuflhard's natural monotonicity test.
func (j *jacobian) trustReaction(t float64, d []pair) float64 {
	const shortest, share = 1e-8, 0.75
	for ; j.reactive() && t > shortest; t /= 2 {
		missed := j.remainder(j.reactionTerm, t, d)
		for i := range missed {
			missed[i].Y = 0
		}
		if norm(j.approximate(missed)) <= share*t*norm(d) {
			break
		}
	}
	return t
}

// stall watches for small steps that have stopped shrinking. Where c has a kink in y,
// quadrature points flip from one slope to the other, and no exact solution need exist.
type stall struct {
	shortest float64
	idle     int // steps since the last clear gain
}

func (s *stall) stalled(length float64) bool {
	const small, gain, patience = 0.02, 0.7, 4
	if s.idle++; s.shortest == 0 || length < gain*s.shortest || length > small {
		s.shortest, s.idle = length, 0
	}
	return s.idle >= patience
}

// share is the most to take of a step, so that a cycle closes in on its centre.
func (s *stall) share() float64 { return 1 / float64(1+s.idle) }
