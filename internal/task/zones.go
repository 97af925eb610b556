package task

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/integrate"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// A zoneTable is the zones' values in some cases, each at its own time.
type zoneTable struct {
	cases  []problem.Case
	times  []float64   // nil for a stationary problem
	values [][]float64 // for each row and zone
}

func (t zoneTable) join(more zoneTable) zoneTable {
	return zoneTable{append(t.cases, more.cases...), append(t.times, more.times...), append(t.values, more.values...)}
}

func (t zoneTable) column(zone int) (values []float64) {
	for _, row := range t.values {
		values = append(values, row[zone])
	}
	return values
}

// reportedZones reads the table off a report.
func reportedZones(p *problem.Problem, results []store.Result) (t zoneTable) {
	for _, r := range results {
		c, values := problem.Case{Gamma: r.Gamma}, []float64{}
		for _, param := range p.Params {
			c.Params = append(c.Params, r.Params[param.Name])
		}
		for _, z := range p.Zones {
			values = append(values, r.Zones[z.Name].Value)
		}
		t.cases, t.values = append(t.cases, c), append(t.values, values)
	}
	return t
}

// modelZones returns a row for each case or, over time, its schedules.
func modelZones(pool *parallel.Pool, p *problem.Problem, m graph.Model, cases []problem.Case) (all zoneTable, _ error) {
	const mostSchedules = 200
	if !p.Evolves() {
		return zoneTable{cases: cases}.lookedUp(pool, p, m)
	}
	for _, c := range someOf(cases, mostSchedules) {
		t, err := modelScheduler(pool, p, m, c).trace(c, p.At(c).Evolution)
		if err != nil {
			return all, err
		}
		all = all.join(t)
	}
	return all, nil
}

// lookedUp returns the table with a model's values.
func (t zoneTable) lookedUp(pool *parallel.Pool, p *problem.Problem, m graph.Model) (zoneTable, error) {
	const rowsAtOnce = 4096
	for from := 0; from < len(t.cases); from += rowsAtOnce {
		var at graph.Points
		for i, c := range t.cases[from:min(from+rowsAtOnce, len(t.cases))] {
			if t.times != nil {
				c = c.At(t.times[from+i])
			}
			at = measure.Joined(at, graph.PointsAt(measure.ZonePoints(p.Zones), c))
		}
		f, err := m.Evaluate(pool, at)
		if err != nil {
			return t, err
		}
		t.values = slices.AppendSeq(t.values, slices.Chunk(f.Control, len(p.Zones)))
	}
	return t, nil
}

// write writes zones.csv: a column for the time, γ, each parameter and each zone.
func (t zoneTable) write(folder *store.Folder, p *problem.Problem) error {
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
	for i, c := range t.cases {
		inputs := []float64{c.Gamma}
		if p.Evolves() {
			inputs = []float64{t.times[i], c.Gamma}
		}
		for k, v := range slices.Concat(inputs, c.Params, t.values[i]) {
			columns[k] = append(columns[k], v)
		}
	}
	return writeTable(folder.Path(store.ZonesFile), names, columns)
}

// drawZones writes zones.png. The baseline's results are nil unless the first are a model's.
func drawZones(folder *store.Folder, p *problem.Problem, results, baseline []store.Result) error {
	t := reportedZones(p, results)
	plot := figure.Zones{Values: t.values, Baseline: reportedZones(p, baseline).values, Inputs: inputsOf(p, results)}
	for i, z := range p.At(t.cases[0]).Zones {
		lower, upper := measure.ZoneBounds(z)
		if varies(p, p.Zones[i].Lower) { // it is no level line then
			lower = math.NaN()
		}
		if varies(p, p.Zones[i].Upper) {
			upper = math.NaN()
		}
		plot.Names, plot.Lower, plot.Upper = append(plot.Names, z.Name), append(plot.Lower, lower), append(plot.Upper, upper)
	}
	return store.WriteFile(folder.Path(store.ZonesPlot), plot.Draw)
}

func varies(p *problem.Problem, e *formula.Expr) bool {
	return e != nil && p.VaryingIn(e) != ""
}

// zones writes their table, with ranges that hold the optimum's values. The first may be a model's.
func (s *summary) zones(p *problem.Problem, own, fem, doubts map[string]measure.Zone) {
	if p.Zones == nil {
		return
	}
	value, integral, name := "u", "∫u", "power "
	if p.Evolves() {
		value, integral, name = "mean u", "∬u\tleast and greatest u", "energy "
	}
	if scalesControl(p) {
		name = ""
	}
	rows := []string{"zone\t" + value + "\t" + name + integral}
	for _, z := range p.Zones {
		a, b, doubt := own[z.Name], fem[z.Name], doubts[z.Name]
		cell := func(value, baseline, doubt float64) string {
			if doubts == nil || a.Value == b.Value && (a.Limit != "" || a.Value == 0) {
				return fmt.Sprintf("%.6g", value)
			}
			return measure.Uncertain(value, math.Abs(value-baseline)+max(doubt, 1e-6*math.Abs(value)))
		}
		note := limitNotes[a.Limit]
		if a.Range != nil {
			note = "about " + extremes(a.Range[0], " and ", a.Range[1])
		}
		rows = append(rows, strings.Join([]string{z.Name, cell(a.Value, b.Value, doubt.Value), cell(a.Integral, b.Integral, doubt.Integral), note}, "\t"))
	}
	s.aligned("Zones", rows)
}

func extremes(least float64, between string, greatest float64) string {
	return measure.Roughly(least, max(-least, greatest)) + between + measure.Roughly(greatest, max(-least, greatest))
}

var limitNotes = map[measure.Limit]string{measure.Lower: "at its lower limit", measure.Upper: "at its upper limit", measure.Both: "fixed by its limits"}

// summarise says where the table is, and shows it if it is one case.
func (t zoneTable) summarise(out *summary, folder *store.Folder, p *problem.Problem) {
	if cases := measure.Distinct(t.cases); len(cases) > 1 {
		out.line("Zones", "%s, in %d cases", folder.Path(store.ZonesFile), len(cases))
		return
	}
	c := t.cases[0]
	out.line("Zones", "%s, at %s", folder.Path(store.ZonesFile), describeCase(c.Gamma, paramValues(p, c)))
	if p.Evolves() {
		rows := []string{"zone\tmean u\tleast\tgreatest"}
		for i, z := range p.Zones {
			u := t.column(i)
			rows = append(rows, fmt.Sprintf("%s\t%.4g\t%s", z.Name, integrate.Trapezoidal(t.times, u)/p.Duration, extremes(slices.Min(u), "\t", slices.Max(u))))
		}
		out.aligned("", rows)
		return
	}
	rows := []string{"zone\tu"}
	for i, z := range p.At(c).Zones {
		lower, upper := measure.ZoneBounds(z)
		rows = append(rows, fmt.Sprintf("%s\t%.6g\t%s", z.Name, t.values[0][i], limitNotes[measure.LimitOf(t.values[0][i], lower, upper)]))
	}
	out.aligned("", rows)
}
