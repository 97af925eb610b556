package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

const bendPoints = 2048

// Bend returns the largest second difference of state or control over five evenly spaced cases, relative to the
// field's largest size in them, less what the baseline's own errors could explain. A steady trend does not count.
func Bend(cases [5]*Reference) float64 {
	at := cases[2].screen(bendPoints)
	// Scaled like this, the Euclidean norm of a field's values is its root mean square.
	scaled := func(values, weights []float64) []float64 {
		total := floats.Sum(weights)
		for i, w := range weights {
			values[i] *= math.Sqrt(max(w, 0) / total)
		}
		return values
	}
	var states, controls [5][]float64
	var state, control, estimate float64
	for k, r := range cases {
		f := at.filled(r.solution)
		states[k], controls[k] = scaled(f.State, at.Weights), scaled(f.Control, at.acting)
		state, control, estimate = max(state, r.size.State.L2), max(control, r.size.Control.L2), max(estimate, r.Estimate)
	}
	return max(problem.Bend(states)/state, problem.Bend(controls)/control) - 4*estimate
}
