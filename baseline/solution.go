package baseline

import (
	"cmp"
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/internal/problem/geometry"
)

// leastVertices is how many an automatic mesh reports, since models are judged on them.
const leastVertices = 4000

// Solution is a finite element solution.
type Solution struct {
	// Vertices and Triangles are the mesh, or a refinement of it if it was chosen automatically.
	Vertices  []geometry.Point
	Triangles [][3]int32
	Weights   []float64 // the trapezoidal rule on the vertices

	State, Control, Adjoint        []float64 // at the vertices
	Objective, Misfit, ControlNorm float64   // J, the root of twice its tracking, and ‖u‖ where u acts
	// RMSMisfit is Misfit over the root of ∫w, the tracked walls' length and the sensors' rows.
	RMSMisfit float64
	Zones     []Zone    // as the instance has them
	Sensors   []float64 // the state at each of the instance's

	Heat   []float64 // ∫ κ ∂y/∂n, which enters through each stretch of the walls
	Offset float64   // the mean of g or, if any wall has a flux, that of the state

	// Estimate is the relative L² error over the whole domain: the larger of the
	// state's, less Offset, and the control's. It also bounds the error of each
	// zone's value, over the largest value. It is NaN if none was asked for.
	Estimate          float64
	ObjectiveEstimate float64 // the absolute error of J
	// Witness is the solution that this one was held against, if any. It has only Heat, Zones and the methods.
	Witness *Solution

	Cells      int // as given, or that of a regular mesh with as many triangles
	Order      int
	Unknowns   int // of one field
	Iterations int // of GMRES, or over time of conjugate gradients, on the last mesh

	// Over time, the integrals and the Estimate run over the duration too, a Zone's Value is its mean, and only the snapshots have vertices.
	Steps     []float64 // the ends of the steps, from 0 to T
	TimeOrder int       // the degree of the polynomials on them

	shown  func() *mesh.Mesh // whose Vertices it reports
	solver *solver
	field  *field
	uncut  bool
}

func (s *solver) report(r result) *Solution {
	after := *s
	after.ctx = context.Background()
	m := r.Mesh
	out := &Solution{
		Estimate: r.estimate, ObjectiveEstimate: math.NaN(),
		Cells: s.options.Cells, Order: r.Order, Unknowns: r.Free, Iterations: r.iterations,
		solver: &after, field: r.field,
	}
	if out.shown = func() *mesh.Mesh { return m }; out.Cells == 0 {
		out.Cells = int(math.Ceil(longerSide(s.Domain) * math.Sqrt(float64(len(m.Triangles))/(2*s.Domain.Area()))))
		out.shown = sync.OnceValue(func() *mesh.Mesh { return s.judgingMesh(m) })
	}
	volume := s.Domain.Area()
	if on := r.trajectory; on != nil {
		out.Steps, out.TimeOrder, volume = on.grid.Ends, on.grid.Degree, volume*s.Evolution.Duration
	} else {
		out.fillVertices()
	}
	o := s.objective(r.field, r.estimate)
	out.Objective, out.Misfit, out.ControlNorm = o.value(), math.Sqrt(2*o.tracking), math.Sqrt(o.control)
	out.RMSMisfit, out.Zones, out.Sensors = o.rms(), s.reportZones(r.field), s.readings(r.field)
	floats.AddConst(s.offset, out.Sensors)
	if out.Heat, out.Offset = s.heat(r.field), s.offset; s.HasFlux() || s.evolves() {
		out.Offset += o.mass / volume
	}
	if r.witness != nil {
		out.Witness = &Solution{Heat: s.heat(r.witness), Zones: s.reportZones(r.witness), shown: out.shown, solver: &after, field: r.witness}
		out.ObjectiveEstimate = o.errorBound(s.objective(r.witness, r.estimate), r.estimate)
	}
	return out
}

// fillVertices gives a stationary solution them, and its values there.
func (s *Solution) fillVertices() {
	m := s.shown()
	n := len(m.Vertices)
	s.Vertices, s.Triangles, s.Weights = m.Vertices, m.Triangles, m.Weights()
	s.State, s.Control, s.Adjoint = make([]float64, n), make([]float64, n), make([]float64, n)
	for v, value := range s.field.atVertices(s.Vertices) {
		s.State[v], s.Control[v], s.Adjoint[v] = s.solver.pointValues(s.field, s.Vertices[v], value)
	}
}

// judgingMesh refines m until its vertices are many, and leave no large gap. The limit is for slivers,
// whose triangles are so thin that there is no end to them before they are short.
func (s *solver) judgingMesh(m *mesh.Mesh) *mesh.Mesh {
	limit := len(m.Triangles) + 8*leastVertices
	m = m.RefineToAbout(2 * leastVertices)
	for size := 2.2 * math.Sqrt(s.Domain.Area()/leastVertices); ; size /= 1.1 {
		m = m.RefineTo(func(point, float64) float64 { return size }, limit)
		if len(m.Vertices) >= leastVertices {
			return m
		}
	}
}

// atVertices evaluates f at the vertices of its mesh or of a refinement, which keeps their numbers.
func (f *field) atVertices(vertices []point) []pair {
	values := make([]pair, len(vertices))
	for t, corners := range f.Mesh.Triangles {
		for k, v := range corners {
			if values[v] = f.x[f.Nodes(t)[k]]; f.logs.has(t) {
				values[v] = f.value(t, f.Node(k))
			}
		}
	}
	for v := len(f.Mesh.Vertices); v < len(values); v++ {
		values[v] = f.at(vertices[v])
	}
	return values
}

// unscale takes the control from the law of those equations.
func (s *solver) unscale(f *field, e *equations, p point, v pair) (state, control, adjoint float64) {
	return v.Y + s.offset, e.control(f, p, v), s.weight * s.root * v.Q
}

// pointValues is the solution at p, where f has the value v.
func (s *solver) pointValues(f *field, p point, v pair) (state, control, adjoint float64) {
	return s.unscale(f, cmp.Or(s.controlledAt(p), s.cells), p, s.valueAt(f, p, v))
}

// At evaluates a stationary solution or a snapshot at any point of the closed domain. On a controlled wall the control is the wall's. It is safe for concurrent use.
func (s *Solution) At(p geometry.Point) (state, control, adjoint float64) {
	return s.solver.pointValues(s.field, p, s.field.at(p))
}
