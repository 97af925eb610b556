package task

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/progress"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// MaxBaselineCases limits the distinct values of γ and the parameters in PINN_AT for the task baseline,
// where each takes a solve of its own.
const MaxBaselineCases = 10000

// Baseline solves the problem by finite elements alone.
func Baseline(ctx context.Context, s config.Settings, stdout, stderr io.Writer) (train.Status, error) {
	started := time.Now()
	p, err := checkedProblem(s)
	if err != nil {
		return "", err
	}
	q, err := readQuery(s.At, p)
	if err != nil {
		return "", err
	}
	cases, rows, err := baselineCases(p, q)
	if err != nil {
		return "", err
	}
	bar := progress.New(stderr)
	defer bar.Close()
	fem := newElements(p, s, allCores())
	fem.bar = bar
	if s.Mesh > 0 && s.Order > 0 {
		fem.options.Tolerance = 0 // just the solve that was asked for
	}
	if !slices.ContainsFunc(cases, fem.shows) {
		fem.shownCase = cases[0]
	}
	owner := store.Owner{Task: string(config.Baseline), Identity: hash(problemHash(p), s.Mesh, s.Order, fem.options.Tolerance)}
	folder, err := openFolder(folderName(s.Out, owner.Task, p, owner), s, claimFor(owner))
	if err != nil {
		return "", err
	}
	defer folder.Close()

	report := store.BaselineReport{Cases: make([]store.BaselineCase, len(cases))}
	var values graph.Fields
	if q != nil {
		n := len(q.X1)
		values = graph.Fields{State: make([]float64, n), Control: make([]float64, n), Adjoint: make([]float64, n)}
	}
	err = fem.each(ctx, cases, func(i int, one solved) error {
		report.Cases[i] = fem.describe(ctx, one, measure.NewScale(one.instance, one.solution).Estimate)
		for _, row := range rows[i] {
			values.State[row], values.Control[row], values.Adjoint[row] = one.solution.At(q.point(row))
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	jobs := fem.views(folder, nil)
	if q != nil {
		jobs = append(jobs, func() error { return q.write(folder, values) })
	} else if !p.Gamma.Fixed() {
		jobs = append(jobs, func() error { return writeTradeoff(folder, baselineCurve(p, report.Cases)) })
	}
	if err := together(jobs...); err != nil {
		return "", err
	}
	status, reason := baselineStatus(s, report.Cases)
	report.Header = store.Header{Status: string(status), Reason: reason, Settings: s.Environment(),
		Seconds: store.Seconds{Baseline: fem.seconds, Total: since(started)}}
	if err := store.WriteReport(folder.Path(store.ReportFile), report); err != nil {
		return "", err
	}
	bar.Close()
	out := baselineSummary(p, report, folder.Dir)
	if q != nil {
		q.summarise(out, folder)
	}
	_, err = fmt.Fprint(stdout, out)
	return status, err
}

// baselineCases returns the cases in the query, each with its rows, or else the usual ones.
func baselineCases(p *problem.Problem, q *query) (cases []problem.Case, rows [][]int, err error) {
	if q == nil {
		cases = measure.ReportedCases(p, 0)
		return cases, make([][]int, len(cases)), nil
	}
	for row := range q.X1 {
		c := q.caseOf(row)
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
		if reason := notAMinimum(c); reason != "" {
			return train.Missed, reason
		}
		if c.Estimate == nil || *c.Estimate > s.Tolerance {
			return train.Missed, fmt.Sprintf("at %s, the finest affordable mesh does not show an error below %g: loosen PINN_TOLERANCE, or set PINN_MESH and PINN_ORDER",
				describeCase(c.Gamma, c.Params), s.Tolerance)
		}
	}
	return train.Converged, ""
}

func notAMinimum(c store.BaselineCase) string {
	if c.LocalMinimum == nil || *c.LocalMinimum {
		return ""
	}
	return fmt.Sprintf("at %s, the stationary point that was found is not a local minimum: try a larger PINN_GAMMA, or bounds on the control",
		describeCase(c.Gamma, c.Params))
}
