package baseline

import (
	"math"
	"slices"

	"pinnoc/internal/problem/formula"

	"gonum.org/v1/gonum/floats"
)

// objectiveOverTime is integrateObjective.
func (s *solver) objectiveOverTime(f *field) objective {
	on := f.trajectory
	sum := s.costs(f, on, nil)
	if s.zoned() {
		law := s.newSchedules(on.grid)
		u, _ := law.law(on.free)
		sum.control, sum.effort = law.integral(u, f.sizes, square), s.Sparsity*law.integral(u, f.sizes, math.Abs)
	}
	if s.Evolution.TracksEnd() {
		final := s.costs(f, s.at(on, s.Evolution.Duration), s.ends)
		sum.tracking, sum.tracked, sum.state = sum.tracking+final.tracking, sum.tracked+final.tracked, sum.state+final.state*final.tracked/s.Domain.Area()/s.weight
	}
	sum.effort, sum.unseen = sum.effort+s.Gamma/2*sum.control, s.weight*f.unseen*s.Evolution.Duration
	if s.Evolution.Moving() {
		sum.firstOrder = sum.value()
	}
	return sum
}

// costs integrates those of the cells and the walls, or else those of some other equations in the cells.
func (s *solver) costs(f *field, on *trajectory, other *equations) (sum objective) {
	prisms := s.newPrisms(f, on)
	for _, part := range inRuns(s, len(f.Mesh.Triangles), func(worker, t int, o *objective) {
		c, byTime := prisms[worker], make([]float64, len(on.times))
		integral := func(f, g []float64) float64 {
			clear(byTime)
			c.addIntegrals(byTime, f, g)
			return floats.Dot(byTime, on.weights)
		}
		c.Move(t)
		pieces := s.piecesOf(c.cell, s.dataRule(c.cell, nil))
		if other == nil {
			pieces = append(pieces, s.wallPieces(c.cell)...)
		}
		c.windows(nil, func() {
			for _, p := range pieces {
				if c.use(&p); other != nil {
					p.equations = other
				}
				v := c.evaluate(p.cost)
				o.tracking, o.effort, o.control, o.tracked = o.tracking+integral(v[0], nil), o.effort+integral(v[1], nil), o.control+integral(v[2], v[2]), o.tracked+integral(v[4], nil)
				if !c.OnSide() {
					o.mass, o.state = o.mass+integral(v[3], nil), o.state+integral(v[3], v[3])
				}
			}
		})
	}) {
		sum.merge(part, s.weight)
	}
	return sum
}

// measureHeat keeps what enters through the walls at each time. At the fixed nodes that is the residual of the state equation.
// It is the last use of the system.
func (sys *evolvingSystem) measureHeat() {
	on := sys.trajectory
	on.held, on.passed = newSheet(sys.Total-sys.Free, len(on.times)), newSheet(len(sys.Stretches), len(on.times))
	if sys.HasFixed() {
		sys.skeleton.narrow(func(t int) bool { return int(slices.Max(sys.Nodes(t))) >= sys.Free })
		floats.ScaleTo(on.held.values, 1/sys.root, sys.residual()[adjoint].values[sys.Free*len(on.times):])
		for i := range on.held.rows() {
			floats.Div(on.held.row(i), on.weights)
		}
	}
	c := sys.prisms[0]
	for t := range sys.Mesh.Triangles {
		if sys.flux[t] == nil {
			continue
		}
		c.Move(t)
		for _, p := range sys.wallPieces(c.cell) {
			c.use(&p)
			c.windows(nil, func() { c.addIntegrals(on.passed.row(p.side.stretch), c.evaluate(p.whole.pointwise)[adjoint], nil) })
		}
	}
	floats.Scale(-1/sys.root, on.passed.values)
}

// heatOf returns that of each stretch, for a sum over the times such as their integral or the value at one.
func (s *solver) heatOf(f *field, sum func(row []float64) float64) []float64 {
	on, summed := f.trajectory, *f
	rows := func(x sheet) []float64 {
		return x.mapRows(s.pool, 1, func(dst, row []float64) { dst[0] = sum(row) }).values
	}
	summed.x = make([]pair, f.Total)
	for i, y := range rows(on.x[state]) {
		summed.x[i].Y = y
	}
	heat := rows(on.passed)
	s.shareOut(heat, rows(on.held), &summed)
	return heat
}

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
			local[i].merge(unseen{u.squares.times(share), u.objective * share})
		}
	}
	return local
}
