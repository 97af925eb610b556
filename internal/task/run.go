package task

import (
	"cmp"
	"time"

	"pinnoc/baseline"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// MinTolerance is the tightest tolerance accepted. The baseline would have to be good to a tenth of it,
// and rounding in float64 stops both solvers near there.
const MinTolerance = 1e-9

// A run is the training of one model in one folder.
type run struct {
	settings config.Settings
	options  Options
	problem  *problem.Problem
	query    *query // nil without PINN_AT
	job      train.Job
	folder   *store.Folder
	fem      *elements
	started  time.Time

	checkpoint
	lostCheckpoint bool
	kept           keeper
	references     []*measure.Reference // of the cases that stop training
	survey         *survey              // nil until training is prepared
}

func checkedProblem(s config.Settings) (*problem.Problem, error) {
	if 0 < s.Tolerance && s.Tolerance < MinTolerance {
		return nil, refuse("PINN_TOLERANCE: %g cannot be met and checked in float64 arithmetic: use %g or more", s.Tolerance, MinTolerance)
	}
	p, err := problem.New(s.Problem)
	if err == nil {
		err = baseline.Options{Cells: s.Mesh, Order: s.Order}.Check(p.Domain)
	}
	if err != nil {
		return nil, Refusal{err}
	}
	return p, nil
}

// openRun checks all the input, and only then takes the folder: dir, or the default if that is "".
func openRun(request Request, dir string, o Options) (*run, error) {
	s := request.Settings
	r := &run{settings: s, options: o, started: time.Now()}
	var err error
	if r.problem, err = checkedProblem(s); err != nil {
		return nil, err
	}
	if err := train.Check(r.problem, s.Method); err != nil {
		return nil, Refusal{err}
	}
	if r.query, err = readQuery(s.At, r.problem); err != nil {
		return nil, err
	}
	r.job = train.Job{Problem: r.problem, Method: s.Method, Tolerance: s.Tolerance, Stands: r.stands,
		Progress: o.Progress, Save: r.saveState, Diagnose: o.Diagnose}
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
	return r, nil
}

func (r *run) close() {
	r.job.Pool.Close()
	r.folder.Close()
}
