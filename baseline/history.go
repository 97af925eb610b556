package baseline

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/steps"
	"pinnoc/internal/problem/formula"
)

// AtTime returns a snapshot of a solution over time. It has the mesh, State, Control, Adjoint, Zones, Heat, Offset and the methods.
func (s *Solution) AtTime(t float64) *Solution {
	on := s.field.trajectory
	if on == nil {
		return s
	}
	at, now := on.grid.At(t), s.solver.moment(t)
	out := &Solution{shown: s.shown, Offset: s.Offset, Estimate: s.Estimate, ObjectiveEstimate: math.NaN(),
		Cells: s.Cells, Order: s.Order, Unknowns: s.Unknowns, solver: now, field: s.solver.snapshot(s.field, t)}
	s.solver.calm(out.field, s.field)
	out.Zones, out.Heat = now.reportZones(out.field), now.heatOf(s.field, func(row []float64) float64 { return on.grid.Value(row, &at) })
	out.fillVertices()
	return out
}

// calm takes the overshoot out of a snapshot of f that lies at the start, or just after a shock.
func (s *solver) calm(snapshot, f *field) {
	on, t := f.trajectory, snapshot.time
	from, to, ok := s.settling(on.grid, t)
	if !ok && t > 0 {
		return
	}
	before, after := s.at(on, from).x[state].values, s.at(on, to).x[state].values
	f.EachNode(0, func(node int32, triangle int, r point) {
		if p := f.Mesh.At(triangle, r); from == 0 {
			before[node] = s.initial(p.X1, p.X2) - s.offset
		}
		if y := &snapshot.x[node].Y; int(node) < f.Free && t > 0 {
			*y = between(*y, before[node], after[node])
		} else if int(node) < f.Free {
			*y = before[node]
		}
	})
}

// A gauge reads a trajectory at one point. It keeps the polynomials of the last step that it was asked for.
type gauge struct {
	on    *trajectory
	nodes []int32
	basis [element.MaxNodes]float64
	step  int
	y, q  [steps.MaxNodes]float64
}

func (g *gauge) at(t float64) pair {
	grid := g.on.grid
	at := grid.At(t)
	if at.Step != g.step {
		g.step, g.y, g.q = at.Step, [steps.MaxNodes]float64{}, [steps.MaxNodes]float64{}
		for i, node := range g.nodes {
			y, q := grid.On(g.on.x[state].row(int(node)), g.step), grid.On(g.on.x[adjoint].row(int(node)), g.step)
			for k := range y {
				g.y[k], g.q[k] = g.y[k]+g.basis[i]*y[k], g.q[k]+g.basis[i]*q[k]
			}
		}
	}
	return pair{Y: at.Of(g.y[:len(grid.Nodes)]), Q: at.Of(g.q[:len(grid.Nodes)])}
}

// History evaluates a solution over time at one point, most quickly if the times ascend. It is safe for concurrent use.
func (s *Solution) History(p point, times []float64) (states, controls, adjoints []float64) {
	v, f, n := s.solver, s.field, len(times)
	all := make([]float64, 3*n)
	states, controls, adjoints = all[:n:n], all[n:2*n:2*n], all[2*n:]
	triangle, r, ok := f.Mesh.Locate(p)
	if !ok || f.trajectory == nil {
		for j := range times { // NaN outside the domain
			states[j], controls[j], adjoints[j] = s.At(p)
		}
		return states, controls, adjoints
	}
	on := f.trajectory
	g, e, wall, zone := gauge{on: on, nodes: f.Nodes(triangle), step: -1}, cmp.Or(v.controlledAt(p), v.cells), v.wallValue(f, triangle, p), -1
	if f.Values(g.basis[:], r); e.zoning != nil {
		zone = e.zoning.at(p)
	}
	stateAt := func(t float64) float64 {
		if t <= 0 {
			return v.initial(p.X1, p.X2) - v.offset
		}
		return g.at(t).Y
	}
	for j, t := range times {
		value := g.at(t)
		if wall != nil {
			value = pair{Y: wall.At(p.X1, p.X2, t) - v.offset}
		} else if t <= 0 {
			value.Y = stateAt(t)
		} else if from, to, ok := v.settling(on.grid, t); ok {
			value.Y = between(value.Y, stateAt(from), stateAt(to))
		}
		if states[j], adjoints[j] = value.Y+v.offset, v.weight*v.root*value.Q; zone >= 0 {
			controls[j] = v.zoneLaw(zone, t, on.grid.Value(on.free.row(zone), new(on.grid.At(t))))
		} else if e.zoning == nil {
			controls[j] = e.law.At(p.X1, p.X2, value.Y, value.Q, t)
		}
	}
	return states, controls, adjoints
}

// wallValue returns g, in the coordinates and time, if p lies on a fixed wall.
func (s *solver) wallValue(f *field, triangle int, p point) *formula.Program {
	if int(slices.Max(f.Nodes(triangle)[:3])) < f.Free {
		return nil
	}
	if _, depth := s.Domain.NearestWall(p); depth > s.Domain.Rounding() {
		return nil
	}
	return s.wallValues[s.Stretches[s.StretchAt(p)].Condition]
}
