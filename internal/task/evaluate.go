package task

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/query"
	"pinnoc/internal/task/summary"
	"pinnoc/internal/task/zones"
)

// Evaluate answers PINN_AT from the saved PINN_MODEL, with no training and no baseline. Zones' values need no PINN_AT.
func Evaluate(ctx context.Context, s Request, stdout, stderr io.Writer) error {
	started := time.Now()
	bar := progress.New(stderr)
	defer bar.Close()
	bar.Phase("reading PINN_AT")
	model, p := s.Saved, s.Saved.Solves
	var given []problem.Case // without PINN_AT
	q, err := promptly(ctx, func() (*query.Query, error) {
		if s.At == "" {
			c, err := givenCase(s)
			given = []problem.Case{c}
			return nil, err
		}
		if err := requireOwnProblem(s); err != nil {
			return nil, err
		}
		return readQuery(s.At, p)
	})
	if err != nil {
		return err
	}
	asked := filepath.Clean(s.At)
	if q == nil {
		asked = hash(given)
	}
	folder, conclude, err := openForModel(s, asked)
	if err != nil {
		return err
	}
	defer folder.Close()

	bar.Phase("evaluating the model")
	pool := parallel.NewPool(allCores())
	defer pool.Close()
	out, err := promptly(ctx, func() (*summary.Text, error) {
		out := summary.New(p)
		if q != nil {
			q.Summarise(out, folder)
			if err := q.Answer(ctx, folder, pool, p, model.Network); err != nil || p.Zones == nil || q.Placeless {
				return out, err
			}
			if given = q.Cases(p); given == nil {
				given = []problem.Case{p.Middle()}
			}
		}
		table, err := zones.OfModel(pool, p, model.Network, given)
		if err != nil {
			return nil, err
		}
		out.ZoneTable(table, folder, p)
		return out, table.Write(folder, p)
	})
	if err != nil {
		return err
	}
	if err := conclude(started); err != nil {
		return err
	}
	bar.Close()
	if status := lastReport(filepath.Dir(store.ModelPath(s.Model))).Status; failed(status) {
		out.Line("Note", "these values are not checked to any tolerance: the %s beside the model has the status %s", store.ReportFile, status)
	}
	_, err = fmt.Fprint(stdout, out)
	return err
}

// givenCase returns the case of the model's family that PINN_GAMMA and PINN_PARAMS single out.
func givenCase(s Request) (problem.Case, error) {
	family, typed := s.Saved.Solves, s.Problem
	if family.Zones == nil && family.Evolves() {
		return problem.Case{}, refuse("PINN_TASK=evaluate needs PINN_AT: a CSV file of points, with the columns x1, x2 and t")
	} else if family.Zones == nil {
		return problem.Case{}, refuse("PINN_TASK=evaluate needs PINN_AT: a CSV file of points, with the columns x1 and x2")
	}
	s.Problem.Gamma, s.Problem.Params = s.Saved.Problem.Gamma, s.Saved.Problem.Params
	if err := requireOwnProblem(s); err != nil || !family.Family() && typed == s.Problem {
		return family.Middle(), err
	}
	p, err := problem.Restore(typed)
	if err != nil {
		return problem.Case{}, refuse("%w; the model has PINN_GAMMA=%s and PINN_PARAMS=%.200q, and PINN_PARAMS must give each parameter a value", err, family.Gamma, family.Statement.Params)
	}
	if p.Family() {
		v := p.Varying()[0]
		example := fmt.Sprintf("PINN_PARAMS='%s=%g'", v.Name, v.Low)
		if v.Name == "gamma" {
			example = fmt.Sprintf("PINN_GAMMA=%g", v.Low)
		}
		return problem.Case{}, refuse("PINN_TASK=evaluate needs a value of %s: give one, as in %s, or many as a column of PINN_AT", v.Name, example)
	}
	var values []float64
	for _, input := range append([]problem.Param{{Name: "gamma", Range: family.Gamma}}, family.Params...) {
		asked := p.Values(p.Middle())[input.Name]
		v, ok := query.IntoRange(asked, input.Range)
		if !ok {
			return problem.Case{}, refuse("%s = %v is outside what the model is trained for, %[1]s = %[3]s: change PINN_GAMMA or PINN_PARAMS, or solve for a range that holds it", input.Name, asked, input.Range)
		}
		values = append(values, v)
	}
	return problem.Case{Gamma: values[0], Params: values[1:]}, nil
}
