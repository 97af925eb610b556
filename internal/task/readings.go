package task

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// mostWalls limits the walls that a summary names. The report has them all.
const mostWalls = 8

// readings writes a case in the user's terms, to the digits that are the optimum's. The values may be a model's.
func (s *summary) readings(p *problem.Problem, own measure.Readings, c store.BaselineCase) {
	fem, doubts := c.Readings, *cmp.Or(c.Doubts, new(measure.Readings))
	right := func(of func(measure.Readings) float64, scale float64) string {
		return measure.Right(of(own), math.Abs(of(own)-of(fem))+of(doubts), scale)
	}
	if p.Family() {
		s.line("Case", "%s, as follows; %s has the others", describeCase(c.Gamma, c.Params), store.ReportFile)
	}
	span := max(fem.StateMax-fem.StateMin, 1e-3*math.Abs(fem.StateMax))
	// No scale is below a millionth of what the state's level gives, so that rounding errors have no digits.
	least := 1e-6 * max(math.Abs(fem.StateMin), math.Abs(fem.StateMax))
	during := overTime(p, " over the duration")
	if p.TracksOnlyEnd() {
		during = " at the end"
	}
	s.line("Misfit", "%s rms and %s at most%s, %s",
		right(func(r measure.Readings) float64 { return r.RMSMisfit }, max(fem.RMSMisfit, least)),
		right(func(r measure.Readings) float64 { return r.MaxMisfit }, max(fem.MaxMisfit, least)), during, misfitUnit(p))
	if fem.FinalMisfit != nil && !p.TracksOnlyEnd() {
		final, target := func(r measure.Readings) float64 { return *cmp.Or(r.FinalMisfit, new(0.0)) }, "target"
		if p.TracksEnd() {
			target = "final target"
		}
		s.line("", "%s rms from the %s at the end", right(final, max(*fem.FinalMisfit, least)), target)
	}
	s.sensors(own.WorstSensors)
	s.line("State", "coldest %s %s; hottest %s %s",
		right(func(r measure.Readings) float64 { return r.StateMin }, span), place(p, fem.StateMinAt)+when(p, fem.StateMinTime),
		right(func(r measure.Readings) float64 { return r.StateMax }, span), place(p, fem.StateMaxAt)+when(p, fem.StateMaxTime))

	label, integral, duration := "Power", "∫u", 1.0
	if p.Evolves() {
		label, integral, duration = "Energy", "∬u", p.Duration
	}
	leastHeat := least * conductivity(p) * duration
	heat := max(largestHeat(fem), leastHeat)
	power, length := func(r measure.Readings) float64 { return r.ControlIntegral }, geometry.Length(p.Arcs(problem.Condition.Controlled))*duration
	onWalls := max(math.Abs(fem.ControlIntegral), c.ControlNorm*math.Sqrt(p.Domain.Perimeter()*duration)/10)
	supplied := func(scale float64, where string) {
		mean := right(func(r measure.Readings) float64 { return r.ControlIntegral / duration }, scale/duration)
		s.line(label, "%s = %s%s%s", integral, right(power, scale), overTime(p, " over the duration, a mean power of "+mean), where)
	}
	switch {
	case !p.WallControl():
		supplied(max(cmp.Or(math.Abs(fem.ControlIntegral), heat), leastHeat), "")
	case scalesControl(p) && p.Zones != nil: // their table says it
	case scalesControl(p):
		s.line("Control", "mean u = %s along the controlled walls", right(func(r measure.Readings) float64 { return r.ControlIntegral / length }, onWalls/length))
	default:
		supplied(max(onWalls, leastHeat), " along the walls, whose heat includes it")
	}
	s.zones(p, own.Zones, fem.Zones, doubts.Zones)
	s.support(p, own.Support)
	s.walls(p, fem, doubts, heat)
	s.balance(p, fem, doubts, heat)
}

// scalesControl reports whether a flux has u with a factor other than 1, so that u is no heat.
func scalesControl(p *problem.Problem) bool {
	return slices.ContainsFunc(p.Conditions, func(c problem.Condition) bool {
		if !c.Controlled() {
			return false
		}
		factor := c.Flux.Formula.Derivative(problem.Control)
		if c.Zoning.Formula != nil && factor.Op == formula.Cond { // it is 0 outside the zones
			factor = factor.Args[1]
		}
		value, constant := factor.Constant()
		return !constant || value != 1
	})
}

// support says where a sparse control acts.
func (s *summary) support(p *problem.Problem, support *measure.Support) {
	const named = 8
	whole := "domain"
	if p.WallControl() {
		whole = "controlled walls"
	}
	switch {
	case support == nil:
		return
	case support.Share == 0 && len(support.Patches) == 0:
		s.line("Support", "the control is zero everywhere, as no place is worth its price: lower PINN_SPARSITY for one that acts")
		return
	}
	s.line("Support", "the control acts on %.3g%% of the %s%s", 100*support.Share, whole, overTime(p, ", in the mean over time"))
	for _, patch := range support.Patches[:min(len(support.Patches), named)] {
		var box []string
		for _, x := range patch.Box {
			box = append(box, coordinate(p, x))
		}
		s.line("", "∫u ≈ %.2g within rect(%s), most %s", patch.Integral, strings.Join(box, ", "), place(p, &patch.At))
	}
	if more := len(support.Patches) - named; more > 0 {
		s.line("", "and on %d weaker patches in %s", more, store.ReportFile)
	}
}

// conductivity is about the largest κ.
func conductivity(p *problem.Problem) (most float64) {
	for _, m := range p.Materials {
		most = max(most, m.Diffusion.Bind(p.Values(p.Middle())).Func()(m.Inside.X1, m.Inside.X2, 0))
	}
	return most
}

