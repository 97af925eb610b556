package train

import (
	"fmt"
	"os"

	"pinnoc/internal/dense"
	"pinnoc/internal/recipe"
)

// A Round is a stretch of Gauss–Newton steps on the same points and network.
type Round struct {
	Draw    int
	Damping float64
}

func pointsFor(parameters int) int { return 4 * parameters }

func (r *run) newton() error {
	s := r.state
	if s.Round.Damping == 0 {
		s.Round.Damping = recipe.Knob("MU", 0.1)
	}
	o := newObjective[float64](r.Pool, r.parts, r.groups(pointStream), s.Hidden)
	held := newObjective[float64](r.Pool, r.parts, r.groups(heldOutStream), s.Hidden)
	m := &marquardt{o, s.Weights.Weights, dense.NewNormal(r.Pool, o.size)}
	for s.NewtonSteps < r.plan.NewtonSteps {
		var loss float64
		s.Theta, loss, s.Round.Damping = m.step(s.Theta, s.Round.Damping)
		s.NewtonSteps++
		if err := r.observe(Record{Losses: o.losses}); err != nil {
			return err
		}
		if s.NewtonSteps%int(recipe.Knob("V", 1e9)) == 0 {
			fmt.Fprintf(os.Stderr, "step %d P=%d loss %.2e held %.2e mu %.1e err %.1e %.1e\n", s.NewtonSteps, o.size, o.losses, held.evaluate(s.Theta), s.Round.Damping, r.verdict.State, r.verdict.Control)
		}
		if err := r.tick("Gauss–Newton", s.NewtonSteps, r.plan.NewtonSteps, loss); err != nil {
			return err
		}
	}
	return nil
}
