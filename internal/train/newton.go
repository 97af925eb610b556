package train

import (
	"fmt"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/dense"
	"pinnoc/internal/recipe"
)

const firstDamping = 1e-2

// newton takes Gauss–Newton steps, in rounds on the same points and network, up to the planned number.
func (r *run) newton() error {
	s := r.state
	if s.Round.Damping == 0 {
		s.Round.Damping = firstDamping
	}
	var m *marquardt
	var heldOut *objective[float64]
	for s.NewtonSteps < r.plan.NewtonSteps {
		if m == nil {
			o := newObjective[float64](r.Pool, r.parts, r.groups(pointStream), s.Hidden)
			m, heldOut = &marquardt{o, s.Weights.Weights, dense.NewNormal(r.Pool, o.size)}, newObjective[float64](r.Pool, r.parts, r.groups(heldOutStream), s.Hidden)
		}
		next, damping := m.step(s.Theta, s.Round.Damping)
		s.Theta, s.Round.Damping, s.Round.Losses = next.theta, damping, append(slices.Clip(s.Round.Losses), storable(next.loss))
		s.NewtonSteps++
		// The round is reviewed even if this step is the last, so that a run that goes on later does as a straight one.
		end := r.observe(Record{Losses: next.losses})
		held := floats.Dot(heldOut.evaluate(s.Theta), m.lambda)
		if s.NewtonSteps%int(recipe.Knob("V", 1e9)) == 0 {
			fmt.Fprintf(os.Stderr, "step %d t=%.1f P=%d N=%d loss %.2e held %.2e mu %.1e err %.1e %.1e\n", s.NewtonSteps, s.Seconds, m.size, s.Points, next.losses, heldOut.losses, s.Round.Damping, r.verdict.State, r.verdict.Control)
		}
		changed, stuck := r.review(held)
		if changed {
			m = nil
		}
		if end != nil {
			return end
		}
		if stuck && r.Tolerance > 0 {
			return stop{Missed, "training stopped improving: leave PINN_HIDDEN and PINN_POINTS unset or raise them, try another PINN_SEED, or loosen PINN_TOLERANCE"}
		}
		if err := r.tick("Gauss–Newton", s.NewtonSteps, r.plan.NewtonSteps, next.loss); err != nil {
			return err
		}
	}
	return nil
}
