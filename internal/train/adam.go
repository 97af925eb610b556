package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
	"pinnoc/weights"
)

// recordEvery is the number of epochs between records: 100, and more once a run is so long that its history would swell.
func recordEvery(epoch int) int {
	return 100 * int(math.Pow(10, math.Floor(math.Log10(max(float64(epoch)/5000, 1)))))
}

// adam runs full-batch epochs of Gorgonia's Adam, up to the planned number.
func adam[T kernel.Float](t *trainer) error {
	s, scheme := t.state, t.plan.Weights
	o := objectiveOn[T](t, t.system.collocate(t.state, pointStream))
	solver, err := graph.NewAdam[T](s.Theta, t.plan.LearningRate, s.Moments)
	if err != nil {
		return err
	}
	now := terms[T]{o, solver.Theta}
	t.sync = func() error {
		theta, moments := make([]float64, o.size), solver.Moments()
		graph.Convert(theta, solver.Theta)
		if !finite(theta) || !finite(moments.Second) {
			return t.diverged("squared gradient", floats.MaxIdx(o.losses), math.Inf(1))
		}
		s.Theta, s.Moments = theta, moments
		return nil
	}
	defer func() { t.sync = inSync }()
	observe := func() error {
		record := Record{Losses: now.Losses()}
		if t.Diagnose {
			record.Variances, s.Gradients = now.GradientVariances(), nil
			if gradients := now.gradients(); finite(record.Variances) {
				s.Gradients = gradients
			}
		}
		return t.observe(record)
	}
	t.lap(&s.Seconds)
	for s.Epochs < t.plan.Epochs {
		if s.Epochs%recordEvery(s.Epochs) == 0 {
			if err := observe(); err != nil {
				return err
			}
		}
		if scheme.Scheme != weights.None && s.Epochs%scheme.Interval == 0 {
			if err := t.updateWeights(now); err != nil {
				return err
			}
		}
		losses := o.gradient(solver.Theta, s.Weights.Weights, solver.Gradient)
		if err := t.requireFinite("loss", losses); err != nil {
			return err
		}
		overflows := notFinite(float64(o.kernels.Dot(solver.Gradient, solver.Gradient)))
		if err := solver.Step(); err != nil {
			return err
		}
		s.Epochs++
		if overflows { // then Adam's moments may have, which sync finds out
			if err := t.sync(); err != nil {
				return err
			}
		}
		t.lap(&s.Seconds, &s.AdamSeconds)
		if err := t.tick("Adam", s.Epochs, t.plan.Epochs, floats.Dot(losses, s.Weights.Weights)); err != nil {
			return err
		}
	}
	return observe()
}

// updateWeights leaves the state as it was if the new weights are not finite.
func (t *trainer) updateWeights(now weights.Terms) error {
	next := t.state.Weights
	next.Weights, next.Previous = slices.Clone(next.Weights), slices.Clone(next.Previous)
	t.plan.Weights.Update(&next, now, t.plan.Seed)
	if !finite(next.Weights) {
		if err := t.requireFinite("loss", now.Losses()); err != nil {
			return err
		}
		return t.requireFinite("weight", next.Weights)
	}
	t.state.Weights = next
	return nil
}
