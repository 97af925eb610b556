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
	t := newTrainer(steps, job, resume)
	state, err := t.supervise(ctx, t.train)
	switch {
	case err != nil:
		return nil, err
	case state != nil:
		t.Save(state)
		return state, nil
	case resume != nil: // nothing has changed, so nothing is saved
		return stopped(steps, *resume), nil
	}
	return nil, context.Cause(ctx)
}

// supervise runs train, saves the snapshots, and returns the state in which training ended, or nil if it had none yet.
func (m *monitor) supervise(ctx context.Context, train func() error) (*State, error) {
	done := make(chan error, 1)
	go func() { done <- Safely(train) }()
	overdue := make(chan struct{})
	defer context.AfterFunc(m.ctx, func() {
		time.Sleep(patience)
		for m.snapshot.Load() == nil && ctx.Err() == nil && !m.abandoned.Load() { // the deadline alone leaves time for a first model
			time.Sleep(patience)
		}
		m.abandoned.Store(true)
		close(overdue)
	})()
	defer m.abandoned.Store(true)

	var saved *State
	for due := time.After(checkpointEvery); ; {
		var err error
		select {
		case err = <-done:
		case <-overdue:
		case <-due:
			started := time.Now()
			if latest := m.snapshot.Load(); latest != saved && m.ctx.Err() == nil {
				saved = latest
				m.Save(latest)
			}
			due = time.After(max(checkpointEvery, 4*time.Since(started))) // a huge network's must not crowd out training
			continue
		}
		return m.outcome(err)
	}
}

// outcome is the state after training has ended with err, or has been abandoned.
func (m *monitor) outcome(err error) (*State, error) {
	if m.abandoned.Load() {
		if latest := m.snapshot.Load(); latest != nil {
			return stopped(m.ctx, *latest), nil
		}
		return nil, nil
	}
	end, ok := errors.AsType[ended](err)
	if !ok {
		return nil, err
	}
	state := m.copyOfState(end.Status)
	state.Stop = Stop(end)
	return state, nil
}

func stopped(ctx context.Context, s State) *State {
	s.Stop = Stopped(ctx)
	return &s
}

// Safely calls f, and turns a panic into an error.
func Safely(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it, with the settings that led to it", cause)
		}
	}()
	return f()
}
