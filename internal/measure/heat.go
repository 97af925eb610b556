package measure

import (
	"cmp"
	"maps"
	"slices"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// heatBy adds up the stretches of each group. Where g jumps, infinitely much heat flows from one side to the other,
// which cancels only if both are in one group.
func heatBy[Group comparable](in *problem.Instance, heat []float64, groupOf func(problem.Stretch) Group) map[Group]*float64 {
	sums := map[Group]*float64{}
	for k, s := range in.Stretches {
		group := groupOf(s)
		sums[group] = cmp.Or(sums[group], new(0.0))
		*sums[group] += heat[k]
	}
	for _, b := range breaksEver(in) {
		var groups []Group
		for _, s := range in.Stretches {
			if b.Jump && in.Arc(s).Distance(b.At) <= in.Domain.Allowance() && !slices.Contains(groups, groupOf(s)) {
				groups = append(groups, groupOf(s))
			}
		}
		if len(groups) > 1 {
			sums[groups[0]], sums[groups[1]] = nil, nil
		}
	}
	return sums
}

// breaksEver returns the breaks of g. Over time, they may come and go.
func breaksEver(in *problem.Instance) []problem.Break {
	const mostTimes, share = 32, 0.382 // off the middle, where a symmetric wave passes through 0
	e := in.Evolution
	if e == nil || !slices.ContainsFunc(e.WallValues(), func(g *formula.Expr) bool { return g.Uses(problem.Time) }) {
		return in.Breaks()
	}
	var breaks []problem.Break
	knots := e.Knots()
	for k, stride := 1, len(knots)/mostTimes|1; k < len(knots); k += stride { // an odd one, for data that switch on and off
		breaks = append(breaks, e.Snapshot(knots[k-1]+share*(knots[k]-knots[k-1])).Breaks()...)
	}
	return breaks
}

func heatByName(in *problem.Instance, heat []float64) map[string]*float64 {
	return heatBy(in, heat, func(s problem.Stretch) string { return s.Name })
}

// heatByPart leaves out the walls that have one condition.
func heatByPart(in *problem.Instance, heat []float64) map[string]map[string]*float64 {
	type part struct{ wall, condition string }
	walls := map[string]map[string]*float64{}
	for p, sum := range heatBy(in, heat, func(s problem.Stretch) part { return part{s.Name, in.Conditions[s.Condition].Name} }) {
		if walls[p.wall] == nil {
			walls[p.wall] = map[string]*float64{}
		}
		walls[p.wall][p.condition] = sum
	}
	maps.DeleteFunc(walls, func(_ string, parts map[string]*float64) bool { return len(parts) == 1 })
	return walls
}

func controlledHeat(in *problem.Instance, heat []float64) (sum float64) {
	for k, s := range in.Stretches {
		if in.Conditions[s.Condition].Controlled() {
			sum += heat[k]
		}
	}
	return sum
}
