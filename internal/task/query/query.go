// Package query reads PINN_AT, and writes the answers to it.
package query

import (
	"fmt"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/table"
	"pinnoc/internal/problem/units"
	"pinnoc/internal/task/zones"
)

// A Query is the rows of PINN_AT that lie in the domain. What only rounding put beyond a wall, or beyond the end
// of a range, has been moved onto it.
type Query struct {
	graph.Points             // over time, t is their last parameter
	Times        []float64   // nil for a stationary problem
	rows         []int       // each point's row in the file
	names        []string    // of x1, x2, t, γ and the parameters
	given        [][]float64 // their columns as the file has them, with all its rows
	// Placeless is set if the file has no coordinates, and so asks for the zones' values. Any point stands in.
	Placeless bool
}

// Read reads and checks the file.
func Read(path string, p *problem.Problem) (*Query, error) {
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	q := &Query{names: []string{"x1", "x2"}}
	has := func(name string) bool { _, found := t.Column(name); return found }
	if q.Placeless = p.Zones != nil && p.Snapshots().Family() && !slices.ContainsFunc(q.names, has); q.Placeless {
		q.given = [][]float64{slices.Repeat([]float64{p.Zones[0].Inside.X1}, len(t.Lines)), slices.Repeat([]float64{p.Zones[0].Inside.X2}, len(t.Lines))}
	} else {
		for _, name := range q.names {
			column, err := t.Numbers(name)
			if err != nil {
				return nil, err
			}
			q.given = append(q.given, column)
		}
	}
	q.keepInside(p)
	if err := q.checkPlace(p.Domain, [2]string{t.Unit("x1"), t.Unit("x2")}); err != nil && !q.Placeless {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if p.Evolves() {
		if err := q.readTimes(t, path, p.Duration); err != nil {
			return nil, err
		}
	}
	var inputs [][]float64
	for _, input := range append([]problem.Param{{Name: "gamma", Range: p.Gamma}}, p.Params...) {
		given, err := columnOf(t, input)
		if err != nil {
			return nil, err
		}
		values := make([]float64, len(q.rows))
		for i, row := range q.rows {
			var ok bool
			if values[i], ok = IntoRange(given[row], input.Range); !ok {
				return nil, fmt.Errorf("%s, line %d (row %d): %s = %v is outside what the problem is solved for, %[4]s = %[6]s: remove the row, or solve for a range that holds it",
					path, t.Lines[row], row+1, input.Name, given[row], input.Range)
			}
		}
		q.names, q.given, inputs = append(q.names, input.Name), append(q.given, given), append(inputs, values)
	}
	if q.Gamma, q.Params = inputs[0], inputs[1:]; p.Evolves() {
		q.Params = append(q.Params, q.Times)
	}
	return q, nil
}

func (q *Query) readTimes(t *table.Table, path string, duration float64) error {
	given, err := t.Times(duration)
	if err != nil {
		return err
	}
	for _, row := range q.rows {
		at, ok := IntoRange(given[row], problem.Range{High: duration})
		if !ok {
			return fmt.Errorf("%s, line %d (row %d): t = %v is outside the time from 0 to PINN_DURATION=%v: remove the row, check its unit, or solve for a longer time",
				path, t.Lines[row], row+1, given[row], duration)
		}
		q.Times = append(q.Times, at)
	}
	q.names, q.given = append(q.names, problem.Time), append(q.given, given)
	return nil
}

// columnOf returns the input's column, which may be left out if only one value is allowed.
func columnOf(t *table.Table, input problem.Param) ([]float64, error) {
	if _, found := t.Column(input.Name); !found && input.Fixed() {
		return slices.Repeat([]float64{input.Low}, len(t.Lines)), nil
	}
	return t.Numbers(input.Name)
}

func (q *Query) keepInside(p *problem.Problem) {
	for row, x1 := range q.given[0] {
		if x, ok := intoDomain(geometry.Point{X1: x1, X2: q.given[1][row]}, p.Domain); ok {
			x = ontoControlled(x, p)
			q.X1, q.X2, q.rows = append(q.X1, x.X1), append(q.X2, x.X2), append(q.rows, row)
		}
	}
}

// checkPlace refuses a file that is not meant for this domain. Rows in its holes and notches do not count
// against it, since a grid over a thin ring has little else.
func (q *Query) checkPlace(d *geometry.Domain, named [2]string) error {
	x1, x2, box := q.given[0], q.given[1], d.Bounds()
	beyond := 0
	for row := range x1 {
		if _, inside := slices.BinarySearch(q.rows, row); !inside && (x1[row] < box.Min.X1 || x1[row] > box.Max.X1 || x2[row] < box.Min.X2 || x2[row] > box.Max.X2) {
			beyond++
		}
	}
	extent := units.ExtentOf(x1, x2, named)
	switch mistake, found := extent.MistakeInProbes(box); {
	case found && q.outside() == 0:
		return fmt.Errorf("%s: %s; convert the coordinates, or if they are meant as they are, add a row from elsewhere in the domain", mistake.Cause, extent.Beside(box))
	case found:
		return fmt.Errorf("%s: %s; give the points in the coordinates of the domain", mistake.Cause, extent.Beside(box))
	case 2*beyond > len(x1) || len(q.rows) == 0:
		return fmt.Errorf("%d of its %d rows lie outside the domain %.160s: %s; check the units, or remove those rows", q.outside(), len(x1), d, extent.Beside(box))
	}
	return nil
}

// outside counts the rows of the file that lie outside the domain.
func (q *Query) outside() int { return len(q.given[0]) - len(q.rows) }

func (q *Query) point(i int) geometry.Point { return geometry.Point{X1: q.X1[i], X2: q.X2[i]} }

// CaseOf leaves the time out.
func (q *Query) CaseOf(i int) problem.Case {
	c := problem.Case{Gamma: q.Gamma[i]}
	for _, values := range q.Params {
		c.Params = append(c.Params, values[i])
	}
	if q.Times != nil {
		c, _ = c.Split()
	}
	return c
}

// Zones returns a table with the query's rows, and no values yet.
func (q *Query) Zones() zones.Table {
	t := zones.Table{Times: q.Times}
	for i := range q.X1 {
		t.Cases = append(t.Cases, q.CaseOf(i))
	}
	return t
}

// Cases returns the distinct cases of a family that the query asks for. The query may be nil.
func (q *Query) Cases(p *problem.Problem) (cases []problem.Case) {
	if q == nil || !p.Family() {
		return nil
	}
	for row := range q.X1 {
		if c := q.CaseOf(row); row == 0 || measure.CompareCases(c, cases[len(cases)-1]) != 0 {
			cases = append(cases, c)
		}
	}
	return measure.Distinct(cases)
}
