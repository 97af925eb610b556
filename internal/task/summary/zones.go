package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/integrate"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/digits"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/task/zones"
)

// zones writes their table, with ranges that hold the optimum's values. The first may be a model's.
func (s *Text) zones(p *problem.Problem, own, fem, uncertainties map[string]measure.Zone) {
	if p.Zones == nil {
		return
	}
	value, integral, name := "u", "∫u", "power "
	if p.Evolves() {
		value, integral, name = "mean u", "∬u\tleast and greatest u", "energy "
	}
	if describe.ScalesControl(p) {
		name = ""
	}
	rows := []string{"zone\t" + value + "\t" + name + integral}
	for _, z := range p.Zones {
		a, b, uncertainty := own[z.Name], fem[z.Name], uncertainties[z.Name]
		cell := func(value, baseline, uncertainty float64) string {
			if uncertainties == nil || a.Value == b.Value && (a.Limit != "" || a.Value == 0) {
				return fmt.Sprintf("%.6g", value)
			}
			return digits.Uncertain(value, math.Abs(value-baseline)+max(uncertainty, 1e-6*math.Abs(value)))
		}
		note := limitNotes[a.Limit]
		if a.Range != nil {
			note = "about " + extremes(a.Range[0], " and ", a.Range[1])
		}
		rows = append(rows, strings.Join([]string{z.Name, cell(a.Value, b.Value, uncertainty.Value), cell(a.Integral, b.Integral, uncertainty.Integral), note}, "\t"))
	}
	s.aligned("Zones", rows)
}

func extremes(least float64, between string, greatest float64) string {
	return digits.Roughly(least, max(-least, greatest)) + between + digits.Roughly(greatest, max(-least, greatest))
}

var limitNotes = map[measure.Limit]string{measure.Lower: "at its lower limit", measure.Upper: "at its upper limit", measure.Both: "fixed by its limits"}

// ZoneTable says where the table is, and shows it if it is one case.
func (s *Text) ZoneTable(t zones.Table, folder *store.Folder, p *problem.Problem) {
	if cases := measure.Distinct(t.Cases); len(cases) > 1 {
		s.Line("Zones", "%s, in %d cases", folder.Path(store.ZonesFile), len(cases))
		return
	}
	c := t.Cases[0]
	s.Line("Zones", "%s, at %s", folder.Path(store.ZonesFile), describe.CaseOf(p, c))
	if p.Evolves() {
		rows := []string{"zone\tmean u\tleast\tgreatest"}
		for i, z := range p.Zones {
			u := t.Column(i)
			rows = append(rows, fmt.Sprintf("%s\t%.4g\t%s", z.Name, integrate.Trapezoidal(t.Times, u)/p.Duration, extremes(slices.Min(u), "\t", slices.Max(u))))
		}
		s.aligned("", rows)
		return
	}
	rows := []string{"zone\tu"}
	for i, z := range p.At(c).Zones {
		lower, upper := measure.ZoneBounds(z)
		rows = append(rows, fmt.Sprintf("%s\t%.6g\t%s", z.Name, t.Values[0][i], limitNotes[measure.LimitOf(t.Values[0][i], lower, upper)]))
	}
	s.aligned("", rows)
}
