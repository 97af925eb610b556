package baseline

import (
	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/element"
	"pinnoc/baseline/mesh"
	"pinnoc/baseline/steps"
)

// A trajectory is the values of a field over time.
type trajectory struct {
	grid           *steps.Grid // nil if the times are not its own
	times, weights []float64
	x              sheets
	// For each zone, the control that would be best without bounds or sparsity, and the projection onto the grid of what the law makes of it.
	free, controls sheet
	// The heat that enters at each time: through the fixed nodes, and through each stretch that has a flux.
	held, passed sheet
}

// newEvolvingField interpolates guess, which may be nil, on a mesh and a grid.
func (s *solver) newEvolvingField(m *mesh.Mesh, order int, g *steps.Grid, guess *field) *field {
	var hints *field
	if guess != nil {
		hints = guess.hints()
	}
	f := s.newField(m, order, hints)
	f.x, f.trajectory = nil, s.transfer(guess, f.Space, g)
	return f
}

// transfer interpolates a field. Without one it starts from the initial state, if that matters.
func (s *solver) transfer(f *field, space *element.Space, g *steps.Grid) *trajectory {
	to := &trajectory{grid: g, times: g.Times, weights: g.Weights}
	if f == nil {
		to.x, to.free = newSheets(space.Total, len(g.Times)), newSheet(len(s.Zones), len(g.Times))
		if s.reactive() {
			space.EachNode(0, func(node int32, t int, r point) {
				p := space.Mesh.At(t, r)
				floats.AddConst(s.initial(p.X1, p.X2)-s.offset, to.x[state].row(int(node)))
			})
		}
	} else {
		from := f.trajectory
		for unknown, x := range s.inSpace(f, space) {
			to.x[unknown] = x.sampled(s.pool, from.grid, g.Times)
		}
		to.free = from.free.sampled(s.pool, from.grid, g.Times)
	}
	to.controls = s.newSchedules(g).controls(to.free)
	return to
}

// inSpace interpolates a field's sheets at the nodes of a space.
func (s *solver) inSpace(f *field, space *element.Space) sheets {
	x := f.trajectory.x
	if f.Mesh == space.Mesh && f.Order == space.Order {
		return x
	}
	type place struct {
		triangle int
		at       point
	}
	places, moved := make([]place, space.Total), newSheets(space.Total, x[state].columns)
	space.EachNode(0, func(node int32, t int, r point) { places[node] = place{t, r} })
	inBands(s.pool, space.Total, func(from, to int) {
		var basis [element.MaxNodes]float64
		for node := from; node < to; node++ {
			t, r := places[node].triangle, places[node].at
			if f.Mesh != space.Mesh {
				t, r, _ = f.Mesh.Locate(space.Mesh.At(t, r))
			}
			f.Values(basis[:], r)
			for i, source := range f.Nodes(t) {
				floats.AddScaled(moved[state].row(node), basis[i], x[state].row(int(source)))
				floats.AddScaled(moved[adjoint].row(node), basis[i], x[adjoint].row(int(source)))
			}
		}
	})
	return moved
}

// at returns the trajectory at one time, with the weight 1.
func (s *solver) at(from *trajectory, t float64) *trajectory {
	to := &trajectory{times: []float64{t}, weights: []float64{1}, free: from.free.sampled(s.pool, from.grid, []float64{t})}
	for unknown, x := range from.x {
		to.x[unknown] = x.sampled(s.pool, from.grid, to.times)
	}
	to.controls = to.free.clone()
	for z, v := range to.free.values {
		to.controls.values[z] = s.zoneLaw(z, t, v)
	}
	return to
}

// snapshot returns a field at one time, as a stationary one.
func (s *solver) snapshot(f *field, t float64) *field {
	g, now := *f, s.at(f.trajectory, t)
	g.trajectory, g.time, g.zones, g.x = nil, t, now.controls.values, make([]pair, f.Total)
	for i := range g.x {
		g.x[i] = pair{Y: now.x[state].values[i], Q: now.x[adjoint].values[i]}
	}
	return &g
}

// moment returns the solver with the data of one time. Its equations hold for all.
func (s *solver) moment(t float64) *solver {
	m := *s
	m.Instance = s.Evolution.Snapshot(t)
	return &m
}
