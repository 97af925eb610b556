package measure

import (
	"math"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
)

const (
	rounding = 1e-15 // a few units in the last place
	// A control that the baseline cannot resolve, and that is this much smaller than what the data could
	// cause, is the discretisation error of one that vanishes.
	unresolved, negligible = 0.1, 1e-6
)

// Scale is what the errors of one case are relative to.
type Scale struct {
	// Estimate is the baseline's own error, in the measure of Errors. It is NaN if none was made.
	Estimate float64
	// Zero names the fields that vanish (the state: that equal the mean of g). As nothing can be
	// relative to zero, their errors are relative to the size that the data could give them.
	Zero []string
	// Floored names the fields whose errors are relative to the family's Floor.
	Floored []string

	size Errors // what errors are divided by
}

// NewScale takes the sizes of the baseline's fields, or for those that vanish the size of the data.
func NewScale(in *problem.Instance, s *baseline.Solution) Scale {
	if in.Lower != nil || in.Upper != nil { // the control may live between the vertices
		return NewReference(in, problem.Case{}, s).Scale
	}
	offset := in.BaseState()
	return newScale(in, s, vertexSizes(s, offset), offset)
}

func newScale(in *problem.Instance, s *baseline.Solution, sizes Errors, offset float64) Scale {
	r := Scale{Estimate: s.Estimate, size: sizes}

	// However small a field is, its error is relative, as long as it can be told from zero.
	noise, misfit := 1e3*rounding*math.Abs(offset), s.Misfit/math.Sqrt(in.Domain.Area())
	data := max(r.size.State.L2, misfit)
	if data <= noise {
		data = max(1, 1e6*noise) // constant data set no scale
	}
	// A misfit of size one in the first eigenfunction causes a control of a/(1 + γa²), where a is the gain on it.
	gain := in.Typical().Gain(in.Domain.Eigenvalue())
	control := data * gain / (1 + in.Gamma*gain*gain)
	if r.size.State.L2 <= noise {
		r.vanishes("state", &r.size.State, data)
	}
	if spurious := max(r.size.Control.L2, r.size.Adjoint.L2/in.Gamma) / control; s.Estimate > unresolved && spurious < negligible {
		// If p = 0 the state is the target, so the baseline's misfit is its error.
		r.Estimate = 2 * max(spurious, misfit/r.size.State.L2)
		r.size.Control, r.size.Adjoint = Norms{}, Norms{}
	}
	if r.size.Control.L2 <= 1e3*rounding*control {
		r.vanishes("control", &r.size.Control, control)
	}
	if r.size.Adjoint.L2 == 0 {
		r.vanishes("adjoint", &r.size.Adjoint, in.Gamma*control)
	}
	r.Estimate += rounding * math.Abs(offset) / r.size.State.L2
	return r
}

func (r *Scale) vanishes(name string, scale *Norms, natural float64) {
	*scale, r.Zero = Norms{natural, natural}, append(r.Zero, name)
}
