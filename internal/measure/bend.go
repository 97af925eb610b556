package measure

import (
	"math"
	"math/rand/v2"

	"pinnoc/baseline"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
)

const bendPoints = 2048

// Solved returns the case's data and the baseline's solution.
func (r *Reference) Solved() (*problem.Instance, *baseline.Solution) { return r.instance, r.solution }

// Bend returns the largest second difference of state or control over five evenly spaced cases, relative to the
// field's largest size in them, less what the baseline's own errors could explain. A steady trend does not count.
func Bend(cases [5]*Reference) float64 {
	at := recipe.Uniform(cases[0].instance.Domain, bendPoints, rand.New(rand.NewPCG(5, 5)))
	var states, controls [5][]float64
	var state, control, estimate float64
	for k, r := range cases {
		f := BaselineAt(r.solution, at)
		states[k], controls[k] = f.State, f.Control
		state, control, estimate = max(state, r.size.State.L2), max(control, r.size.Control.L2), max(estimate, r.Estimate)
	}
	return max(problem.Bend(states)/state, problem.Bend(controls)/control)/math.Sqrt(bendPoints) - 4*estimate
}
