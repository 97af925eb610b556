package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/dense"
)

// newton takes Gauss–Newton steps, in rounds on the same points and network, up to the planned number.
func (r *run) newton() error {
	s := r.state
	var m *marquardt
	var heldOut *objective[float64]
	for s.NewtonSteps < r.plan.NewtonSteps {
		if m == nil {
			m = r.marquardt()
			heldOut = objectiveOn[float64](r, r.groups(heldOutStream))
		}
		next, damping := m.step(s.Theta, s.Round.Damping)
		if r.ctx.Err() != nil {
			return r.stop()
		}
		s.Theta, s.Round.Damping, s.Round.Losses = next.theta, damping, append(slices.Clip(s.Round.Losses), storable(next.loss))
		s.NewtonSteps++
		// The round is reviewed even if this step is the last, so that a run that goes on later does as a straight one.
		end := r.observe(Record{Losses: next.losses})
		changed, stuck := r.review(floats.Dot(next.losses, m.lambda), floats.Dot(heldOut.evaluate(s.Theta), m.lambda))
		if changed {
			m, heldOut = nil, nil
		}
		if end != nil {
			return end
		}
		if stuck {
			return stop{Missed, "training stopped improving: leave PINN_HIDDEN and PINN_POINTS unset or raise them, try another PINN_SEED, or loosen PINN_TOLERANCE"}
		}
		if err := r.tick("Gauss–Newton", s.NewtonSteps, r.plan.NewtonSteps, next.loss); err != nil {
			return err
		}
	}
	return nil
}

// marquardt sets up this round's least-squares problem.
func (r *run) marquardt() *marquardt {
	groups := r.groups(pointStream)
	o := objectiveOn[float64](r, groups)
	m := &marquardt{objective: o, ctx: r.ctx, lambda: r.state.Weights.Weights, normal: dense.NewNormal(r.Pool, o.size), seeds: make([][]float64, len(o.blocks))}
	if r.state.Round.Moments {
		m.tests = graph.Hoist[float64](r.Pool, r.parts[0].tests, groups[0].points)
	}
	return m
}