func largestHeat(r measure.Readings) float64 {
	b := r.Balance
	most := floats.Norm([]float64{b.Control, b.Source, b.Reaction, b.Convection, b.Walls, b.ControlledWalls, b.Stored}, math.Inf(1))
	for _, group := range append(slices.Collect(maps.Values(r.Parts)), r.Walls) {
		for _, heat := range group {
			most = max(most, math.Abs(*cmp.Or(heat, new(0.0))))
		}
	}
	return most
}

// asTyped puts a polygon's sides in the order of their numbers, whichever way round it goes.
func asTyped(stretches []problem.Stretch) []problem.Stretch {
	number := func(s problem.Stretch) int {
		if n, err := strconv.Atoi(strings.TrimPrefix(s.Name, "side")); err == nil {
			return n
		}
		return math.MaxInt
	}
	return slices.SortedStableFunc(slices.Values(stretches), func(a, b problem.Stretch) int { return cmp.Compare(number(a), number(b)) })
}

// coordinate is rounded to about a hundredth of the domain.
func coordinate(p *problem.Problem, x float64) string {
	side := p.Domain.Bounds().Side()
	return measure.Right(x, side/2000, side)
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
	return " at t ≈ " + measure.Roughly(*t, p.Duration)
}

// walls names those with the most heat, in their own order, and adds up the rest.
func (s *summary) walls(p *problem.Problem, r, doubts measure.Readings, scale float64) {
	var finite, infinite []string
	for _, stretch := range asTyped(p.Stretches) {
		switch name := stretch.Name; {
		case slices.Contains(finite, name) || slices.Contains(infinite, name):
		case r.Walls[name] == nil:
			infinite = append(infinite, name)
		default:
			finite = append(finite, name)
		}
	}
	named := slices.SortedStableFunc(slices.Values(finite), func(a, b string) int { return cmp.Compare(math.Abs(*r.Walls[b]), math.Abs(*r.Walls[a])) })
	if len(named) > mostWalls {
		named = named[:mostWalls/2]
	}
	var parts []string
	rest, restDoubt := r.Balance.Walls, doubts.Balance.Walls
	for _, name := range finite {
		if heat, doubt := *r.Walls[name], *cmp.Or(doubts.Walls[name], new(0.0)); slices.Contains(named, name) {
			parts, rest, restDoubt = append(parts, name+" "+measure.Right(heat, doubt, scale)), rest-heat, restDoubt+doubt
		}
	}
	switch together := measure.Right(rest, restDoubt, scale); {
	case len(named) < len(finite) || len(infinite) > mostWalls:
		parts = append(parts, fmt.Sprintf("the other %d together %s", len(finite)+len(infinite)-len(named), together))
	case len(infinite) > 0:
		parts = append(parts, strings.Join(infinite, " + ")+" "+together)
	}
	s.line("Walls", "heat in (+) or out (−)%s: %s", overTime(p, " over the duration"), strings.Join(parts, ", "))
	if len(infinite) > 0 {
		s.line("", "where g jumps, the heat through each of the two walls is infinite, and only their sum is not")
	}
	cut := slices.DeleteFunc(slices.Concat(finite, infinite), func(name string) bool { return r.Parts[name] == nil })
	for _, name := range cut[:min(len(cut), mostWalls)] {
		s.line("", "parts of %s: %s", name, partsOf(r.Parts[name], doubts.Parts[name], scale))
	}
	if len(cut) > mostWalls {
		s.line("", "%s has the parts of %d more", store.ReportFile, len(cut)-mostWalls)
	}
}

// partsOf lists a wall's heat under each of its conditions.
func partsOf(heat, doubts map[string]*float64, scale float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(heat)) {
		size := "infinite"
		if heat[name] != nil {
			size = measure.Right(*heat[name], *cmp.Or(doubts[name], new(0.0)), scale)
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", size, name))
	}
	if len(parts) > mostWalls {
		parts = append(parts[:mostWalls], fmt.Sprintf("and %d more", len(parts)-mostWalls))
	}
	return strings.Join(parts, ", ")
}

// balance writes the terms that do not vanish, and their sum.
func (s *summary) balance(p *problem.Problem, r, doubts measure.Readings, scale float64) {
	b, doubt, walls := r.Balance, doubts.Balance.Walls, "walls"
	names, terms := []string{"control", "source", "reaction", "convection"}, []float64{b.Control, b.Source, -b.Reaction, -b.Convection}
	if p.WallControl() {
		names[0], walls = "controlled walls", "other walls"
		terms[0], b.Walls, doubt = b.ControlledWalls, b.Walls-b.ControlledWalls, doubt+doubts.Balance.ControlledWalls
	}
	names, terms = append(names, walls, "stored"), append(terms, b.Walls, -b.Stored)
	text := ""
	for k, term := range terms {
		if term != 0 || names[k] == walls {
			size, sign := measure.Right(math.Abs(term), doubt, scale), " + "
			if term < 0 && strings.Fields(size)[0] != "0" {
				sign = " − "
			}
			text += fmt.Sprintf("%s%s (%s)", sign, size, names[k])
		}
	}
	if rest, negative := strings.CutPrefix(text, " − "); negative {
		text = "−" + rest
	}
	s.line("Balance", "%s = %s", strings.TrimPrefix(text, " + "), measure.Right(r.Balance.Sum(), doubt, scale))
}

// cheaper says so if γ is too large for the control to act.
func (s *summary) cheaper(c *store.Cheaper) {
	if c != nil {
		s.line("Note", "γ is so large that the control hardly acts: PINN_GAMMA=%g would bring the rms misfit down to about %.2g", c.Gamma, c.RMSMisfit)
	}
}
