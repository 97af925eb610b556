package baseline

import (
	"math"

	"pinnoc/baseline/mesh"
)

// leastChosenOrder is the first that is tried on a given mesh.
const leastChosenOrder = 2

// onGivenMesh is Solve when the cells are given. An order that is left to choose
// rises until the tolerance is met, or the system grows too large.
func (s *solver) onGivenMesh(guess *field) (r result, err error) {
	order, highest := s.options.Order, s.options.Order
	if order == 0 {
		order, highest = leastChosenOrder, MaxOrder
	}
	integrating := *s
	integrating.options.InterpolateTarget = false
	s.lowOrder = 0 // over time, all orders get the higher degree
	judge := &adaptation{solver: &integrating, guess: guess}
	for ; ; order++ {
		m, err := s.givenMesh(order)
		if err != nil {
			return r, err
		}
		if s.evolves() { // the steps need be no better than the mesh can be
			s.planSteps(min(surveyAccuracy, max(s.tolerance, math.Pow(float64(s.options.Cells*order), -float64(order+1)))))
		}
		if s.evolves() && !s.affords(m, order, s.steps) {
			if r.field != nil {
				return r, nil
			}
			return r, s.tooLarge(m, order)
		}
		f, err := s.solve(m, order, guess)
		if err != nil || s.options.Order > 0 && s.options.Tolerance == 0 {
			return result{field: f, estimate: math.NaN()}, err
		}
		r, err = judge.assess(f)
		if err == nil && s.evolves() && r.estimate > s.tolerance && len(judge.steps) > len(s.steps) && s.affords(m, order, judge.steps) { // the steps are adapted all the same
			s.steps = judge.steps
			if f, err = s.solve(m, order, f); err == nil {
				r, err = judge.assess(f)
			}
		}
		if err != nil || r.estimate <= s.tolerance || order == highest || unknowns(float64(len(m.Triangles)), order+1) > maxFactorised {
			return r, err
		}
		guess = f
	}
}

// assess bounds the error of f by its distance from an adapted solution, plus that
// one's own error, which it lowers until it is a small part of the sum or of the tolerance.
func (a *adaptation) assess(f *field) (result, error) {
	const share = 0.25
	own, slack := f, 1.0
	if a.poles != nil { // the error lies in so few triangles that those of their rules do not average out
		own, slack = a.enriched(f), 1.05
	}
	first := 1e-3
	if a.evolves() { // the fields are interpolated to be compared, and each round is dear
		first, slack = 1e-2, 1.1
	}
	for goal := max(first, share*a.tolerance); ; {
		if err := a.reach(goal); err != nil {
			return result{}, err
		}
		best := a.best()
		// Either mesh may be too coarse to integrate the other's field.
		distance := slack * max(a.compare(best.field, f).distance, a.compare(own, best.field).distance)
		enough := share * max(distance, a.tolerance)
		if best.estimate <= enough || best.estimate > goal {
			return result{f, distance + best.estimate, best.field}, a.ctx.Err()
		}
		goal = enough / 2
	}
}

// tooLarge refuses a given mesh that does not fit the memory over time.
func (s *solver) tooLarge(m *mesh.Mesh, order int) error {
	n, most := unknowns(float64(len(m.Triangles)), order), s.mostNodes(order, s.steps)
	return &SizeError{s.options.Cells, order, int(0.97 * float64(s.options.Cells) * math.Sqrt(most/n)), n, most}
}
