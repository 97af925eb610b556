package train

import (
	"context"
	"time"

	"pinnoc/internal/compute/kernel"
)

// A trainer is the training loop: Adam's epochs, and then Gauss–Newton steps.
type trainer struct {
	monitor
	plan   plan
	system *system
}

func newTrainer(ctx context.Context, job Job, resume *State) *trainer {
	if job.Save == nil {
		job.Save = func(*State) {}
	}
	t := &trainer{monitor: monitor{Job: job, ctx: ctx, sync: inSync, lapped: time.Now()}, plan: planFor(job)}
	if resume != nil {
		t.state = new(*resume)
	}
	return t
}

// objectiveOn is the loss on these points, for the network in training.
func objectiveOn[T kernel.Float](t *trainer, groups []group) *objective[T] {
	return newObjective[T](t.system, groups, t.state.model().Shape(), &t.abandoned)
}

// train always returns an error: ended, if nothing failed.
func (t *trainer) train() (err error) {
	t.report(Progress{Phase: Preparing})
	if t.state == nil {
		err = t.begin()
	} else {
		err = t.resume()
	}
	if err != nil {
		return err
	}
	if err := t.takeSnapshot(); err != nil {
		return err
	}
	// Even with no epoch left to run, Adam's phase ends by having the model judged.
	if t.state.NewtonSteps == 0 {
		if t.plan.Precision == Float32 && t.plan.Epochs > 0 {
			err = adam[float32](t)
		} else {
			err = adam[float64](t)
		}
	}
	if err == nil && t.state.NewtonSteps < t.plan.NewtonSteps {
		err = t.newton()
	}
	switch {
	case err != nil:
		return err
	case t.Tolerance == 0:
		return ended{Status: Finished}
	}
	return ended(missed(OutOfSteps))
}
