package measure

import (
	"math"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

// Comparison holds a model's result for one case.
type Comparison struct {
	// Errors are integrals over the domain, and maxima over the quadrature's points and the vertices.
	Errors Errors
	// Between leaves out the vertices. Vertices is the paper's measure, by the trapezoidal rule on them alone.
	Between, Vertices Errors
	Cost              Cost
	// Energy is the error in the norm (‖y‖² + γ‖u‖²)^½, relative to the solution's own size, with no floor.
	Energy float64
}

// Worst is the error that the tolerance applies to.
func (c Comparison) Worst() float64 { return c.Errors.worst() }

func (e Errors) energy(gamma float64) float64 {
	return math.Hypot(e.State.L2, math.Sqrt(gamma)*e.Control.L2)
}

func (e Errors) worst() float64 { return max(e.State.L2, e.Control.L2) }

// Compare measures the model's errors and its objective. It is safe for concurrent use.
func (r *Reference) Compare(pool *parallel.Pool, m graph.Model) (Comparison, error) {
	evaluate := func(points []geometry.Point) (graph.Fields, error) {
		return m.Evaluate(pool, graph.PointsAt(points, r.Case))
	}
	adjoint := func(points []geometry.Point) ([]float64, error) {
		f, err := evaluate(points)
		return f.Adjoint, err
	}
	var errors integrals
	cost := newCostIntegral(r.instance)
	s := r.solution
	err := s.Integrate(adjoint, func(b baseline.Batch) error {
		f, err := evaluate(b.Points)
		if err != nil {
			return err
		}
		sample(b).addErrors(&errors, f, 0)
		cost.add(b.Points, b.Weights, f)
		return nil
	})
	if err != nil {
		return Comparison{}, err
	}
	f, err := evaluate(s.Vertices)
	if err != nil {
		return Comparison{}, err
	}
	between := errors.norms()
	onVertices := sample{s.Vertices, s.Weights, s.State, s.Control, s.Adjoint}.distance(f, 0)
	return Comparison{Errors: between.including(onVertices).over(r.size), Between: between.over(r.size),
		Vertices: onVertices.over(r.vertexScale()), Cost: cost.cost(), Energy: between.energy(r.Case.Gamma) / r.energy}, nil
}

// vertexScale is the fields' size on the vertices, unless they vanish there.
func (r *Reference) vertexScale() Errors {
	own := vertexSizes(r.solution, r.offset)
	either := func(name string, onVertices, everywhere Norms) Norms {
		if onVertices.L2 == 0 || slices.Contains(r.Zero, name) {
			return everywhere
		}
		return onVertices
	}
	return Errors{either("state", own.State, r.size.State), either("control", own.Control, r.size.Control), either("adjoint", own.Adjoint, r.size.Adjoint)}
}
