package task

import (
	"context"
	"errors"
	"slices"
	"time"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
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
		if err := r.seal(); err != nil {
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
		var failed []problem.Case
		assess := func() (err error) { report, failed, err = r.assess(ctx); return err }
		jobs := []func() error{assess, r.writeHistory}
		if r.hasModel() {
			jobs = append(jobs, r.writeModel)
		}
		if draw != nil {
			jobs = append(jobs, draw)
		}
		if err := together(jobs...); err != nil {
			return err
		}
		if len(failed) == 0 {
			break
		}
		r.Round, r.Added = r.Round+1, append(r.Added, failed...)
		if err := r.saveState(r.State); err != nil {
			return err
		}
	}
	r.Report = &report
	return nil
}

// train brings r.State to an end: the tolerance on the stopping cases, the last epoch, or a failure.
func (r *run) train(ctx context.Context) error {
	cases := measure.StoppingCases(r.problem)
	if r.settings.Tolerance == 0 { // nothing is stopped, and the judge only fills the history
		cases = append(measure.Ends(r.problem), r.problem.Middle())
	}
	cases = measure.Distinct(slices.Concat(cases, r.Added, []problem.Case{r.fem.shownCase}))
	cases = slices.DeleteFunc(cases, func(c problem.Case) bool { return r.reference(c) != nil })
	more := make([]*measure.Reference, len(cases))
	err := r.fem.each(ctx, cases, func(i int, s solved) error {
		more[i] = measure.NewReference(s.instance, s.Case, s.solution)
		return nil
	})
	if err != nil {
		return err
	}
	r.references = append(r.references, more...)
	r.job.Judge = measure.NewJudge(r.job.Pool, r.references, r.settings.Tolerance).Verdict

	started := time.Now()
	state, err := r.runJob(ctx)
	if errors.Is(err, train.ErrRefused) {
		return Refusal{err}
	} else if err != nil {
		return err
	}
	r.State, r.job.TimeLimit = state, max(r.job.TimeLimit-time.Since(started), time.Nanosecond)
	return nil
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

func (r *run) reference(c problem.Case) *measure.Reference {
	for _, reference := range r.references {
		if measure.CompareCases(reference.Case, c) == 0 {
			return reference
		}
	}
	return nil
}

func (r *run) hasModel() bool { return len(r.State.Best.Theta) > 0 }

func (r *run) writeModel() error {
	model := store.Model{Problem: r.problem.Statement, System: r.settings.Method.System, Network: r.State.Best}
	return model.Save(r.folder.Path(store.ModelFile))
}

// seal writes the report, and then notes in the checkpoint that the run's files are complete.
func (r *run) seal() error {
	r.Report.Seconds = store.Seconds{Training: r.State.Seconds, Baseline: r.fem.seconds, Total: since(r.started)}
	if err := store.WriteReport(r.folder.Path(store.ReportFile), *r.Report); err != nil {
		return err
	}
	if r.Report.Status == string(train.Interrupted) {
		return nil
	}
	r.Asked = r.question()
	return r.saveCheckpoint()
}
