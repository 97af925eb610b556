package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/query"
	"pinnoc/internal/train"
)

// A run is the training of one model in one folder.
type run struct {
	storage
	options  Options
	query    *query.Query // nil without PINN_AT
	job      train.Job
	fem      *elements
	stopping *stoppingCases
	assessor *assessor // of the latest model
	started  time.Time
	warning  sync.Once // of a checkpoint that cannot be written
}

// openRun checks all the input, and only then takes the folder: dir, or the default if that is "".
func openRun(request Request, dir string, o Options) (*run, error) {
	s := request.Settings
	r := &run{storage: storage{settings: s}, options: o, started: time.Now()}
	var err error
	if r.problem, err = checkedProblem(s); err != nil {
		return nil, err
	}
	if err := train.Check(r.problem, s.Method); err != nil {
		return nil, advised(err)
	}
	if r.query, err = readQuery(s.At, r.problem); err != nil {
		return nil, err
	}
	r.job = train.Job{Problem: r.problem, Method: s.Method, Tolerance: s.Tolerance, Progress: o.Progress, Save: r.save, Diagnose: o.Diagnose,
		Stands: func(m graph.Model) (bool, error) { return r.stopping.stands(r.job.Pool, m) }}
	if s.Tolerance > 0 && s.TimeLimit > 0 { // for the study; Solve counts from the command's start
		r.job.Deadline = r.started.Add(s.TimeLimit)
	}
	owner := store.Owner{Task: string(config.Solve), Identity: identity(r.problem, s.Method)}
	if start := request.Saved; start != nil {
		r.job.Start, owner.Start = &start.Network, hash(start.Network)
		r.job.SameProblem = problemHash(start.Solves) == problemHash(r.problem) && start.System == s.Method.System
	}
	dir = folderName(dir, cmp.Or(s.Preset, string(s.Method.System)), r.problem, owner)
	if r.folder, err = openFolder(dir, s, func(f *store.Folder) error { return r.resumeIn(f, owner) }); err != nil {
		return nil, err
	}
	workers := cmp.Or(o.Workers, allCores())
	r.job.Pool = parallel.NewPool(workers)
	r.fem = newElements(r.problem, s, workers)
	r.stopping = &stoppingCases{problem: r.problem, tolerance: s.Tolerance, fem: r.fem}
	return r, nil
}

func (r *run) close() {
	r.job.Pool.Close()
	r.folder.Close()
}

func (r *run) criteria() criteria {
	q := criteria{Tolerance: r.settings.Tolerance, Judging: hash(r.settings.Mesh, r.settings.Order, r.options.Cases), Numerics: train.Numerics}
	if cases := r.query.Cases(r.problem); cases != nil {
		q.Queried = hash(cases)
	}
	return q
}

// save is called by training. Its failures are not errors, since the run can succeed without a checkpoint.
func (r *run) save(state *train.State) {
	if state.Status != "" {
		r.fem.bar.Phase("judging the model and writing its files")
	}
	if err := r.saveState(state); err != nil && state.Status == "" {
		r.warning.Do(func() { r.fem.bar.Note(fmt.Sprintf("pinnoc: %v; training goes on", err)) })
	}
}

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
	if !r.isComplete(r.criteria()) {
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
		r.assessor = &assessor{settings: r.settings, pool: r.job.Pool, stopping: r.stopping, state: r.State, bounder: train.NewBounder(r.problem, r.settings.Method.System, r.State.Best),
			round: r.Round, added: r.Added, given: r.options.Cases, queried: r.query.Cases(r.problem)}
		failed, err := r.assessor.checkSuspects(ctx)
		if err == nil && len(failed) == 0 {
			jobs := []func() error{
				func() (err error) { report, failed, err = r.assessor.assess(ctx); return err },
				func() error { return writeHistory(r.folder, r.State) },
				func() error { return r.saveModel(r.State) }}
			if draw != nil {
				jobs = append(jobs, draw)
			}
			err = together(jobs...)
		}
		if err != nil {
			return err
		}
		if len(failed) == 0 {
			break
		}
		r.Round, r.Added = r.Round+1, append(r.Added, failed...)
		r.save(r.State)
	}
	r.Report = &report
	return nil
}

// train brings r.State to an end: the tolerance on the stopping cases, the last epoch, or a failure.
func (r *run) train(ctx context.Context) error {
	if r.stopping.floor == nil {
		if err := r.stopping.choose(ctx); err != nil {
			return err
		}
	}
	if err := r.stopping.add(ctx, r.Added); err != nil {
		return err
	}
	r.job.Hard = slices.Concat(r.stopping.hard, r.Added)
	r.job.Judge = measure.NewJudge(r.job.Pool, r.stopping.references, r.settings.Tolerance).Verdict

	state, err := r.runJob(ctx)
	if err != nil {
		return advised(err)
	}
	r.State = state
	return measureLast(r.job.Pool, r.stopping.references, state)
}

// runJob trains on from the saved model where it can. A changed problem may need other inputs to its network.
func (r *run) runJob(ctx context.Context) (*train.State, error) {
	job := r.job
	if r.Afresh {
		job.Start = nil
	}
	state, err := train.Run(ctx, job, r.State)
	trains := job.Method.Epochs != 0 || job.Method.NewtonSteps != 0
	if errors.As(err, new(train.Refusal)) && job.Start != nil && !job.SameProblem && trains {
		r.Afresh = true
		return r.runJob(ctx)
	}
	return state, err
}

// conclude writes the report, and then notes in the checkpoint that the run's files are complete.
func (r *run) conclude() error {
	if err := r.writeReport(r.Report, r.State); err != nil || r.Report.Status == string(train.Interrupted) {
		return err
	}
	r.Criteria = r.criteria()
	return r.saveCheckpoint()
}

func (r *run) writeReport(report *store.Report, state *train.State) error {
	report.Seconds = store.Seconds{Training: state.Seconds, Baseline: r.fem.spent(), Total: since(r.started)}
	return store.WriteReport(r.folder.Path(store.ReportFile), *report)
}
