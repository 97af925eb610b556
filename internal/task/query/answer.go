package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/summary"
)

// FieldColumns name the model's fields in values.csv and model.onnx.
var FieldColumns = []string{"state", "control", "adjoint"}

// Answer writes the model's values.
func (q *Query) Answer(ctx context.Context, folder *store.Folder, pool *parallel.Pool, p *problem.Problem, m graph.Model) error {
	if q.Placeless {
		table, err := q.Zones().LookedUp(pool, p, m)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		return table.Write(folder, p)
	}
	fields, err := m.Evaluate(pool, q.Points)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return q.Write(folder, fields)
}

// ValuesIn returns the baseline's fields at the i-th point.
func (q *Query) ValuesIn(s *baseline.Solution, i int) (state, control, adjoint float64) {
	if q.Times == nil {
		return s.At(q.point(i))
	}
	y, u, p := s.History(q.point(i), q.Times[i:i+1])
	return y[0], u[0], p[0]
}

// Write takes the values at the query's points, and gives the file's other rows empty ones.
func (q *Query) Write(folder *store.Folder, f graph.Fields) error {
	columns := slices.Clone(q.given)
	for _, values := range [][]float64{f.State, f.Control, f.Adjoint} {
		column := slices.Repeat([]float64{math.NaN()}, len(q.given[0]))
		for i, row := range q.rows {
			column[row] = values[i]
		}
		columns = append(columns, column)
	}
	return store.WriteTable(folder.Path(store.ValuesFile), slices.Concat(q.names, FieldColumns), columns)
}

// Summarise says where the values are, and how many rows have none.
func (q *Query) Summarise(out *summary.Text, folder *store.Folder) {
	if q.Placeless {
		out.Line("Values", "%s, for each row of PINN_AT", folder.Path(store.ZonesFile))
		return
	}
	empty := ""
	if q.outside() > 0 {
		empty = fmt.Sprintf("; empty outside the domain, in %d of the %d rows", q.outside(), len(q.given[0]))
	}
	points := "points"
	if len(q.rows) == 1 {
		points = "point"
	}
	out.Line("Values", "%s, at %d %s%s", folder.Path(store.ValuesFile), len(q.rows), points, empty)
}
