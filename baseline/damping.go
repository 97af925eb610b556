package baseline

import (
	"slices"
)

// curvature is dyᵀA dy + dqᵀC dq for the Newton step d. It is positive where the problem is convex.
func (j *jacobian) curvature(d []pair) (sum float64) {
	for i, r := range j.right {
		sum += d[i].Y*r.Y - d[i].Q*r.Q
	}
	return sum
}

// A switchingPoint is a quadrature point that enters or leaves the active set during a step.
type switchingPoint struct {
	weight                float64 // times the adjoint's step
	free, freeAfter       float64 // the control without bounds or sparsity
	before, after, change float64 // the control, and the linear part of its change
}

// missed is what the control's linearisation misses at the share t of the step.
func (p switchingPoint) missed(t, threshold float64) float64 {
	control := min(max(shrink(p.free+t*(p.freeAfter-p.free), threshold), min(p.before, p.after)), max(p.before, p.after))
	return control - (p.before + t*p.change)
}

// searchLine returns the share of d to take for the sake of the law's kinks. With the reaction
// linearised, the adjoint residual and minus the state's form a monotone map, so
// their component along d rises, and the search stops where it vanishes. Once the
// adjoint equation holds, that is the exact line search on the concave dual problem.
func (j *jacobian) searchLine(d []pair) float64 {
	curvature := j.curvature(d)
	if !j.kinked() || curvature <= 0 {
		return 1
	}
	points := slices.Concat(overTriangles(j.solver, j.field, func(c *cell, found *[]switchingPoint) {
		j.eachIntegral(c, func(e *equations) {
			if e.projection == nil {
				return
			}
			u := c.evaluate(e.projection, d)
			for q, w := range c.Weights {
				*found = j.appendSwitching(*found, w, u, q)
			}
		})
	})...)
	return j.stopAlong(points, curvature)
}

// appendSwitching adds point q of a projection's columns, if the law is not linear over the step there.
func (s *solver) appendSwitching(found []switchingPoint, weight float64, u [][]float64, q int) []switchingPoint {
	p := switchingPoint{weight * u[5][q], u[0][q], u[1][q], u[2][q], u[3][q], u[4][q]}
	if p.before != p.after && (s.Sparsity > 0 || p.before != p.free || p.after != p.freeAfter) {
		return append(found, p)
	}
	return found
}

// stopAlong returns the share of a step at which the residual's component along it vanishes.
func (s *solver) stopAlong(points []switchingPoint, curvature float64) float64 {
	threshold := s.Sparsity / s.Gamma
	return firstOvershoot(func(t float64) bool {
		component := (t - 1) * curvature
		for _, p := range points {
			component += p.weight * p.missed(t, threshold)
		}
		return component > 0
	})
}

// firstOvershoot bisects for it, or returns 1.
func firstOvershoot(overshoots func(t float64) bool) float64 {
	const halvings = 30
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
		step := make([]pair, len(d))
		advance(step, t, d)
		if norm(j.approximate(j.missed(func(e *equations) linearForm { return e.reaction }, step))) <= share*t*norm(d) {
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
