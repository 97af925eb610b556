package measure

import (
	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
)

// Reference is what judging needs of the baseline's solution for one case. It does not keep the mesh.
type Reference struct {
	Case problem.Case
	Scale

	vertices, between sample
}

// NewReference keeps a baseline's values at its vertices and at points between them.
func NewReference(in *problem.Instance, c problem.Case, s *baseline.Solution) *Reference {
	return &Reference{Case: c, Scale: NewScale(in, s), vertices: atVertices(s), between: betweenVertices(s, in.Domain)}
}

// Comparison holds a model's errors for one case.
type Comparison struct{ Vertices, Between Errors }

// Compare measures the model's errors.
func (r *Reference) Compare(pool *parallel.Pool, m graph.Model) (Comparison, error) {
	n := len(r.vertices.points)
	f, err := m.Evaluate(pool, graph.PointsAt(append(r.vertices.points[:n:n], r.between.points...), r.Case))
	if err != nil {
		return Comparison{}, err
	}
	return Comparison{r.vertices.errors(f, 0, r.size), r.between.errors(f, n, r.size)}, nil
}

// Worst is the error that the tolerance applies to: the largest L² error of state and control.
func (c Comparison) Worst() float64 {
	return max(c.Vertices.State.L2, c.Vertices.Control.L2, c.Between.State.L2, c.Between.Control.L2)
}
