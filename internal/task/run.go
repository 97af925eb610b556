package task

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// MinTolerance is the tightest tolerance accepted. The baseline would have to be good to a tenth of it,
// and rounding in float64 stops both solvers near there.
const MinTolerance = 1e-9

// A run is the training of one model in one folder.
type run struct {
	archive
	options  Options
	query    *query // nil without PINN_AT
	job      train.Job
	fem      *elements
	stopping *stoppingCases
	started  time.Time
	warning  sync.Once // of a checkpoint that cannot be written
}

func checkedProblem(s config.Settings) (*problem.Problem, error) {
	if 0 < s.Tolerance && s.Tolerance < MinTolerance {
		return nil, refuse("PINN_TOLERANCE: %g cannot be met and checked in float64 arithmetic: use %g or more", s.Tolerance, MinTolerance)
	}
	p, err := problem.New(s.Problem)
	if err != nil {
		return nil, Refusal{err}
	}
	return p, advised(baseline.Options{Cells: s.Mesh, Order: s.Order}.Check(p.Domain))
}

// openRun checks all the input, and only then takes the folder: dir, or the default if that is "".
func openRun(request Request, dir string, o Options) (*run, error) {
	s := request.Settings
	r := &run{archive: archive{settings: s}, options: o, started: time.Now()}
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
	q := criteria{r.settings.Tolerance, hash(r.settings.Mesh, r.settings.Order, r.options.Cases), train.Numerics, ""}
	if cases := r.query.cases(r.problem); cases != nil {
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
