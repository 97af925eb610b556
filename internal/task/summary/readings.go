package summary

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/digits"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/task/describe"
)

// readings writes a case in the user's terms, to the digits that are the optimum's. The values may be a model's.
func (s *Text) readings(p *problem.Problem, own measure.Readings, c store.BaselineCase) {
	fem, uncertainties := c.Readings, *cmp.Or(c.Uncertainties, new(measure.Readings))
	known := func(of func(measure.Readings) float64, scale float64) string {
		return digits.Significant(of(own), math.Abs(of(own)-of(fem))+of(uncertainties), scale)
	}
	if p.Family() {
		s.Line("Case", "%s, as follows; %s has the others", describe.Case(c.Gamma, c.Params), store.ReportFile)
	}
	span := max(fem.StateMax-fem.StateMin, 1e-3*math.Abs(fem.StateMax))
	// No scale is below a millionth of what the state's level gives, so that rounding errors have no digits.
	least := 1e-6 * max(math.Abs(fem.StateMin), math.Abs(fem.StateMax))
	during := describe.OverTime(p, " over the duration")
	if p.TracksOnlyEnd() {
		during = " at the end"
	}
	s.Line("Misfit", "%s rms and %s at most%s, %s",
		known(func(r measure.Readings) float64 { return r.RMSMisfit }, max(fem.RMSMisfit, least)),
		known(func(r measure.Readings) float64 { return r.MaxMisfit }, max(fem.MaxMisfit, least)), during, describe.MisfitUnit(p))
	if fem.FinalMisfit != nil && !p.TracksOnlyEnd() {
		final, target := func(r measure.Readings) float64 { return *cmp.Or(r.FinalMisfit, new(0.0)) }, "target"
		if p.TracksEnd() {
			target = "final target"
		}
		s.Line("", "%s rms from the %s at the end", known(final, max(*fem.FinalMisfit, least)), target)
	}
	s.sensors(own.WorstSensors)
	s.Line("State", "coldest %s %s; hottest %s %s",
		known(func(r measure.Readings) float64 { return r.StateMin }, span), place(p, fem.StateMinAt)+when(p, fem.StateMinTime),
		known(func(r measure.Readings) float64 { return r.StateMax }, span), place(p, fem.StateMaxAt)+when(p, fem.StateMaxTime))

	label, integral, duration := "Power", "∫u", 1.0
	if p.Evolves() {
		label, integral, duration = "Energy", "∬u", p.Duration
	}
	leastHeat := least * conductivity(p) * duration
	heat := max(largestHeat(fem), leastHeat)
	power, length := func(r measure.Readings) float64 { return r.ControlIntegral }, geometry.Length(p.Arcs(problem.Condition.Controlled))*duration
	onWalls := max(math.Abs(fem.ControlIntegral), c.ControlNorm*math.Sqrt(p.Domain.Perimeter()*duration)/10)
	supplied := func(scale float64, where string) {
		mean := known(func(r measure.Readings) float64 { return r.ControlIntegral / duration }, scale/duration)
		s.Line(label, "%s = %s%s%s", integral, known(power, scale), describe.OverTime(p, " over the duration, a mean power of "+mean), where)
	}
	switch {
	case !p.WallControl():
		supplied(max(cmp.Or(math.Abs(fem.ControlIntegral), heat), leastHeat), "")
	case describe.ScalesControl(p) && p.Zones != nil: // their table says it
	case describe.ScalesControl(p):
		s.Line("Control", "mean u = %s along the controlled walls", known(func(r measure.Readings) float64 { return r.ControlIntegral / length }, onWalls/length))
	default:
		supplied(max(onWalls, leastHeat), " along the walls, whose heat includes it")
	}
	s.zones(p, own.Zones, fem.Zones, uncertainties.Zones)
	s.support(p, own.Support)
	s.walls(p, fem, uncertainties, heat)
	s.balance(p, fem, uncertainties, heat)
}

// support says where a sparse control acts.
func (s *Text) support(p *problem.Problem, support *measure.Support) {
	const named = 8
	whole := "domain"
	if p.WallControl() {
		whole = "controlled walls"
	}
	switch {
	case support == nil:
		return
	case support.Share == 0 && len(support.Patches) == 0:
		s.Line("Support", "the control is zero everywhere, as no place is worth its price: lower PINN_SPARSITY for one that acts")
		return
	}
	s.Line("Support", "the control acts on %.3g%% of the %s%s", 100*support.Share, whole, describe.OverTime(p, ", in the mean over time"))
	for _, patch := range support.Patches[:min(len(support.Patches), named)] {
		var box []string
		for _, x := range patch.Box {
			box = append(box, coordinate(p, x))
		}
		s.Line("", "∫u ≈ %.2g within rect(%s), most %s", patch.Integral, strings.Join(box, ", "), place(p, &patch.At))
	}
	if more := len(support.Patches) - named; more > 0 {
		s.Line("", "and on %d weaker patches in %s", more, store.ReportFile)
	}
}

// coordinate is rounded to about a hundredth of the domain.
func coordinate(p *problem.Problem, x float64) string {
	side := p.Domain.Bounds().Side()
	return digits.Significant(x, side/2000, side)
}

// place names a point, and its wall if it lies on one: at a corner, the fixed one.
func place(p *problem.Problem, at *[2]float64) string {
	x := geometry.Point{X1: at[0], X2: at[1]}
	text := fmt.Sprintf("near (%s, %s)", coordinate(p, x.X1), coordinate(p, x.X2))
	if _, depth := p.Domain.NearestWall(x); depth <= p.Domain.Allowance() {
		on := p.Stretches[p.StretchAt(x)]
		for _, s := range p.Stretches {
			if !p.Conditions[on.Condition].Fixed() && p.Conditions[s.Condition].Fixed() && p.Arc(s).Distance(x) <= p.Domain.Allowance() {
				on = s
			}
		}
		text += " on " + on.Name
	}
	return text
}

// when names a time, to about a thousandth of the duration. It is nil in a stationary problem.
func when(p *problem.Problem, t *float64) string {
	if t == nil {
		return ""
	}
	return " at t ≈ " + digits.Roughly(*t, p.Duration)
}

// actingGamma says so if γ is too large for the control to act.
func (s *Text) actingGamma(c *store.ActingGamma) {
	if c != nil {
		s.Line("Note", "γ is so large that the control hardly acts: PINN_GAMMA=%g would bring the rms misfit down to about %.2g", c.Gamma, c.RMSMisfit)
	}
}

// sensors names those that are fitted worst.
func (s *Text) sensors(worst []measure.SensorMisfit) {
	const named = 3
	var parts []string
	for _, sensor := range worst[:min(len(worst), named)] {
		name := fmt.Sprintf("%.40q ", sensor.Name)
		if sensor.Name == "" {
			name = ""
		}
		parts = append(parts, fmt.Sprintf("%+.3g at %s(%.6g, %.6g)", sensor.Misfit, name, sensor.At[0], sensor.At[1]))
	}
	if parts != nil {
		s.Line("Sensors", "the state is furthest above (+) or below (−) a reading by %s", strings.Join(parts, ", "))
	}
}
