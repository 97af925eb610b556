package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
)

// MaxBreaks limits the times at which the data jump or have a kink.
const MaxBreaks = 200

// An Instant is a time at which data jump, or else have a kink, in the same way at all places.
type Instant struct {
	Time float64
	Jump bool
}

// alongX1 writes time as x1, which the tools for formulas know.
func alongX1(part *formula.Expr) *formula.Expr {
	return part.Substitute(map[string]*formula.Expr{Time: formula.Variable("x1")})
}

// breaksOf returns those of a formula in time alone.
func breaksOf(part *formula.Expr, duration float64) (breaks []Instant) {
	const halvings = 16
	part = alongX1(part)
	value, slope, beside := function(part), function(part.Derivative("x1")), 1e-9*duration
	differs := func(f Func, t, unit float64) bool {
		return math.Abs(f(t+beside, 0)-f(t-beside, 0)) > math.Abs(f(t+4*beside, 0)-f(t-4*beside, 0))*0.8+1e-12*unit
	}
	for _, i := range part.Interfaces() {
		level := i.Level.Compile("x1")
		var isolate func(span formula.Interval, depth int)
		isolate = func(span formula.Interval, depth int) {
			switch {
			case len(breaks) > 4*MaxBreaks || !level.Enclose(span).Holds(0):
			case depth < halvings:
				low, high := Param{}.halve(span)
				isolate(low, depth+1)
				isolate(high, depth+1)
			case (level.At(span.Low) > 0) != (level.At(span.High) > 0):
				t := bisect(func(t float64) float64 { return level.At(t) }, span.Low, span.High)
				t = shortest(t-1e-14*duration, t+1e-14*duration)
				if size := math.Abs(value(t, 0)); 4*beside < t && t < duration-4*beside && (differs(value, t, size) || differs(slope, t, size/duration)) {
					breaks = append(breaks, Instant{t, differs(value, t, size)})
				}
			}
		}
		isolate(formula.Interval{High: duration}, 0)
	}
	return distinctInstants(breaks, duration)
}

func distinctInstants(all []Instant, duration float64) (distinct []Instant) {
	slices.SortFunc(all, func(a, b Instant) int { return cmp.Compare(a.Time, b.Time) })
	for _, b := range all {
		if last := len(distinct) - 1; last >= 0 && b.Time-distinct[last].Time < 1e-12*duration {
			distinct[last].Jump = distinct[last].Jump || b.Jump
		} else {
			distinct = append(distinct, b)
		}
	}
	return distinct
}

// A Switch is a break in the middle case of a family.
type Switch struct {
	Instant
	At   *formula.Expr // its time in each case, which is exact if the formula compares t itself with something
	Size float64       // of the jump, or of that in the slope, over the largest of its kind
}

// Switches are those of one of the TimeParts, for the Snapshots.
func (p *Problem) Switches(part *formula.Expr) (switches []Switch) {
	values, beside, largest := p.Whole().Values(p.Whole().Middle()), 1e-9*p.Duration, map[bool]float64{}
	for _, b := range breaksOf(part.Bind(values), p.Duration) {
		s, f := Switch{Instant: b, At: formula.Number(b.Time)}, alongX1(part.Bind(values))
		if !b.Jump {
			f = f.Derivative("x1")
		}
		s.Size = function(f)(b.Time+beside, 0) - function(f)(b.Time-beside, 0)
		for _, i := range alongX1(part).Interfaces() {
			step := formula.Call(formula.Div, i.Level, i.Level.Derivative("x1")).Bind(map[string]float64{"x1": b.Time}) // Newton's
			if p.VaryingIn(step) != "" && math.Abs(function(step.Bind(values))(0, 0)) < beside {
				s.At = formula.Call(formula.Sub, s.At, step)
			}
		}
		switches, largest[b.Jump] = append(switches, s), max(largest[b.Jump], math.Abs(s.Size))
	}
	for i, s := range switches {
		switches[i].Size /= largest[s.Jump]
	}
	return switches
}
