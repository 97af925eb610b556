// Package zones writes the zones' controls as zones.csv and zones.png.
package zones

import (
	"slices"
	"strings"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// A Table is the zones' values in some cases, each at its own time.
type Table struct {
	Cases  []problem.Case
	Times  []float64   // nil for a stationary problem
	Values [][]float64 // for each row and zone
}

// Join appends more rows.
func (t Table) Join(more Table) Table {
	return Table{append(t.Cases, more.Cases...), append(t.Times, more.Times...), append(t.Values, more.Values...)}
}

// Column returns one zone's values.
func (t Table) Column(zone int) (values []float64) {
	for _, row := range t.Values {
		values = append(values, row[zone])
	}
	return values
}

// Reported reads the table off a report.
func Reported(p *problem.Problem, results []store.Result) (t Table) {
	for _, r := range results {
		c, values := problem.Case{Gamma: r.Gamma}, []float64{}
		for _, param := range p.Params {
			c.Params = append(c.Params, r.Params[param.Name])
		}
		for _, z := range p.Zones {
			values = append(values, r.Zones[z.Name].Value)
		}
		t.Cases, t.Values = append(t.Cases, c), append(t.Values, values)
	}
	return t
}

// OfModel returns a row for each case or, over time, its schedules.
func OfModel(pool *parallel.Pool, p *problem.Problem, m graph.Model, cases []problem.Case) (all Table, _ error) {
	const mostSchedules = 200
	if !p.Evolves() {
		return Table{Cases: cases}.LookedUp(pool, p, m)
	}
	for _, c := range measure.SomeOf(cases, mostSchedules) {
		t, err := modelScheduler(pool, p, m, c).Trace(c, p.At(c).Evolution)
		if err != nil {
			return all, err
		}
		all = all.Join(t)
	}
	return all, nil
}

// LookedUp returns the table with a model's values.
func (t Table) LookedUp(pool *parallel.Pool, p *problem.Problem, m graph.Model) (Table, error) {
	const rowsAtOnce = 4096
	for from := 0; from < len(t.Cases); from += rowsAtOnce {
		var at graph.Points
		for i, c := range t.Cases[from:min(from+rowsAtOnce, len(t.Cases))] {
			if t.Times != nil {
				c = c.At(t.Times[from+i])
			}
			at = measure.Joined(at, graph.PointsAt(measure.ZonePoints(p.Zones), c))
		}
		f, err := m.Evaluate(pool, at)
		if err != nil {
			return t, err
		}
		t.Values = slices.AppendSeq(t.Values, slices.Chunk(f.Control, len(p.Zones)))
	}
	return t, nil
}

// Write writes zones.csv: a column for the time, γ, each parameter and each zone.
func (t Table) Write(folder *store.Folder, p *problem.Problem) error {
	names := []string{"gamma"}
	if p.Evolves() {
		names = []string{problem.Time, "gamma"}
	}
	for _, param := range p.Params {
		names = append(names, param.Name)
	}
	for _, z := range p.Zones {
		name := z.Name
		if slices.ContainsFunc(names, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			name = "zone:" + name
		}
		names = append(names, name)
	}
	columns := make([][]float64, len(names))
	for i, c := range t.Cases {
		inputs := []float64{c.Gamma}
		if p.Evolves() {
			inputs = []float64{t.Times[i], c.Gamma}
		}
		for k, v := range slices.Concat(inputs, c.Params, t.Values[i]) {
			columns[k] = append(columns[k], v)
		}
	}
	return store.WriteTable(folder.Path(store.ZonesFile), names, columns)
}
