package baseline

import (
	"slices"

	"pinnoc/baseline/steps"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
)

// oscillationOverTime is the mean of the oscillation at a few times. A stationary response is the larger.
func (s *solver) oscillationOverTime(f *field) []unseen {
	local := make([]unseen, len(f.Mesh.Triangles))
	rough := slices.ContainsFunc(f.all.patches, func(p []patch) bool { return p != nil }) || s.roughness.mixed != nil
	moves := s.cells.timedLoad().moves()
	placed := slices.ContainsFunc(s.Evolution.WallValues(), func(g *formula.Expr) bool { return uses(g, "x1", "x2") })
	if !rough && !placed && !moves && !s.HasFlux() && !s.reactive() {
		return local
	}
	times := s.sampleTimes(f.trajectory.grid.Ends)
	for k, t := range times {
		from, to := 0.0, s.Evolution.Duration
		if k > 0 {
			from = (times[k-1] + t) / 2
		}
		if k+1 < len(times) {
			to = (t + times[k+1]) / 2
		}
		share := (to - from) / s.Evolution.Duration
		now := s.snapshot(f, t)
		if moves {
			now.all = s.sampledPartition(f, t)
		}
		for i, u := range s.moment(t).oscillation(now) {
			local[i].merge(unseen{u.times(share), u.objective * share})
		}
	}
	s.addFineEnds(local, f)
	return local
}

// addFineEnds adds what the initial state and the final target hold beyond the elements' polynomials. A wave of that lasts for about the time that heat takes to cross it.
func (s *solver) addFineEnds(local []unseen, f *field) {
	duration := s.Evolution.Duration
	s.eachTriangle(f, func(c *cell) {
		rule := s.dataRule(c, nil)
		if rule == c.Gauss() {
			return
		}
		c.Use(rule)
		loads := c.evaluate(s.ends.load.pointwise, nil)
		fine := c.pairs(loads[state], loads[adjoint])
		c.RemoveProjection(fine)
		for q, length := range c.waveLengths(rule) {
			p := c.Points[q]
			share := c.Weights[q] * min(1, s.crossing(p, length)/2/duration)
			y, adjoint := fine[q].Q/s.capacity, fine[q].Y/(s.root*s.capacity)
			local[c.Triangle].add(share, y, s.Acts(p.X1, p.X2)*adjoint, adjoint)
			local[c.Triangle].objective += share * (y*y + adjoint*adjoint)
		}
	})
}

// withFlashes adds knots where data that move are far larger than at any node nearby, as interval arithmetic shows.
func (s *solver) withFlashes(knots []float64) []float64 {
	const halvings, most, excess = 24, 100, 10
	box, basis := s.Domain.Bounds(), steps.NewBasis(3)
	x1, x2 := formula.Interval{Low: box.Min.X1, High: box.Max.X1}, formula.Interval{Low: box.Min.X2, High: box.Max.X2}
	data, limit := s.Evolution.WallValues(), len(knots)+most
	for _, e := range s.integrals() {
		data = append(data, e.timedLoad().moving.formulas...)
	}
	for _, e := range data {
		_, rest := separate(e)
		for _, term := range summands(rest) {
			if !timed(term) || usesSamples(term) {
				continue
			}
			program := term.Compile("x1", "x2", problem.Time)
			size := func(from, to float64) float64 {
				return program.Enclose(x1, x2, formula.Interval{Low: from, High: to}).Magnitude()
			}
			least := 1e-6 * size(0, s.Evolution.Duration)
			var search func(from, to float64, depth int)
			search = func(from, to float64, depth int) {
				largest, seen := least, least // by two nodes: what one alone sees, the steps' own may miss
				for _, node := range basis.Nodes {
					v := size(from+node*(to-from), from+node*(to-from))
					largest, seen = max(largest, v), max(seen, min(largest, v))
				}
				if middle := (from + to) / 2; size(from, to) > excess*seen && depth < halvings && len(knots) < limit {
					knots = append(knots, middle)
					search(from, middle, depth+1)
					search(middle, to, depth+1)
				}
			}
			for k, before := 1, knots; k < len(before); k++ {
				search(before[k-1], before[k], 0)
			}
			slices.Sort(knots)
		}
	}
	return knots
}
