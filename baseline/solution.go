package baseline

import (
	"context"
	"math"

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
	Objective, Misfit, ControlNorm float64   // J, ‖y − y_d‖ and ‖u‖

	// Estimate is the relative L² error over the whole domain: the larger of the
	// state's, less the mean of g, and the control's. It is NaN if none was asked for.
	Estimate          float64
	ObjectiveEstimate float64 // the absolute error of J

	Cells      int // as given, or that of a regular mesh with as many triangles
	Order      int
	Unknowns   int // of one field
	Iterations int // of GMRES, on the last mesh

	solver *solver
	field  *field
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
	if out.Cells == 0 {
		out.Cells = int(math.Ceil(longerSide(s.Domain) * math.Sqrt(float64(len(m.Triangles))/(2*s.Domain.Area()))))
		m = s.judgingMesh(m)
	}
	out.Vertices, out.Triangles, out.Weights = m.Vertices, m.Triangles, m.Weights()
	out.State, out.Control, out.Adjoint = make([]float64, len(m.Vertices)), make([]float64, len(m.Vertices)), make([]float64, len(m.Vertices))
	for v, value := range r.atVertices(m) {
		out.State[v], out.Control[v], out.Adjoint[v] = s.unscale(m.Vertices[v], s.valueAt(r.field, m.Vertices[v], value))
	}
	o := s.objective(r.field)
	out.Objective, out.Misfit, out.ControlNorm = o.value(), math.Sqrt(2*o.tracking), math.Sqrt(o.control)
	if r.witness != nil {
		out.ObjectiveEstimate = o.errorBound(s.objective(r.witness), r.estimate)
	}
	return out
}

// judgingMesh refines m until its vertices are many, and leave no large gap. The limit is for slivers,
// whose triangles are so thin that there is no end to them before they are short.
func (s *solver) judgingMesh(m *mesh.Mesh) *mesh.Mesh {
	limit := len(m.Triangles) + 8*leastVertices
	for size := 2.2 * math.Sqrt(s.Domain.Area()/leastVertices); ; size /= 1.1 {
		m = m.RefineTo(func(point, float64) float64 { return size }, limit)
		if len(m.Vertices) >= leastVertices {
			return m
		}
	}
}

// atVertices evaluates f at the vertices of its mesh or of a refinement, which keeps their numbers.
func (f *field) atVertices(m *mesh.Mesh) []pair {
	values := make([]pair, len(m.Vertices))
	for t, corners := range f.Mesh.Triangles {
		for k, v := range corners {
			values[v] = f.x[f.Nodes(t)[k]]
		}
	}
	for v := len(f.Mesh.Vertices); v < len(values); v++ {
		values[v] = f.at(m.Vertices[v])
	}
	return values
}

func (s *solver) unscale(p point, v pair) (state, control, adjoint float64) {
	adjoint = s.root * v.Q
	return v.Y + s.offset, s.Control(p.X1, p.X2, adjoint), adjoint
}

// At evaluates the solution at any point of the closed domain. It is safe for concurrent use.
func (s *Solution) At(p geometry.Point) (state, control, adjoint float64) {
	return s.solver.unscale(p, s.solver.valueAt(s.field, p, s.field.at(p)))
}
