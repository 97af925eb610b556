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
	// A field this much smaller than what the data could cause is zero as far as either solver can tell.
	negligible = 1e-9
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
	r := &Reference{Case: c, vertices: atVertices(s), between: betweenVertices(s, in.Domain)}
	offset := in.BoundaryMean()
	r.scale = Errors{size(s.State, s.Weights, offset), size(s.Control, s.Weights, 0), size(s.Adjoint, s.Weights, 0)}

	// A misfit of size one in the first eigenfunction causes a control of λ₁/(1 + γλ₁²).
	state := max(r.scale.State.L2, s.Misfit/math.Sqrt(in.Domain.Area()))
	if state <= 1e3*rounding*math.Abs(offset) {
		state = max(1, 1e-6*math.Abs(offset)) // the data are constant, and set no scale
	}
	lambda := in.Domain.Eigenvalue()
	control := state * lambda / (1 + in.Gamma*lambda*lambda)
	r.replaceIfZero("state", &r.scale.State, state)
	r.replaceIfZero("control", &r.scale.Control, control)
	r.replaceIfZero("adjoint", &r.scale.Adjoint, in.Gamma*control)

	r.Estimate = s.Estimate + rounding*math.Abs(offset)/r.scale.State.L2
	return r
}

func (r *Reference) replaceIfZero(name string, scale *Norms, natural float64) {
	if scale.L2 <= negligible*natural {
		*scale, r.Zero = Norms{natural, natural}, append(r.Zero, name)
	}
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
