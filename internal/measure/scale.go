package measure

import (
	"cmp"
	"math"

	"pinnoc/internal/problem"
)

const (
	rounding = 1e-15 // a few units in the last place
	unsolved = 2e-10 // the share of a state within which the baseline takes it as constant
	// A control that the baseline cannot resolve, and that is this much smaller than what the data could
	// cause, is the discretisation error of one that vanishes.
	unresolved, negligible = 0.1, 1e-6
)

// Scale is what the errors of one case are relative to.
type Scale struct {
	// Estimate is the baseline's own error, in the measure of Errors. It is NaN if none was made.
	Estimate float64
	// Zero names the fields that vanish (the state: that are constant). As nothing can be
	// relative to zero, their errors are relative to the size that the data could give them.
	Zero []string
	// Floored names the fields whose errors are relative to the family's Floor.
	Floored []string

	size Errors // what errors are divided by
}

// newScale takes the sizes of the baseline's fields, or for those that vanish the size of the data. The control acts on this area or length, times the duration.
func (r *Reference) newScale(sizes Errors, acting float64) Scale {
	in, s, offset := r.instance, r.solution, r.solution.Offset
	scale := Scale{Estimate: s.Estimate, size: sizes.asScale()}

	// However small a field is, its error is relative, as long as it can be told from zero.
	// The baseline solves for y less the base state, and loses digits to both.
	noise := max(1e3*rounding*max(math.Abs(offset), math.Abs(in.BaseState())), unsolved*math.Abs(offset-in.BaseState()))
	misfit := s.Misfit / math.Sqrt(cmp.Or(r.weight, 1))
	data := max(scale.size.State.L2, misfit)
	if data <= noise {
		data = max(1, 1e6*noise) // constant data set no scale
	}
	// A misfit of size one in the first eigenfunction causes a control of a/(1 + γa²), where a is the gain on it.
	// One that acts on less must be stronger to bring the same heat, and its cost counts for less.
	acting /= duration(in)
	strength := r.strength(acting)
	gain := in.Typical().Gain(in.Eigenvalue()) * in.Domain.Area() / (strength * acting)
	control := data * gain / (1 + in.Gamma*gain*gain*acting/cmp.Or(r.weight/duration(in), in.Domain.Area()))
	if scale.size.State.L2 <= noise {
		scale.vanishes("state", &scale.size.State, data)
	}
	if spurious := max(scale.size.Control.L2, strength*scale.size.Adjoint.L2/in.Gamma) / control; s.Estimate > unresolved && spurious < negligible {
		// If p = 0 the state is the target, so the baseline's misfit is its error.
		scale.Estimate = 2 * max(spurious, misfit/scale.size.State.L2)
		scale.size.Control, scale.size.Adjoint = Norms{}, Norms{}
	}
	if spurious := scale.size.Control.L2 / control; in.Zones != nil && s.Witness != nil && scale.Estimate > unresolved && spurious < negligible {
		// The adjoint's means vanish, as by symmetry, although it does not. The control may be all that moved the state.
		if scale.size.Control = (Norms{}); scale.size.State.L2 < negligible*data && scale.Zero == nil {
			scale.vanishes("state", &scale.size.State, data)
		}
		at := r.overTime(r.vertices, timesPerPoint)
		scale.Estimate = 2 * max(spurious, distance(at.filled(s.Witness).State, at.State, at.Weights).L2/scale.size.State.L2)
	}
	if scale.size.Control.L2 <= 1e3*rounding*control {
		scale.vanishes("control", &scale.size.Control, control)
	}
	if scale.size.Adjoint.L2 == 0 {
		scale.vanishes("adjoint", &scale.size.Adjoint, in.Gamma*control/strength)
	}
	scale.Estimate += rounding * math.Abs(offset) / scale.size.State.L2
	return scale
}

// strength is the heat that a unit of the control brings: 1 in the cells, and on walls the mean of |∂flux/∂u|.
func (r *Reference) strength(acting float64) (mean float64) {
	if !r.instance.WallControl() {
		return 1
	}
	for _, w := range r.walls {
		slope := r.instance.WallLagrangian(w.Condition).Constraint.Derivative(problem.Adjoint).Derivative(problem.Control).Func()
		for i, x := range w.Points {
			mean += w.acting[i] * math.Abs(slope(x.X1, x.X2, w.State[i])) / acting
		}
	}
	return cmp.Or(mean, 1)
}

func (s *Scale) vanishes(name string, scale *Norms, natural float64) {
	*scale, s.Zero = Norms{natural, natural}, append(s.Zero, name)
}

// Size returns what errors are divided by.
func (s Scale) Size() Errors { return s.size }
