package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"pinnoc/baseline"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
)

const (
	// judgeShare is the part of the tolerance that the baseline's own error may take, if it is to judge a model.
	judgeShare = 0.1
	// plainTolerance stands in for a tolerance of 0, of which the baseline always takes that share.
	plainTolerance = 1e-3
	// maxSolvesAtOnce keeps a family within 2 GB, however many cores there are: an adapted mesh may take 800 MB.
	maxSolvesAtOnce = 2
	// Past these, and over time, a solve may take a gigabyte, so cases take turns.
	fineTolerance, fineMesh = 1e-6, 128
)

// elements solves a problem's cases by finite elements. It keeps one solution, the one that is drawn.
type elements struct {
	problem   *problem.Problem
	options   baseline.Options
	tolerance float64 // of the run, and so of its views
	bar       *progress.Bar
	// deadline, unless it is zero, has each solve return the best that it has by then.
	deadline time.Time

	shownCase   problem.Case
	shown       *baseline.Solution
	actingGamma atomic.Pointer[store.ActingGamma] // set if the control hardly acts in that case
	roughMesh   atomic.Pointer[float64]           // the error of interpolation in solution.vtu, if that is too large

	mu      sync.Mutex
	seconds float64
}

// A solved case is what the baseline hands to its caller.
type solved struct {
	problem.Case
	instance *problem.Instance
	solution *baseline.Solution
	workers  int // the share of the cores that further work on it may use
}

// newElements returns the finite elements that judge a model.
func newElements(p *problem.Problem, s config.Settings, workers int) *elements {
	tolerance := cmp.Or(s.Tolerance, plainTolerance)
	o := baseline.Options{Cells: s.Mesh, Order: s.Order, Tolerance: judgeShare * tolerance, Workers: workers}
	// The lowest γ has the thinnest layers: it is the case to look at, and its mesh serves for all others.
	return &elements{problem: p, options: o, tolerance: tolerance, bar: progress.New(io.Discard), shownCase: measure.AlongGamma(p, 0)}
}

// each solves distinct cases, several at once, and hands each solution to use, which keeps what it needs.
func (e *elements) each(ctx context.Context, cases []problem.Case, use func(i int, s solved) error) error {
	atOnce := max(1, min(e.options.Workers, len(cases), maxSolvesAtOnce))
	options := e.options
	if e.problem.Evolves() || options.Cells > fineMesh || (options.Cells == 0 && options.Tolerance < fineTolerance) {
		atOnce = 1
	}
	options.Workers /= atOnce
	if e.shown == nil {
		e.bar.Set(-1, "finite elements")
	} else if len(cases) > 1 {
		e.bar.Phase("finite elements")
	}
	done := 0
	one := func(i int) (err error) {
		started := time.Now()
		s := solved{Case: cases[i], instance: e.problem.At(cases[i]), workers: options.Workers}
		if s.solution, err = e.solve(ctx, s, options); err != nil {
			return e.failedAt(s.Case, err)
		}
		e.mu.Lock()
		e.seconds += since(started) / float64(atOnce)
		if done++; len(cases) > 1 {
			e.bar.Set(float64(done)/float64(len(cases)), fmt.Sprintf("finite elements, case %d/%d", done, len(cases)))
		}
		e.mu.Unlock()
		return use(i, s)
	}
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(atOnce)
	for i := 0; i < len(cases) && failed.Err() == nil; i++ {
		group.Go(func() error { return train.Safely(func() error { return one(i) }) })
	}
	return group.Wait()
}

// failedAt adds the case and the remedy to the baseline's error.
func (e *elements) failedAt(c problem.Case, err error) error {
	where, shorter := describe.CaseOf(e.problem, c), ""
	switch blowUp, blewUp := errors.AsType[*baseline.BlowUpError](err); {
	case errors.Is(err, mesh.ErrTooNarrow):
		return advised(err)
	case blewUp:
		return fmt.Errorf("at %s %w", where, blowUp)
	case errors.Is(err, baseline.ErrNotSolved):
		shorter = describe.OverTime(e.problem, ", or a shorter PINN_DURATION")
	}
	return fmt.Errorf("the finite element baseline failed at %s: %w%s", where, advised(err), shorter)
}

func (e *elements) solve(ctx context.Context, s solved, o baseline.Options) (_ *baseline.Solution, err error) {
	solve := func() (*baseline.Solution, error) {
		if e.deadline.IsZero() {
			return baseline.Solve(ctx, s.instance, o)
		}
		timed, cancel := context.WithDeadline(ctx, e.deadline)
		defer cancel()
		return baseline.Solve(timed, s.instance, o)
	}
	if !e.shows(s.Case) {
		return promptly(ctx, solve)
	}
	if e.shown == nil {
		e.shown, err = promptly(ctx, solve)
	}
	return e.shown, err
}

// spent is the seconds that the solves have taken.
func (e *elements) spent() float64 {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.seconds
}

func (e *elements) shows(c problem.Case) bool { return measure.CompareCases(c, e.shownCase) == 0 }

// describe returns the baseline's entry in a report. A semilinear problem's includes the second-order check.
func (e *elements) describe(ctx context.Context, r *measure.Reference) store.BaselineCase {
	_, f := r.Solved()
	estimate := r.Estimate
	c := store.BaselineCase{Uncertainties: r.Uncertainties,
		Result: store.Result{Gamma: r.Case.Gamma, Params: store.ParamValues(e.problem, r.Case), Readings: r.Readings,
			Cost: measure.Cost{Objective: f.Objective, Misfit: f.Misfit, ControlNorm: f.ControlNorm}},
		Cells: f.Cells, Order: f.Order, Steps: max(len(f.Steps)-1, 0), TimeOrder: f.TimeOrder, Unknowns: f.Unknowns, Iterations: f.Iterations}
	if finite(estimate, f.ObjectiveEstimate) {
		c.Estimate, c.ObjectiveEstimate, c.MisfitEstimate = new(estimate), new(f.ObjectiveEstimate), new(r.MisfitEstimate)
		c.ControlNormEstimate = f.Estimate * f.ControlNorm
	}
	if !e.problem.Linear() && ctx.Err() == nil {
		if minimum, err := promptly(ctx, f.LocalMinimum); err == nil { // else the summary says that it is not known
			c.LocalMinimum = &minimum
		}
	}
	return c
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}
