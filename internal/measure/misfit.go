package measure

import (
	"math"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// misfit is |y − y_d|, and −∞ where nothing is tracked.
type misfit struct {
	in    *problem.Instance
	walls map[int]func(x1, x2, y float64) float64 // the tracking of each condition that has any
}

func newMisfit(in *problem.Instance) *misfit {
	m := &misfit{in, map[int]func(x1, x2, y float64) float64{}}
	for k, c := range in.Conditions {
		if c.Tracked() {
			m.walls[k] = in.WallLagrangian(k).Tracking.Func()
		}
	}
	return m
}

func (m *misfit) inCells(x geometry.Point, y float64) float64 {
	if m.in.Observe(x.X1, x.X2) > 0 {
		return math.Abs(y - m.in.Target(x.X1, x.X2))
	}
	return math.Inf(-1)
}

func (m *misfit) onWall(s problem.Stretch, x geometry.Point, y float64) float64 {
	if tracking := m.walls[s.Condition]; tracking != nil {
		return math.Sqrt(2 * tracking(x.X1, x.X2, y))
	}
	return math.Inf(-1)
}

// at reads the cells' data a hair inside the domain, since what they are on a wall alone is not tracked.
func (m *misfit) at(x geometry.Point, y float64) float64 {
	d := m.in.Domain
	if _, depth := d.NearestWall(x); depth > d.Allowance() {
		return m.inCells(x, y)
	}
	inside := math.Inf(-1)
	if moved := justInside(d, x); d.Distance(moved) > d.Allowance() {
		inside = m.inCells(moved, y)
	}
	return max(inside, m.onWall(m.in.Stretches[m.in.StretchAt(x)], x, y))
}
