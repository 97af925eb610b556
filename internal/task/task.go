// Package task does what the user asks for: it takes settings, runs the solvers, and leaves a folder of
// results and a summary. The study trains its models through Train, by the same path as Solve.
package task

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pinnoc/baseline"
	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/query"
	"pinnoc/internal/train"
)

// Refusal is an error in the settings or the input, found before any work is done.
type Refusal struct{ Cause error }

func (r Refusal) Error() string { return r.Cause.Error() }
func (r Refusal) Unwrap() error { return r.Cause }

func refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Request is what the user asks for.
type Request struct {
	config.Settings
	Saved *store.Saved // the content of PINN_MODEL; nil without one
}

// ReadRequest reads the environment, and the files that the problem is stated in.
func ReadRequest(file config.File) (r Request, err error) {
	r.Settings, err = config.Load(file, func(path string) (_ problem.Statement, _ train.System, err error) {
		if r.Saved, err = store.LoadModel(path); err != nil {
			return problem.Statement{}, "", err
		}
		return r.Saved.Problem, r.Saved.System, nil
	})
	if err != nil {
		return Request{}, Refusal{err}
	}
	return r, nil
}

// together runs the jobs at once, and returns the first error.
func together(jobs ...func() error) error {
	var group errgroup.Group
	for _, job := range jobs {
		group.Go(func() error { return train.Safely(job) })
	}
	return group.Wait()
}

func allCores() int { return runtime.GOMAXPROCS(0) }

// readQuery returns nil if there is no path.
func readQuery(path string, p *problem.Problem) (*query.Query, error) {
	if path == "" {
		return nil, nil
	}
	q, err := query.Read(path, p)
	if err != nil {
		return nil, refuse("PINN_AT: %w", err)
	}
	return q, nil
}

func constant(value float64, n int) []float64 { return slices.Repeat([]float64{value}, n) }

func since(t time.Time) float64 { return time.Since(t).Seconds() }

// MinTolerance is the tightest tolerance accepted. The baseline would have to be good to a tenth of it,
// and rounding in float64 stops both solvers near there.
const MinTolerance = 1e-9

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
