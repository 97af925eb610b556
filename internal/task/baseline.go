package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/task/query"
	"pinnoc/internal/task/summary"
	"pinnoc/internal/task/zones"
	"pinnoc/internal/train"
)

// MaxBaselineCases limits the distinct values of γ and the parameters in PINN_AT for the task baseline,
// where each takes a solve of its own.
const MaxBaselineCases = 10000

// Baseline solves the problem by finite elements alone. It keeps to the time limit if ctx comes from Within.
func Baseline(ctx context.Context, s config.Settings, stdout, stderr io.Writer) (train.Status, error) {
	started := time.Now()
	bar := progress.New(stderr)
	defer bar.Close()
	bar.Phase("checking the problem")
	s, choice, err := chooseGamma(ctx, s, bar)
	if err != nil {
		return "", err
	}
	b, err := promptly(ctx, func() (*baselineRun, error) { return openBaseline(s) })
	if err != nil {
		return "", err
	}
	defer b.folder.Close()
	b.fem.bar, b.fem.deadline, b.fem.seconds = bar, solversDeadline(ctx, s.TimeLimit), choice.seconds

	unwritten := cmp.Or(writeSettings(b.folder, s), choice.write(b.folder, b.problem))
	failure, err := Await(ctx, Patience, func() (failure, err error) {
		if err = b.solve(ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		bar.Phase("writing the files")
		return b.writeFiles(ctx), nil
	})
	abandoned := errors.Is(err, context.DeadlineExceeded)
	if err != nil && !abandoned {
		return "", err
	}
	report := store.BaselineReport{Cases: b.finished()}
	status, reason := b.status(report.Cases, abandoned || errors.Is(ctx.Err(), context.DeadlineExceeded))
	if errors.Is(ctx.Err(), context.Canceled) { // a check may have been cut short
		return "", ctx.Err()
	}
	report.Header = store.Header{Status: string(status), Reason: reason, Settings: s.Environment(),
		Seconds: store.Seconds{Baseline: b.fem.spent(), Total: since(started)}, ActingGamma: b.fem.actingGamma.Load()}
	if err := store.WriteReport(b.folder.Path(store.ReportFile), report); err != nil {
		return "", err
	}
	bar.Close()
	out := summary.Baseline(b.problem, report)
	choice.summarise(out, b.problem, baselineResults(report.Cases))
	b.fem.noteMesh(out)
	if b.query != nil && len(report.Cases) > 0 && !abandoned && failure == nil {
		b.query.Summarise(out, b.folder)
	}
	out.Line("Files", "%s", b.folder.Dir)
	_, err = fmt.Fprint(stdout, out)
	return status, cmp.Or(failure, unwritten, err)
}

// A baselineRun is the task baseline under way.
type baselineRun struct {
	settings config.Settings
	problem  *problem.Problem
	query    *query.Query // nil without PINN_AT
	cases    []problem.Case
	rows     [][]int // of the query, for each case
	fem      *elements
	folder   *store.Folder

	results []atomic.Pointer[store.BaselineCase] // for each case; nil until it is solved
	shown   *measure.Reference                   // nil until that case is solved
	values  graph.Fields                         // for each row; NaN until its case is solved
	zones   []zones.Table                        // for each case: its rows of the query, if that asks for the zones, or else its own
}

// openBaseline checks all the input, and only then takes the folder.
func openBaseline(s config.Settings) (_ *baselineRun, err error) {
	b := &baselineRun{settings: s}
	if b.problem, err = checkedProblem(s); err != nil {
		return nil, err
	}
	if b.query, err = readQuery(s.At, b.problem); err != nil {
		return nil, err
	}
	if b.cases, b.rows, err = baselineCases(b.problem, b.query); err != nil {
		return nil, err
	}
	b.results = make([]atomic.Pointer[store.BaselineCase], len(b.cases))
	b.zones = make([]zones.Table, len(b.cases))
	if b.query != nil {
		unknown := func() []float64 { return constant(math.NaN(), len(b.query.X1)) }
		b.values = graph.Fields{State: unknown(), Control: unknown(), Adjoint: unknown()}
	}
	b.fem = newElements(b.problem, s, allCores())
	if s.Mesh > 0 && s.Order > 0 {
		b.fem.options.Tolerance = 0 // just the solve that was asked for
	}
	// The identity names stored folders, so it keeps the share that a judge would take.
	owner := store.Owner{Task: string(config.Baseline), Identity: hash(problemHash(b.problem), s.Mesh, s.Order, b.fem.options.Tolerance)}
	if s.Mesh == 0 && s.Tolerance > 0 { // there is no model that needs the rest
		b.fem.options.Tolerance = s.Tolerance
	}
	if !slices.ContainsFunc(b.cases, b.fem.shows) {
		b.fem.shownCase = b.cases[0]
	}
	b.folder, err = openFolder(folderName(s.Out, owner.Task, b.problem, owner), s, claimFor(owner, s))
	return b, err
}

func (b *baselineRun) solve(ctx context.Context) error {
	return b.fem.each(ctx, b.cases, func(i int, one solved) error {
		reference := measure.NewReference(b.problem, one.instance, one.Case, one.solution)
		if b.fem.shows(one.Case) {
			b.shown = reference
		}
		result := b.fem.describe(ctx, reference)
		for _, row := range b.rows[i] {
			b.values.State[row], b.values.Control[row], b.values.Adjoint[row] = b.query.ValuesIn(one.solution, row)
		}
		if b.problem.Zones != nil {
			b.zones[i] = b.zonesIn(one, b.rows[i])
		}
		b.results[i].Store(&result)
		return nil
	})
}

// finished returns the results of the cases that have been solved.
func (b *baselineRun) finished() []store.BaselineCase {
	cases := []store.BaselineCase{}
	for i := range b.results {
		if result := b.results[i].Load(); result != nil {
			cases = append(cases, *result)
		}
	}
	return cases
}

func baselineResults(cases []store.BaselineCase) (results []store.Result) {
	for _, c := range cases {
		results = append(results, c.Result)
	}
	return results
}

// writeFiles writes all but the report, as far as the cases are solved.
func (b *baselineRun) writeFiles(ctx context.Context) error {
	var jobs []func() error
	results := baselineResults(b.finished())
	if b.shown != nil {
		jobs = append(b.fem.views(ctx, b.folder, nil, b.shown), func() error { return b.fem.findActingGamma(ctx, b.shown) })
		if b.problem.Sensors != nil {
			jobs = append(jobs, func() error { return writeSensors(b.folder, b.problem, b.fem.shown.Sensors) })
		}
	}
	if b.problem.Zones != nil && results != nil {
		jobs = append(jobs, func() error { return b.allZones().Write(b.folder, b.problem) })
	}
	if b.problem.Zones != nil && results != nil && !b.problem.Evolves() {
		jobs = append(jobs, func() error { return zones.Draw(b.folder, b.problem, results, nil) })
	}
	switch curve := onCurve(b.problem, results); {
	case b.query != nil && !b.query.Placeless:
		jobs = append(jobs, func() error { return b.query.Write(b.folder, b.values) })
	case b.query == nil && !b.problem.Gamma.Fixed() && len(curve) > 0:
		jobs = append(jobs, func() error { return tradeoff{baseline: curve}.write(b.folder, b.problem) })
	}
	return together(jobs...)
}

func (b *baselineRun) asksForZones() bool { return b.query != nil && b.query.Placeless }

// zonesIn returns a solution's part of zones.csv. It takes the case's rows of the query.
func (b *baselineRun) zonesIn(one solved, rows []int) (t zones.Table) {
	switch look := zones.BaselineScheduler(b.problem, one.solution); {
	case !b.problem.Evolves():
		var values []float64
		for _, z := range one.solution.Zones {
			values = append(values, z.Value)
		}
		t = zones.Table{Cases: []problem.Case{one.Case}, Values: [][]float64{values}}
	case b.asksForZones():
		for _, row := range rows {
			values, _ := look(b.query.Times[row : row+1]) // only a model can fail
			t.Values = append(t.Values, values...)
		}
	default:
		t, _ = look.Trace(one.Case, one.instance.Evolution)
	}
	return t
}

// allZones has the rows of a query that asks for them, of which those that are not solved are empty.
func (b *baselineRun) allZones() (t zones.Table) {
	if !b.asksForZones() {
		for _, own := range b.zones {
			t = t.Join(own)
		}
		return t
	}
	t = b.query.Zones()
	t.Values = slices.Repeat([][]float64{constant(math.NaN(), len(b.problem.Zones))}, len(t.Cases))
	for i, own := range b.zones {
		for k, row := range b.rows[i] {
			if own.Values != nil {
				t.Values[row] = own.Values[min(k, len(own.Values)-1)] // a stationary case has one for all
			}
		}
	}
	return t
}

// status allows for the time limit. overdue says that even the overtime is used up.
func (b *baselineRun) status(cases []store.BaselineCase, overdue bool) (train.Status, string) {
	status, reason := baselineStatus(b.settings, cases)
	switch late := !b.fem.deadline.IsZero() && time.Now().After(b.fem.deadline); {
	case len(cases) == 0:
		return train.Missed, "the time ran out before the first mesh was solved, so there is no solution: " + moreTime
	case len(cases) < len(b.cases):
		return train.Missed, fmt.Sprintf("the time ran out after %d of %d cases: %s", len(cases), len(b.cases), moreTime)
	case overdue:
		return train.Missed, "the time ran out before all was checked and written: " + moreTime
	case late && status != train.Converged:
		return train.Missed, "the time ran out, and this is the best solution so far: " + moreTime
	}
	return status, reason
}

// baselineCases returns the cases in the query, each with its rows, or else the usual ones.
func baselineCases(p *problem.Problem, q *query.Query) (cases []problem.Case, rows [][]int, err error) {
	if q == nil {
		cases = measure.ReportedCases(p, 0)
		return cases, make([][]int, len(cases)), nil
	}
	for row := range q.X1 {
		c := q.CaseOf(row)
		i, found := slices.BinarySearchFunc(cases, c, measure.CompareCases)
		if !found && len(cases) == MaxBaselineCases {
			return nil, nil, refuse("PINN_AT has more than %d distinct values of γ and the parameters, and each takes a finite element solve: use fewer, or PINN_TASK=solve", MaxBaselineCases)
		}
		if !found {
			cases, rows = slices.Insert(cases, i, c), slices.Insert(rows, i, nil)
		}
		rows[i] = append(rows[i], row)
	}
	return cases, rows, nil
}

// baselineStatus holds a mesh to the tolerance only if the program chose it.
func baselineStatus(s config.Settings, cases []store.BaselineCase) (train.Status, string) {
	if s.Tolerance == 0 || s.Mesh > 0 {
		return train.Finished, ""
	}
	for _, c := range cases {
		if c.Estimate == nil || *c.Estimate > s.Tolerance {
			return train.Missed, fmt.Sprintf("at %s, the finest affordable mesh does not show an error below %g: loosen PINN_TOLERANCE, or set PINN_MESH and PINN_ORDER",
				describe.Case(c.Gamma, c.Params), s.Tolerance)
		}
		if reason := describe.NotAMinimum(c); reason != "" {
			return train.Missed, reason
		}
	}
	return train.Converged, ""
}
