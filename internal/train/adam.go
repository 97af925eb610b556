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
func adam[T kernel.Float](r *run) error {
	s, scheme := r.state, r.plan.Weights
	o := objectiveOn[T](r, r.groups(pointStream))
	solver, err := graph.NewAdam[T](s.Theta, r.plan.LearningRate, s.Moments)
	if err != nil {
		return err
	}
	now := terms[T]{o, solver.Theta}
	r.sync = func() error {
		theta, moments := make([]float64, o.size), solver.Moments()
		graph.Convert(theta, solver.Theta)
		if !finite(theta) || !finite(moments.Second) {
			return r.diverged("squared gradient", floats.MaxIdx(o.losses), math.Inf(1))
		}
		s.Theta, s.Moments = theta, moments
		return nil
	}
	defer func() { r.sync = inSync }()
	observe := func() error {
		record := Record{Losses: now.Losses()}
		if r.Diagnose {
			record.Variances, s.Gradients = now.GradientVariances(), nil
			if gradients := now.gradients(); finite(record.Variances) {
				s.Gradients = gradients
			}
		}
		return r.observe(record)
	}
	r.lap(&s.Seconds)
	for s.Epochs < r.plan.Epochs {
		if s.Epochs%recordEvery(s.Epochs) == 0 {
			if err := observe(); err != nil {
				return err
			}
		}
		if scheme.Scheme != weights.None && s.Epochs%scheme.Interval == 0 {
			if err := r.updateWeights(now); err != nil {
				return err
			}
		}
		losses := o.gradient(solver.Theta, s.Weights.Weights, solver.Gradient)
		if err := r.requireFinite("loss", losses); err != nil {
			return err
		}
		overflows := notFinite(float64(o.kernels.Dot(solver.Gradient, solver.Gradient)))
		if err := solver.Step(); err != nil {
			return err
		}
		s.Epochs++
		if overflows { // then Adam's moments may have, which sync finds out
			if err := r.sync(); err != nil {
				return err
			}
		}
		r.lap(&s.Seconds, &s.AdamSeconds)
		if err := r.tick("Adam", s.Epochs, r.plan.Epochs, floats.Dot(losses, s.Weights.Weights)); err != nil {
			return err
		}
	}
	return observe()
}

// updateWeights leaves the state as it was if the new weights are not finite.
func (r *run) updateWeights(now weights.Terms) error {
	next := r.state.Weights
	next.Weights, next.Previous = slices.Clone(next.Weights), slices.Clone(next.Previous)
	r.plan.Weights.Update(&next, now, r.plan.Seed)
	if !finite(next.Weights) {
		if err := r.requireFinite("loss", now.Losses()); err != nil {
			return err
		}
		return r.requireFinite("weight", next.Weights)
	}
	r.state.Weights = next
	return nil
}
