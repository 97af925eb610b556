package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// objectiveOverTime is integrateObjective. No rule follows the kinks and jumps that move, so a close look takes a finer one, and counts the change as error.
func (s *solver) objectiveOverTime(f *field, closely bool) objective {
	on, uncut, change := f.trajectory, s.kinked() || s.Evolution.Moving(), 0.0
	sum := s.costs(f, on, nil, false)
	if plain := sum; closely && uncut {
		sum = s.costs(f, on, nil, true)
		change = math.Abs(sum.value() - plain.value() + s.Gamma/2*(sum.control-plain.control))
	}
	if s.zoned() {
		law := s.newSchedules(on.grid)
		u, _ := law.law(on.free)
		sum.control, sum.effort = law.integral(u, f.sizes, square), s.Sparsity*law.integral(u, f.sizes, math.Abs)
	}
	if s.Evolution.TracksEnd() {
		final := s.costs(f, s.at(on, s.Evolution.Duration), s.ends, false)
		sum.tracking, sum.tracked, sum.state = sum.tracking+final.tracking, sum.tracked+final.tracked, sum.state+final.state*final.tracked/s.Domain.Area()/s.weight
	}
	sum.effort, sum.unseen = sum.effort+s.Gamma/2*sum.control, s.weight*f.unseen*s.Evolution.Duration+change
	if s.Evolution.Moving() {
		sum.firstOrder = sum.value()
	} else if uncut {
		sum.firstOrder = sum.effort
	}
	return sum
}

// costs integrates those of the cells and the walls, or else those of some other equations in the cells.
func (s *solver) costs(f *field, on *trajectory, other *equations, quartered bool) (sum objective) {
	prisms := s.newPrisms(f, on)
	for _, part := range inRuns(s, len(f.Mesh.Triangles), func(worker, t int, o *objective) {
		c, byTime := prisms[worker], make([]float64, len(on.times))
		integral := func(f, g []float64) float64 {
			clear(byTime)
			c.addIntegrals(byTime, f, g)
			return floats.Dot(byTime, on.weights)
		}
		c.Move(t)
		rule := s.dataRule(c.cell, nil)
		if quartered && rule == c.Gauss() {
			rule = c.Quartered()
		}
		pieces := s.piecesOf(c.cell, rule)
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
