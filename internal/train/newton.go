package train

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/dense"
)

// newton takes Gauss–Newton steps, in rounds on the same points and network, up to the planned number.
func (t *trainer) newton() error {
	s := t.state
	var m *marquardt
	var heldOut *objective[float64]
	for s.NewtonSteps < t.plan.NewtonSteps {
		if m == nil {
			m = t.marquardt()
			heldOut = objectiveOn[float64](t, t.system.collocate(t.state, heldOutStream))
		}
		next, damping := m.step(s.Theta, s.Round.Damping)
		if t.ctx.Err() != nil {
			return ended(Stopped(t.ctx))
		}
		s.Theta, s.Round.Damping, s.Round.Losses = next.theta, damping, append(slices.Clip(s.Round.Losses), storable(next.loss))
		s.NewtonSteps++
		// The round is reviewed even if this step is the last, so that a run that goes on later does as a straight one.
		end := t.observe(Record{Losses: next.losses})
		changed, stuck := growth{t.system, s}.review(floats.Dot(next.losses, m.lambda), floats.Dot(heldOut.evaluate(s.Theta), m.lambda), t.Tolerance)
		if changed {
			m, heldOut = nil, nil
		}
		if end != nil {
			return end
		}
		if stuck {
			return ended(missed(Stalled))
		}
		if err := t.tick("Gauss–Newton", s.NewtonSteps, t.plan.NewtonSteps, next.loss); err != nil {
			return err
		}
	}
	return nil
}

// marquardt sets up this round's least-squares problem.
func (t *trainer) marquardt() *marquardt {
	groups := t.system.collocate(t.state, pointStream)
	o := objectiveOn[float64](t, groups)
	m := &marquardt{objective: o, ctx: t.ctx, lambda: t.state.Weights.Weights, normal: dense.NewNormal(t.Pool, o.size), seeds: make([][]float64, len(o.blocks))}
	for _, g := range groups {
		if tests := t.system.parts[g.part].tests; tests != nil && t.state.Round.Moments {
			m.tests = graph.Hoist[float64](t.Pool, tests, g.points)
		}
	}
	return m
}
