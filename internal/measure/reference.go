package measure

import (
	"math"
	"math/rand/v2"

	"pinnoc/baseline"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A control that jumps from bound to bound within less than this share of the domain is nearly bang-bang.
const thinShare = 0.05

// Reference is what judging needs of the baseline's solution for one case. It keeps the solution's nodal values,
// but not its quadrature, which may be far larger.
type Reference struct {
	Case problem.Case
	Scale

	instance *problem.Instance
	solution *baseline.Solution
	offset   float64 // the mean of g
	energy   float64 // the solution's size in the norm of Comparison.Energy
	draw     draw
	// switches is set if the control is nearly bang-bang. Its error then lies on a strip that no screen sees.
	switches bool
}

// NewReference takes the sizes of a baseline's fields, and draws the points on which models are screened.
func NewReference(in *problem.Instance, c problem.Case, s *baseline.Solution) *Reference {
	r := &Reference{Case: c, instance: in, solution: s, offset: in.BaseState(), draw: newDraw()}
	var sizes integrals
	var free float64                                    // the area on which no bound is active
	_ = s.Integrate(nil, func(b baseline.Batch) error { // only visit and an adjoint can fail
		for i, w := range b.Weights {
			sizes.add(w, b.State[i]-r.offset, b.Control[i], b.Adjoint[i])
			if isFree(in, b.Points[i], b.Control[i]) {
				free += w
			}
		}
		r.draw.offer(b)
		return nil
	})
	r.switches = 0 < free && free < thinShare*in.Domain.Area()
	r.energy = sizes.norms().energy(in.Gamma)
	r.Scale = newScale(in, s, sizes.norms().including(vertexSizes(s, r.offset)), r.offset)
	return r
}

// isFree reports whether the control at x lies strictly between its bounds.
func isFree(in *problem.Instance, x geometry.Point, u float64) bool {
	return (in.Lower == nil || u > in.Lower(x.X1, x.X2)) && (in.Upper == nil || u < in.Upper(x.X1, x.X2))
}

// Size returns what errors are divided by.
func (s Scale) Size() Errors { return s.size }

func vertexSizes(s *baseline.Solution, offset float64) Errors {
	return Errors{size(s.State, s.Weights, offset), size(s.Control, s.Weights, 0), size(s.Adjoint, s.Weights, 0)}
}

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
