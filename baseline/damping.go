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

// trustReaction halves t until the reaction's linearisation holds well enough over
// t·d, by Deuflhard's natural monotonicity test.
func (j *jacobian) trustReaction(t float64, d []pair) float64 {
	const shortest = 1e-8
	for j.reactive() && t > shortest && !(norm(j.approximate(j.remainder(j.reactionTerm, t, d))) <= 0.75*t*norm(d)) {
		t /= 2
	}
	return t
}
