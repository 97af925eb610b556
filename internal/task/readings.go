package task

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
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
	s.line("Misfit", "%s rms and %s at most, in the unit of y",
		right(func(r measure.Readings) float64 { return r.RMSMisfit }, fem.RMSMisfit),
		right(func(r measure.Readings) float64 { return r.MaxMisfit }, fem.MaxMisfit))
	s.line("State", "coldest %s %s; hottest %s %s",
		right(func(r measure.Readings) float64 { return r.StateMin }, span), place(p, fem.StateMinAt),
		right(func(r measure.Readings) float64 { return r.StateMax }, span), place(p, fem.StateMaxAt))

	b := fem.Balance
	heat := max(math.Abs(b.Control), math.Abs(b.Source), math.Abs(b.Reaction), math.Abs(b.Convection), math.Abs(b.Walls))
	for _, wall := range fem.Walls {
		heat = max(heat, math.Abs(*cmp.Or(wall, new(0.0))))
	}
	power := func(r measure.Readings) float64 { return r.ControlIntegral }
	if p.WallControl() {
		s.line("Power", "∫u = %s along the walls, whose heat includes it", right(power, max(math.Abs(fem.ControlIntegral), c.ControlNorm*math.Sqrt(p.Domain.Perimeter())/10)))
	} else {
		s.line("Power", "∫u = %s", right(power, cmp.Or(math.Abs(fem.ControlIntegral), heat)))
	}
	s.walls(p, fem, doubts, heat)
	s.balance(p, fem, doubts, heat)
}

// place names a point to about a hundredth of the domain, and its wall if it lies on one.
func place(p *problem.Problem, at *[2]float64) string {
	side, x := p.Domain.Bounds().Side(), geometry.Point{X1: at[0], X2: at[1]}
	text := fmt.Sprintf("near (%s, %s)", measure.Right(x.X1, side/2000, side), measure.Right(x.X2, side/2000, side))
	if _, depth := p.Domain.NearestWall(x); depth <= p.Domain.Allowance() {
		text += " on " + p.Stretches[p.StretchAt(x)].Name
	}
	return text
}

// walls names those with the most heat, in their own order, and adds up the rest.
func (s *summary) walls(p *problem.Problem, r, doubts measure.Readings, scale float64) {
	var finite, infinite []string
	for _, stretch := range p.Stretches {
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
	s.line("Walls", "heat in (+) or out (−): %s", strings.Join(parts, ", "))
	if len(infinite) > 0 {
		s.line("", "where g jumps, the heat through each of the two walls is infinite, and only their sum is not")
	}
}

// balance writes the terms that do not vanish, and their sum.
func (s *summary) balance(p *problem.Problem, r, doubts measure.Readings, scale float64) {
	b, doubt, walls := r.Balance, doubts.Balance.Walls, "walls"
	names, terms := []string{"control", "source", "reaction", "convection"}, []float64{b.Control, b.Source, -b.Reaction, -b.Convection}
	counted := map[string]bool{}
	for _, stretch := range p.Stretches {
		if name := stretch.Name; p.Conditions[stretch.Condition].Controlled() && !counted[name] && r.Walls[name] != nil {
			counted[name], names[0], walls = true, "controlled walls", "other walls"
			terms[0], b.Walls, doubt = terms[0]+*r.Walls[name], b.Walls-*r.Walls[name], doubt+*cmp.Or(doubts.Walls[name], new(0.0))
		}
	}
	names, terms = append(names, walls), append(terms, b.Walls)
	text := ""
	for k, term := range terms {
		if term != 0 || names[k] == walls {
			size, sign := measure.Right(math.Abs(term), doubt, scale), " + "
			if term < 0 && size != "0" {
				sign = " − "
			}
			text += fmt.Sprintf("%s%s (%s)", sign, size, names[k])
		}
	}
	s.line("Balance", "%s = %s", strings.TrimPrefix(strings.TrimSpace(text), "+ "), measure.Right(r.Balance.Sum(), doubt, scale))
}

// cheaper says so if γ is too large for the control to act.
func (s *summary) cheaper(c *store.Cheaper) {
	if c != nil {
		s.line("Note", "γ is so large that the control hardly acts: PINN_GAMMA=%g would bring the rms misfit down to about %.2g", c.Gamma, c.RMSMisfit)
	}
}
