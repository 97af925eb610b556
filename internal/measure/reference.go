package measure

import (
	"math"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
)

const (
	rounding = 1e-15 // a few units in the last place
	// A control that the baseline cannot resolve, and that is this much smaller than what the data could
	// cause, is the discretisation error of one that vanishes.
	unresolved, negligible = 0.1, 1e-6
)

// Reference is what judging needs of the baseline's solution for one case. It does not keep the mesh.
type Reference struct {
	Case problem.Case
	// Estimate is the baseline's own error, in the measure of Errors. It is NaN if none was made.
	Estimate float64
	// Zero names the fields that vanish (the state: that equal the mean of g). As nothing can be
	// relative to zero, their errors are relative to the size that the data could give them.
	Zero []string

	vertices, between sample
	scale             Errors // what errors are divided by
}

// NewReference keeps a baseline's values at its vertices and at points between them.
func NewReference(in *problem.Instance, c problem.Case, s *baseline.Solution) *Reference {
	r := &Reference{Case: c, Estimate: s.Estimate, vertices: atVertices(s), between: betweenVertices(s, in.Domain)}
	offset := in.BoundaryMean()
	r.scale = Errors{size(s.State, s.Weights, offset), size(s.Control, s.Weights, 0), size(s.Adjoint, s.Weights, 0)}

	// However small a field is, its error is relative, as long as it can be told from zero.
	noise, misfit := 1e3*rounding*math.Abs(offset), s.Misfit/math.Sqrt(in.Domain.Area())
	data := max(r.scale.State.L2, misfit)
	if data <= noise {
		data = max(1, 1e6*noise) // constant data set no scale
	}
	// A misfit of size one in the first eigenfunction causes a control of λ₁/(1 + γλ₁²).
	lambda := in.Domain.Eigenvalue()
	control := data * lambda / (1 + in.Gamma*lambda*lambda)
	if r.scale.State.L2 <= noise {
		r.vanishes("state", &r.scale.State, data)
	}
	if spurious := max(r.scale.Control.L2, r.scale.Adjoint.L2/in.Gamma) / control; s.Estimate > unresolved && spurious < negligible {
		// If p = 0 the state is the target, so the baseline's misfit is its error.
		r.Estimate = 2 * max(spurious, misfit/r.scale.State.L2)
		r.scale.Control, r.scale.Adjoint = Norms{}, Norms{}
	}
	if r.scale.Control.L2 <= 1e3*rounding*control {
		r.vanishes("control", &r.scale.Control, control)
	}
	if r.scale.Adjoint.L2 == 0 {
		r.vanishes("adjoint", &r.scale.Adjoint, in.Gamma*control)
	}
	r.Estimate += rounding * math.Abs(offset) / r.scale.State.L2
	return r
}

func (r *Reference) vanishes(name string, scale *Norms, natural float64) {
	*scale, r.Zero = Norms{natural, natural}, append(r.Zero, name)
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
	return Comparison{r.vertices.errors(f, 0, r.scale), r.between.errors(f, n, r.scale)}, nil
}

// Worst is the error that the tolerance applies to: the largest L² error of state and control.
func (c Comparison) Worst() float64 {
	return max(c.Vertices.State.L2, c.Vertices.Control.L2, c.Between.State.L2, c.Between.Control.L2)
}
