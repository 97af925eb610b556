package baseline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/steps"
)

// differences are the squares of what a step changes in a trajectory, as means over its times.
type differences struct {
	total             tally
	triangles, moment []squares // by triangle and by time
}

// differences integrates them. With local, each triangle's step first loses its linear part, as error that was made elsewhere goes with that.
func (s *solver) differences(f *field, on *trajectory, d sheets, local bool) differences {
	type run struct {
		tally
		moment []squares
	}
	out := differences{triangles: make([]squares, len(f.Mesh.Triangles)), moment: make([]squares, len(on.times))}
	prisms, duration, unit, about := s.newPrisms(f, on), floats.Sum(on.weights), s.controlUnit(), on.x[state].values[0]
	for _, part := range inRuns(s, len(f.Mesh.Triangles), func(worker, t int, sum *run) {
		c := prisms[worker]
		c.Move(t)
		if sum.moment == nil {
			sum.moment = make([]squares, len(on.times))
		}
		pieces := append(s.piecesOf(c.cell, c.rule(f.terms, nil, nil)), s.wallPieces(c.cell)...)
		c.windows(&d, func() {
			if local {
				c.removeLinearPart()
			}
			for i := range pieces {
				c.use(&pieces[i])
				v := c.evaluate(pieces[i].moved)
				y, u, q, dy, du, dq := v[0], v[1], v[2], v[3], v[4], v[5]
				for j, weight := range on.weights[c.from:][:c.width] {
					var now tally
					for k, w := range c.Weights {
						at := k*c.width + j
						now.norms.add(w, y[at], unit*u[at], q[at])
						now.difference.add(w, dy[at], unit*du[at], dq[at])
						if !c.OnSide() {
							now.mass, now.spread = now.mass+w*(y[at]-about), now.spread+w*square(y[at]-about)
						}
					}
					now = now.times(weight / duration)
					sum.merge(now)
					sum.moment[c.from+j].merge(now.difference)
					out.triangles[t].merge(now.difference)
				}
			}
		})
	}) {
		out.total.merge(part.tally)
		for j, now := range part.moment {
			out.moment[j].merge(now)
		}
	}
	return out
}

// removeLinearPart does so to the step in hand.
func (c *prism) removeLinearPart() {
	for _, nodal := range c.nodal[1] {
		for i := len(c.Nodes) - 1; i >= 3; i-- {
			for k, share := range mesh.Barycentric(c.field.Node(i)) {
				floats.AddScaled(nodal[i*lanes:][:c.width], -share, nodal[k*lanes:][:c.width])
			}
		}
		clear(nodal[:3*lanes])
	}
}

// scheduleDifferences adds those between two sets of free controls, each on its own grid.
func (s *solver) scheduleDifferences(d *differences, f *field, other sheet, grid *steps.Grid) {
	if !s.zoned() {
		return
	}
	on := f.trajectory
	law := s.newSchedules(on.grid)
	u, _ := law.law(on.free)
	otherwise := other.sampled(s.pool, grid, law.times)
	for z, size := range f.sizes {
		for k, t := range law.times {
			w, v := size*law.weights[k]*square(s.controlUnit())/s.Evolution.Duration, u.row(z)[k]
			change := w * square(v-s.zoneLaw(z, t, otherwise.row(z)[k]))
			d.total.norms.control, d.total.difference.control = d.total.norms.control+w*v*v, d.total.difference.control+change
			d.moment[law.step(k)*len(on.grid.Nodes)].control += change
		}
	}
}

// compareOverTime is compare. Its norms are means over time, and the distance covers the state at T if that is tracked.
func (s *solver) compareOverTime(f, other *field) comparison {
	order := min(f.Order+orderGap, element.MaxOrder)
	if f.Order < other.Order && s.sheetBytes(unknowns(float64(len(f.Mesh.Triangles)), order), len(f.trajectory.times)) < maxBytes { // whose own nodes would hide its error
		raised := s.newEvolvingField(f.Mesh, order, f.trajectory.grid, f)
		raised.sizes, f = f.sizes, raised
	}
	on := f.trajectory
	step := s.transfer(other, f.Space, on.grid)
	step.x.add(-1, on.x)
	d := s.differences(f, on, step.x, false)
	s.scheduleDifferences(&d, f, other.trajectory.free, other.trajectory.grid)
	c := comparison{origins: make([]float64, len(f.Mesh.Triangles)), kinked: make([]bool, len(f.Mesh.Triangles))}
	c.norms, c.rounding = s.normsOf(d.total)
	c.distance = d.total.difference.relative(c.norms)
	final := make([]squares, len(f.Mesh.Triangles))
	if end := s.Evolution.Duration; s.Evolution.TracksEnd() {
		last, change := s.at(on, end), s.at(step, end).x
		clear(change[adjoint].values)
		atEnd := s.differences(f, last, change, false).total
		size := max(c.norms.state, atEnd.spread-square(atEnd.mass)/s.Domain.Area())
		c.distance = max(c.distance, squares{state: atEnd.difference.state}.relative(squares{state: size}))
		for t, local := range s.differences(f, last, change, true).triangles {
			final[t].state = local.state * c.norms.state / max(size, math.SmallestNonzeroFloat64)
		}
	}
	c.locate = func() (inSpace, inTime []float64) {
		return s.locateErrors(f, other.trajectory.grid.Degree, step.x, final, c)
	}
	return c
}

// locateErrors tells apart the two sources of a difference from a solution of a lower degree in time. What that degree
// cannot hold of f comes from the steps, and what it can hold of the difference comes from the triangles.
func (s *solver) locateErrors(f *field, degree int, step sheets, final []squares, c comparison) (inSpace, inTime []float64) {
	const galerkin = 2 // the square of the method's error over that of the projection
	on, g := f.trajectory, f.trajectory.grid
	truncation := g.Truncation(degree)
	truncated := func(x sheet) sheet {
		return x.mapRows(s.pool, x.columns, func(dst, row []float64) { eachStep(g, dst, truncation, row) })
	}
	for t, local := range s.differences(f, on, sheets{truncated(step[state]), truncated(step[adjoint])}, true).triangles {
		local.merge(final[t])
		inSpace = append(inSpace, local.origin(c.norms))
		c.kinked[t] = f.terms.patches != nil && slices.ContainsFunc(f.terms.patches[t], func(p patch) bool { return p.cuts != nil })
	}
	lost := sheets{truncated(on.x[state]), truncated(on.x[adjoint])}
	lost.add(-1, on.x)
	d := s.differences(f, on, lost, false)
	s.scheduleDifferences(&d, f, truncated(on.free), g)
	inTime = make([]float64, g.Steps())
	for j, now := range d.moment {
		inTime[j/len(g.Nodes)] += galerkin * now.origin(c.norms)
	}
	return inSpace, inTime
}

// eachStep multiplies the values on each step by a matrix.
func eachStep(g *steps.Grid, dst []float64, m *mat.Dense, row []float64) {
	for n := range g.Steps() {
		for i := range g.Nodes {
			g.On(dst, n)[i] = floats.Dot(m.RawRowView(i), g.On(row, n))
		}
	}
}
