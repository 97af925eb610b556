package baseline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pinnoc/baseline/element"
	"pinnoc/baseline/steps"
	"pinnoc/internal/problem/formula"
)

// A BlowUpError says that the state grows without bound.
type BlowUpError struct{ Time float64 }

func (e *BlowUpError) Error() string {
	return fmt.Sprintf("the state blows up at about t = %.3g; shorten PINN_DURATION, weaken the reaction or the flux that feeds it, or give the control more room", e.Time)
}

// AtTime returns a snapshot of a solution over time. It has the mesh, State, Control, Adjoint, Zones, Heat, Offset and the methods.
func (s *Solution) AtTime(t float64) *Solution {
	on := s.field.trajectory
	if on == nil {
		return s
	}
	at, now := on.grid.At(t), s.solver.moment(t)
	out := &Solution{Vertices: s.Vertices, Triangles: s.Triangles, Weights: s.Weights, Offset: s.Offset, Estimate: s.Estimate, ObjectiveEstimate: math.NaN(),
		Cells: s.Cells, Order: s.Order, Unknowns: s.Unknowns, solver: now, field: s.solver.snapshot(s.field, t)}
	out.Zones, out.Heat = now.reportZones(out.field), now.heatOf(s.field, func(row []float64) float64 { return on.grid.Value(row, &at) })
	out.fillVertices()
	return out
}

// History evaluates a solution over time at one point. It is safe for concurrent use.
func (s *Solution) History(p point, times []float64) (states, controls, adjoints []float64) {
	v, f, n := s.solver, s.field, len(times)
	all := make([]float64, 3*n)
	states, controls, adjoints = all[:n:n], all[n:2*n:2*n], all[2*n:]
	triangle, r, ok := f.Mesh.Locate(p)
	if !ok || f.trajectory == nil {
		for j := range times {
			states[j], controls[j], adjoints[j] = v.pointValues(f, p, f.at(p))
		}
		return states, controls, adjoints
	}
	var basis [element.MaxNodes]float64
	var y, q [steps.MaxNodes]float64
	f.Values(basis[:], r)
	on, g, step, zone := f.trajectory, f.trajectory.grid, -1, -1
	e, wall := cmp.Or(v.controlledAt(p), v.cells), v.wallValue(f, triangle, p)
	if e.zoning != nil {
		zone = e.zoning.at(p)
	}
	for j, t := range times {
		at := g.At(t)
		if at.Step != step {
			step, y, q = at.Step, [steps.MaxNodes]float64{}, [steps.MaxNodes]float64{}
			for i, node := range f.Nodes(triangle) {
				ys, qs := g.On(on.x[state].row(int(node)), step), g.On(on.x[adjoint].row(int(node)), step)
				for k := range ys {
					y[k], q[k] = y[k]+basis[i]*ys[k], q[k]+basis[i]*qs[k]
				}
			}
		}
		value := pair{Y: at.Of(y[:len(g.Nodes)]), Q: at.Of(q[:len(g.Nodes)])}
		if wall != nil {
			value = pair{Y: wall.At(p.X1, p.X2, t) - v.offset}
		} else if t <= 0 {
			value.Y = v.initial(p.X1, p.X2) - v.offset
		}
		if states[j], adjoints[j] = value.Y+v.offset, v.weight*v.root*value.Q; zone >= 0 {
			controls[j] = v.zoneLaw(zone, t, g.Value(on.free.row(zone), &at))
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
