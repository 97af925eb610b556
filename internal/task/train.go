package task

import (
	"context"
	"errors"
	"slices"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// Options are what the study sets beyond the user's settings.
type Options struct {
	Workers  int            // 0: all cores
	Diagnose bool           // also record the terms' gradients
	Cases    []problem.Case // distinct ones to report on; nil: the usual
	Progress func(train.Progress)
}

// Outcome is a run's result, whatever its status.
type Outcome struct {
	Report store.Report
	State  *train.State
}

// Train trains and judges a model in dir, from where an earlier call stopped, and writes its model, report
// and history. Calls on different folders may run at once. If ctx is cancelled it saves what there is, and
// returns ctx's error.
func Train(ctx context.Context, s config.Settings, dir string, o Options) (*Outcome, error) {
	r, err := openRun(Request{Settings: s}, dir, o)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if !r.settled() {
		if err := r.complete(ctx, nil); err != nil {
			return nil, err
		}
		if err := r.conclude(); err != nil {
			return nil, err
		}
	}
	if r.Report.Status == string(train.Interrupted) {
		return nil, ctx.Err()
	}
	return &Outcome{*r.Report, r.State}, nil
}

// complete trains, judges and writes. draw, if not nil, writes further files while the model is judged.
func (r *run) complete(ctx context.Context, draw func() error) error {
	var report store.Report
	for {
		if err := r.train(ctx); err != nil {
			return err
		}
		var failed []*measure.Reference
		assess := func() (err error) { report, failed, err = r.assess(ctx); return err }
		jobs := []func() error{assess, r.writeHistory, func() error { return r.keepModel(r.State) }}
		if draw != nil {
			jobs = append(jobs, draw)
		}
		if err := together(jobs...); err != nil {
			return err
		}
		if len(failed) == 0 {
			break
		}
		r.Round++
		r.stopOn(failed...)
		for _, reference := range failed {
			r.Added = append(r.Added, reference.Case)
		}
		if err := r.saveState(r.State); err != nil {
			return err
		}
	}
	r.Report = &report
	return nil
}

// train brings r.State to an end: the tolerance on the stopping cases, the last epoch, or a failure.
func (r *run) train(ctx context.Context) error {
	if r.survey == nil {
		if err := r.explore(ctx); err != nil {
			return err
		}
	}
	added, err := r.referencesFor(ctx, r.Added)
	if err != nil {
		return err
	}
	r.stopOn(added...)
	r.job.Hard = slices.Concat(r.survey.hard, r.Added)
	r.job.Judge = measure.NewJudge(r.job.Pool, r.references, r.settings.Tolerance).Verdict

	state, err := r.runJob(ctx)
	if errors.Is(err, train.ErrRefused) {
		return Refusal{err}
	} else if err != nil {
		return err
	}
	r.State = state
	return r.measureLast()
}

// runJob trains on from the saved model where it can. A changed problem may need other inputs to its network.
func (r *run) runJob(ctx context.Context) (*train.State, error) {
	job := r.job
	if r.Afresh {
		job.Start = nil
	}
	state, err := train.Run(ctx, job, r.State)
	trains := job.Method.Epochs != 0 || job.Method.NewtonSteps != 0
	if errors.Is(err, train.ErrRefused) && job.Start != nil && !job.SameProblem && trains {
		r.Afresh = true
		return r.runJob(ctx)
	}
	return state, err
}

func (r *run) hasModel() bool { return len(r.State.Best.Theta) > 0 }
