package train

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	checkpointEvery = 3 * time.Second
	// patience is how long a step may take to notice that it is to stop.
	patience = 200 * time.Millisecond
)

// Run trains until the tolerance is met, the plan is done, the deadline passes or ctx ends.
// It goes on from resume unless that is nil. If ctx ends before there is a model, the error is ctx's cause.
//
// Training runs on a goroutine of its own, and leaves a snapshot of its state between steps. So Run
// need not wait for a long step: it abandons it, and returns the last snapshot.
func Run(ctx context.Context, job Job, resume *State) (*State, error) {
	if resume != nil && resume.Status == Diverged {
		return resume, nil
	}
	steps, cancel := context.WithCancel(ctx)
	defer cancel()
	if !job.Deadline.IsZero() {
		steps, cancel = context.WithDeadlineCause(steps, job.Deadline, ErrTimeLimit)
		defer cancel()
	}
	r := newRun(steps, job, resume)
	state, err := r.supervise(ctx)
	switch {
	case err != nil:
		return nil, err
	case state != nil:
		return state, r.save(state)
	case resume != nil: // nothing has changed, so nothing is saved
		return stopped(steps, *resume), nil
	}
	return nil, context.Cause(ctx)
}

// supervise saves the snapshots, and returns the state in which training ended, or nil if it had none yet.
func (r *run) supervise(ctx context.Context) (*State, error) {
	ended := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Errorf("internal error: %v; please report it, with the settings that led to it", cause)
			}
		}()
		ended <- r.train()
	}()
	overdue := make(chan struct{})
	defer context.AfterFunc(r.ctx, func() {
		time.Sleep(patience)
		for r.snapshot.Load() == nil && ctx.Err() == nil && !r.abandoned.Load() { // the deadline alone leaves time for a first model
			time.Sleep(patience)
		}
		r.abandoned.Store(true)
		close(overdue)
	})()
	defer r.abandoned.Store(true)

	var saved *State
	for due := time.After(checkpointEvery); ; {
		var err error
		select {
		case err = <-ended:
		case <-overdue:
		case <-due:
			started := time.Now()
			if latest := r.snapshot.Load(); latest != saved && r.ctx.Err() == nil {
				saved, _ = latest, r.save(latest) // a failure must not end training, and the last save tells if it lasts
			}
			due = time.After(max(checkpointEvery, 4*time.Since(started))) // a huge network's must not crowd out training
			continue
		}
		return r.outcome(err)
	}
}

// outcome is the state after training has ended with err, or has been abandoned.
func (r *run) outcome(err error) (*State, error) {
	if r.abandoned.Load() {
		if latest := r.snapshot.Load(); latest != nil {
			return stopped(r.ctx, *latest), nil
		}
		return nil, nil
	}
	end, ok := errors.AsType[stop](err)
	if !ok {
		return nil, err
	}
	state := r.copyOfState(end.status)
	state.Status, state.Reason = end.status, end.reason
	return state, nil
}

func stopped(ctx context.Context, s State) *State {
	s.Status, s.Reason = Stopped(ctx)
	return &s
}

func (r *run) save(s *State) error {
	if r.Save == nil {
		return nil
	}
	return r.Save(s)
}
