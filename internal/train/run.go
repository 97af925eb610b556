package train

import (
	"context"
	"sync/atomic"
	"time"

	"pinnoc/internal/config"
)

// A run is a job under way.
type run struct {
	Job
	ctx   context.Context
	plan  plan
	parts []part
	state *State
	// sync brings the state up to date with an optimiser that keeps θ elsewhere.
	sync           func() error
	verdict        Verdict
	lapped, copied time.Time

	// These two are shared with the supervisor.
	snapshot  atomic.Pointer[State]
	abandoned atomic.Bool
}

func newRun(ctx context.Context, job Job, resume *State) *run {
	r := &run{Job: job, ctx: ctx, plan: planFor(job), sync: inSync, lapped: time.Now()}
	if resume != nil {
		r.state = new(*resume)
	}
	return r
}

func inSync() error { return nil }

// A stop ends training for a reason that is no error.
type stop struct {
	status Status
	reason string
}

func (s stop) Error() string { return string(s.status) }

// train always ends with a stop or an error.
func (r *run) train() (err error) {
	r.report(Progress{Phase: Preparing})
	if r.state == nil {
		err = r.begin()
	} else {
		err = r.resume()
	}
	if err != nil {
		return err
	}
	if err := r.takeSnapshot(); err != nil {
		return err
	}
	// Even with no epoch left to run, Adam's phase ends by having the model judged.
	if r.state.NewtonSteps == 0 {
		if r.plan.Precision == config.Float32 && r.plan.Epochs > 0 {
			err = adam[float32](r)
		} else {
			err = adam[float64](r)
		}
	}
	if err == nil && r.state.NewtonSteps < r.plan.NewtonSteps {
		err = r.newton()
	}
	switch {
	case err != nil:
		return err
	case r.Tolerance == 0:
		return stop{status: Finished}
	}
	return stop{Missed, "the given epochs and steps are used up: raise PINN_EPOCHS or PINN_NEWTON_STEPS, or leave them unset"}
}
