package task

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/geometry"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
	"pinnoc/internal/table"
)

// A query is the rows of PINN_AT, each one within the domain and the problem's ranges.
type query struct {
	graph.Points
	paramNames []string
}

// readQuery returns nil if there is no path.
func readQuery(path string, p *problem.Problem) (*query, error) {
	if path == "" {
		return nil, nil
	}
	q, err := newQuery(path, p)
	if err != nil {
		return nil, refuse("PINN_AT: %w", err)
	}
	return q, nil
}

func newQuery(path string, p *problem.Problem) (*query, error) {
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	rows := queryFile{t, path}
	q := &query{Points: graph.Points{Params: make([][]float64, len(p.Params))}}
	if q.X1, err = t.Numbers("x1"); err != nil {
		return nil, err
	}
	if q.X2, err = t.Numbers("x2"); err != nil {
		return nil, err
	}
	if q.Gamma, err = rows.within("gamma", p.Gamma); err != nil {
		return nil, err
	}
	for k, param := range p.Params {
		q.paramNames = append(q.paramNames, param.Name)
		if q.Params[k], err = rows.within(param.Name, param.Range); err != nil {
			return nil, err
		}
	}
	for i := range q.X1 {
		if x := q.point(i); !p.Domain.Contains(x) {
			return nil, fmt.Errorf("%s: the point (%v, %v) lies %.3g outside the domain %.160s: move or remove it",
				rows.name(i), x.X1, x.X2, math.Abs(p.Domain.Distance(x)), p.Domain)
		}
	}
	return q, nil
}

type queryFile struct {
	*table.Table
	path string
}

// within returns the named column, which may be left out if only one value is allowed.
func (f queryFile) within(name string, allowed problem.Range) ([]float64, error) {
	if _, found := f.Column(name); !found && allowed.Fixed() {
		return slices.Repeat([]float64{allowed.Low}, len(f.Lines)), nil
	}
	values, err := f.Numbers(name)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return !allowed.Contains(v) }); i >= 0 {
		return nil, fmt.Errorf("%s: %s = %v is outside what the problem is solved for, %s = %s: remove the row, or solve for a range that holds it",
			f.name(i), name, values[i], name, allowed)
	}
	return values, nil
}

func (f queryFile) name(i int) string {
	return fmt.Sprintf("%s, line %d (row %d)", f.path, f.Lines[i], i+1)
}

func (q *query) point(i int) geometry.Point { return geometry.Point{X1: q.X1[i], X2: q.X2[i]} }

func (q *query) caseOf(i int) problem.Case {
	c := problem.Case{Gamma: q.Gamma[i]}
	for _, values := range q.Params {
		c.Params = append(c.Params, values[i])
	}
	return c
}

// answer writes the model's values.
func (q *query) answer(ctx context.Context, folder *store.Folder, pool *parallel.Pool, m graph.Model) error {
	fields, err := m.Evaluate(pool, q.Points)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return q.write(folder, fields)
}

func (q *query) write(folder *store.Folder, f graph.Fields) error {
	names := slices.Concat([]string{"x1", "x2", "gamma"}, q.paramNames, []string{"state", "control", "adjoint"})
	columns := slices.Concat([][]float64{q.X1, q.X2, q.Gamma}, q.Params, [][]float64{f.State, f.Control, f.Adjoint})
	return writeTable(folder.Path(store.ValuesFile), names, columns)
}

func writeTable(path string, names []string, columns [][]float64) error {
	return store.WriteFile(path, func(w io.Writer) error { return table.Write(w, names, columns) })
}
