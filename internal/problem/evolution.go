package problem

import (
	"math"
	"slices"
	"sync"

	"pinnoc/internal/problem/formula"
)

// An Evolution is one case of a problem with a duration.
type Evolution struct {
	// Problem has the case's values written in, and time as its only parameter.
	*Problem
	Breaks []Instant // in order, and neither 0 nor T
}

func (p *Problem) evolution(c Case) *Evolution {
	e := &Evolution{Problem: p.bind(c).Snapshots()}
	for _, part := range e.TimeParts() {
		e.Breaks = append(e.Breaks, breaksOf(part, p.Duration)...)
	}
	e.Breaks = distinctInstants(e.Breaks, p.Duration)
	return e
}

// Snapshot returns the data at one time, as those of a stationary problem. At a jump, they are those of either side.
func (e *Evolution) Snapshot(t float64) *Instance { return e.At(Case{e.Gamma.Low, []float64{t}}) }

// overTime is the snapshot at T/2, with the interfaces, borders and spots of all times.
func (e *Evolution) overTime() *Instance {
	in := e.Snapshot(e.Duration / 2)
	in.Evolution, in.Interfaces = e, e.crossing(slices.DeleteFunc(formula.Interfaces(e.InnerFormulas()...), movesInTime))
	in.spots = sync.OnceValue(e.findSpots)
	return in
}

func movesInTime(i formula.Interface) bool { return i.Level.Uses(Time) }

// Moving reports whether data in the cells jump or have a kink along a curve that moves.
func (e *Evolution) Moving() bool {
	return slices.ContainsFunc(formula.Interfaces(e.InnerFormulas()...), movesInTime)
}

// findSpots looks at a few times, so a spot that moves leaves a trail.
func (e *Evolution) findSpots() (spots []Spot) {
	const mostTimes = 8
	knots := e.Knots()
	if !slices.ContainsFunc(e.components(), func(c component) bool { return c.Formula != nil && c.Formula.Uses(Time) && spatial(c.Formula) }) {
		knots = []float64{0, e.Duration}
	} else if len(knots) <= mostTimes/2 {
		knots = slices.Compact(slices.Sorted(slices.Values(append(knots, e.Duration/4, e.Duration/2, 3*e.Duration/4))))
	}
	phases, _ := Phases(knots, mostTimes)
	for _, phase := range phases {
		for _, s := range e.Snapshot((phase.Low + phase.High) / 2).Spots() {
			if len(spots) < maxSpots && !slices.ContainsFunc(spots, func(known Spot) bool { return known.Centre.Sub(s.Centre).Norm() < s.Radius }) {
				spots = append(spots, s)
			}
		}
	}
	return spots
}

// Phases returns every stride-th interval between the knots, so that there are no more than most.
// The stride is odd, so that data which switch on and off are seen both ways.
func Phases(knots []float64, most int) (phases []Range, stride int) {
	stride = (1 + len(knots)/most) | 1
	for k := 1; k < len(knots); k += stride {
		phases = append(phases, Range{knots[k-1], knots[k]})
	}
	return phases, stride
}

// moments returns cases of the Snapshots that show all that the formulas do in one case of the family:
// one between each two knots, a share of the way along. It is nil unless they use time.
func (p *Problem) moments(whole Case, share float64, formulas ...*formula.Expr) (cases []Case) {
	if !p.Evolves() || !slices.ContainsFunc(formulas, func(e *formula.Expr) bool { return e != nil && e.Uses(Time) }) {
		return nil
	}
	knots := p.Whole().evolution(whole).Knots()
	for k, end := range knots[1:] {
		cases = append(cases, whole.At(Range{knots[k], end}.linear(share)))
	}
	return cases
}

// Two shares of an interval that are no simple fractions, at which a periodic datum could vanish.
const early, late = 0.382, 0.618

// Knots run from 0 to T. Between two of them all TimeParts are smooth and hide no narrow pulse, unless that takes thousands.
func (e *Evolution) Knots() []float64 {
	const share, most = 1e-3, 2000
	knots := []float64{0, e.Duration}
	for _, b := range e.Breaks {
		knots = append(knots, b.Time)
	}
	for _, part := range e.TimeParts() {
		for _, term := range alongX1(part).Terms() {
			for _, panel := range term.Panels(0, e.Duration, share, most) {
				if !slices.ContainsFunc(knots, func(t float64) bool { return math.Abs(t-panel.From) < 1e-7*e.Duration }) {
					knots = append(knots, panel.From)
				}
			}
		}
	}
	slices.Sort(knots)
	return knots
}

// TimeParts are those of all the data.
func (p *Problem) TimeParts() []*formula.Expr {
	var data []*formula.Expr
	for _, c := range p.components() {
		data = append(data, c.Formula)
	}
	return TimeParts(data...)
}

// TimeParts are the largest parts of some formulas that depend on time, and neither on the place nor on a field.
func TimeParts(data ...*formula.Expr) (parts []*formula.Expr) {
	seen := map[*formula.Expr]bool{}
	var visit func(e *formula.Expr)
	visit = func(e *formula.Expr) {
		switch {
		case e == nil || seen[e] || len(e.Args) == 0 || !e.Uses(Time):
		case spatial(e) || e.Uses(State) || e.Uses(Control):
			seen[e] = true
			for _, arg := range e.Args {
				visit(arg)
			}
		case !slices.ContainsFunc(parts, func(known *formula.Expr) bool { return known.String() == e.String() }):
			parts = append(parts, e)
		}
	}
	for _, e := range data {
		visit(e)
	}
	return parts
}
