package tessellation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/problem"
)

// A Line is the nodes along a stretch of wall, in order.
type Line struct {
	problem.Stretch
	Nodes []point
}

// trace returns a line on each stretch that has a control or a target. It halves their segments until linear
// interpolation of the state and the control is within the tolerance, or there is no more room.
func trace(s Solution, tolerance float64) (lines []Line, _ error) {
	const first, mostHalvings = 32, 20
	var fractions [][]float64 // of each line: its nodes, and between them its segments' middles
	for _, stretch := range s.Stretches {
		if c := s.Conditions[stretch.Condition]; c.Controlled() || c.Tracked() {
			end := min(2*s.WallReach()/s.Arc(stretch).Length(), 0.01) // at the very end, the control may be the next stretch's
			lines, fractions = append(lines, Line{Stretch: stretch}), append(fractions, floats.Span(make([]float64, 2*first+1), end, 1-end))
		}
	}
	for round := 0; lines != nil; round++ {
		var all []point
		for k, line := range lines {
			for _, t := range fractions[k] {
				all = append(all, s.Arc(line.Stretch).At(t))
			}
		}
		var snapshots []graph.Fields
		for _, fields := range s.Snapshots {
			f, err := fields(all)
			if err != nil {
				return nil, err
			}
			snapshots = append(snapshots, f)
		}
		from, done := 0, true
		for k, t := range fractions {
			lines[k].Nodes = all[from:][:len(t)]
			for i := 1; i < len(t); i += 2 {
				bend := func(v []float64) float64 { return math.Abs(v[from+i] - (v[from+i-1]+v[from+i+1])/2) }
				if slices.ContainsFunc(snapshots, func(f graph.Fields) bool {
					return bend(f.State) > tolerance*s.Size.State.L2 || bend(f.Control) > tolerance*s.Size.Control.L2
				}) {
					fractions[k], done = append(fractions[k], (t[i-1]+t[i])/2, (t[i]+t[i+1])/2), false
				}
			}
			slices.Sort(fractions[k])
			from += len(t)
		}
		if done || round == mostHalvings || len(all) > s.room()/8 {
			break
		}
	}
	return lines, nil
}
