package summary

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/digits"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/describe"
)

// mostWalls limits the walls that a summary names. The report has them all.
const mostWalls = 8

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

// walls names those with the most heat, in their own order, and adds up the rest.
func (s *Text) walls(p *problem.Problem, r, uncertainties measure.Readings, scale float64) {
	var finite, infinite []string
	for _, stretch := range describe.InTypedOrder(p.Stretches) {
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
	rest, restUncertainty := r.Balance.Walls, uncertainties.Balance.Walls
	for _, name := range finite {
		if heat, uncertainty := *r.Walls[name], *cmp.Or(uncertainties.Walls[name], new(0.0)); slices.Contains(named, name) {
			parts, rest, restUncertainty = append(parts, name+" "+digits.Significant(heat, uncertainty, scale)), rest-heat, restUncertainty+uncertainty
		}
	}
	switch together := digits.Significant(rest, restUncertainty, scale); {
	case len(named) < len(finite) || len(infinite) > mostWalls:
		parts = append(parts, fmt.Sprintf("the other %d together %s", len(finite)+len(infinite)-len(named), together))
	case len(infinite) > 0:
		parts = append(parts, strings.Join(infinite, " + ")+" "+together)
	}
	s.Line("Walls", "heat in (+) or out (−)%s: %s", describe.OverTime(p, " over the duration"), strings.Join(parts, ", "))
	if len(infinite) > 0 {
		s.Line("", "where g jumps, the heat through each of the two walls is infinite, and only their sum is not")
	}
	cut := slices.DeleteFunc(slices.Concat(finite, infinite), func(name string) bool { return r.Parts[name] == nil })
	for _, name := range cut[:min(len(cut), mostWalls)] {
		s.Line("", "parts of %s: %s", name, partsOf(r.Parts[name], uncertainties.Parts[name], scale))
	}
	if len(cut) > mostWalls {
		s.Line("", "%s has the parts of %d more", store.ReportFile, len(cut)-mostWalls)
	}
}

// partsOf lists a wall's heat under each of its conditions.
func partsOf(heat, uncertainties map[string]*float64, scale float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(heat)) {
		size := "infinite"
		if heat[name] != nil {
			size = digits.Significant(*heat[name], *cmp.Or(uncertainties[name], new(0.0)), scale)
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", size, name))
	}
	if len(parts) > mostWalls {
		parts = append(parts[:mostWalls], fmt.Sprintf("and %d more", len(parts)-mostWalls))
	}
	return strings.Join(parts, ", ")
}

// balance writes the terms that do not vanish, and their sum.
func (s *Text) balance(p *problem.Problem, r, uncertainties measure.Readings, scale float64) {
	b, uncertainty, walls := r.Balance, uncertainties.Balance.Walls, "walls"
	names, terms := []string{"control", "source", "reaction", "convection"}, []float64{b.Control, b.Source, -b.Reaction, -b.Convection}
	if p.WallControl() {
		names[0], walls = "controlled walls", "other walls"
		terms[0], b.Walls, uncertainty = b.ControlledWalls, b.Walls-b.ControlledWalls, uncertainty+uncertainties.Balance.ControlledWalls
	}
	names, terms = append(names, walls, "stored"), append(terms, b.Walls, -b.Stored)
	text := ""
	for k, term := range terms {
		if term != 0 || names[k] == walls {
			size, sign := digits.Significant(math.Abs(term), uncertainty, scale), " + "
			if term < 0 && strings.Fields(size)[0] != "0" {
				sign = " − "
			}
			text += fmt.Sprintf("%s%s (%s)", sign, size, names[k])
		}
	}
	if rest, negative := strings.CutPrefix(text, " − "); negative {
		text = "−" + rest
	}
	s.Line("Balance", "%s = %s", strings.TrimPrefix(text, " + "), digits.Significant(r.Balance.Sum(), uncertainty, scale))
}
