package baseline

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/steps"
)

// zoneLaw is a zone's control at a time, given its free control.
func (s *solver) zoneLaw(zone int, t, free float64) float64 {
	lower, upper := s.zoning.boundsAt(zone, t)
	return min(max(shrink(free, s.Sparsity/s.Gamma), lower), upper)
}

// schedules integrates the zones' controls over time, by a rule so fine that their kinks need no step of their own.
type schedules struct {
	grid           *steps.Grid
	threshold      float64
	times, weights []float64
	basis          sheet // at each point of a step
	lower, upper   sheet
}

func (s *solver) newSchedules(g *steps.Grid) *schedules {
	const panels, points = 12, 4
	r := &schedules{grid: g, threshold: s.Sparsity / s.Gamma, basis: newSheet(panels*points, len(g.Nodes))}
	if !s.zoned() {
		return r
	}
	nodes, weights := steps.Gauss(points)
	for n := range g.Steps() {
		for k := range r.basis.rows() {
			at := (float64(k/points) + nodes[k%points]) / panels
			if r.times, r.weights = append(r.times, g.Ends[n]+at*g.Length(n)), append(r.weights, weights[k%points]/panels*g.Length(n)); n == 0 {
				g.Values(r.basis.row(k), at)
			}
		}
	}
	r.lower, r.upper = newSheet(len(s.Zones), len(r.times)), newSheet(len(s.Zones), len(r.times))
	for z := range s.Zones {
		for k, t := range r.times {
			r.lower.row(z)[k], r.upper.row(z)[k] = s.zoning.boundsAt(z, t)
		}
	}
	return r
}

// step is the one in which a point lies.
func (r *schedules) step(point int) int { return point / r.basis.rows() }

// atPoints interpolates a sheet on the grid.
func (r *schedules) atPoints(s sheet) sheet {
	values := newSheet(s.rows(), max(1, len(r.times)))
	for z := range s.rows() {
		for k := range r.times {
			values.row(z)[k] = floats.Dot(r.grid.On(s.row(z), r.step(k)), r.basis.row(k%r.basis.rows()))
		}
	}
	return values
}

// projected is the converse: the L² projection onto the grid.
func (r *schedules) projected(values sheet) sheet {
	s := newSheet(values.rows(), len(r.grid.Times))
	for z := range s.rows() {
		for k, w := range r.weights {
			floats.AddScaled(r.grid.On(s.row(z), r.step(k)), w*values.row(z)[k], r.basis.row(k%r.basis.rows()))
		}
		floats.Div(s.row(z), r.grid.Weights)
	}
	return s
}

// law returns the controls at the points, and their slopes by the free controls.
func (r *schedules) law(free sheet) (u, slopes sheet) {
	u = r.atPoints(free)
	slopes = u.zeros()
	for i, v := range u.values {
		shrunk := shrink(v, r.threshold)
		if u.values[i] = min(max(shrunk, r.lower.values[i]), r.upper.values[i]); u.values[i] == shrunk && math.Abs(v) >= r.threshold && r.lower.values[i] < r.upper.values[i] {
			slopes.values[i] = 1
		}
	}
	return u, slopes
}

func (r *schedules) controls(free sheet) sheet {
	u, _ := r.law(free)
	return r.projected(u)
}

// integral is ∫∫ f(u) over the zones and the duration.
func (r *schedules) integral(u sheet, sizes []float64, f func(u float64) float64) (sum float64) {
	for z, size := range sizes {
		for k, w := range r.weights {
			sum += size * w * f(u.row(z)[k])
		}
	}
	return sum
}

func square(v float64) float64 { return v * v }
