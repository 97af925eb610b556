// Package measure compares a model with the finite element baseline: the paper's error norms,
// the objective, and the judge that decides whether a tolerance is met.
package measure

import (
	"cmp"
	"math"
)

// Norms holds one field's error in the L² norm and in the maximum norm.
type Norms struct {
	L2  float64 `json:"l2"`
	Max float64 `json:"max"`
}

// Errors holds the paper's six error measures.
type Errors struct {
	State   Norms `json:"state"`
	Control Norms `json:"control"`
	Adjoint Norms `json:"adjoint"`
}

// Relative returns ‖values − truth‖ / ‖truth − offset‖, by the quadrature rule with these weights and
// by the maximum. If truth − offset is zero everywhere, the error is absolute.
func Relative(values, truth, weights []float64, offset float64) Norms {
	scale := size(truth, weights, offset)
	if scale.L2 == 0 {
		scale = Norms{1, 1}
	}
	return distance(values, truth, weights).over(scale)
}

func (n Norms) over(scale Norms) Norms { return Norms{n.L2 / scale.L2, n.Max / scale.Max} }

// asScale gives each field a maximum of at least its mean, which one that lies wholly at the poles has not.
func (e Errors) asScale() Errors {
	for _, field := range e.fields() {
		field.Max = max(field.Max, field.L2)
	}
	return e
}

func size(values, weights []float64, offset float64) Norms {
	return norms(weights, func(i int) float64 { return values[i] - offset })
}

func distance(values, truth, weights []float64) Norms {
	return norms(weights, func(i int) float64 { return values[i] - truth[i] })
}

func norms(weights []float64, f func(i int) float64) Norms {
	var sum integral
	for i, w := range weights {
		sum.add(w, f(i), false)
	}
	return sum.norms()
}

// An integral gathers the norms of a function, a quadrature point at a time.
type integral struct{ squares, area, largest float64 }

// add passes over a point of no weight, even for the maximum. Near a pole, a point counts for the integral alone.
func (s *integral) add(weight, value float64, pole bool) {
	if weight == 0 {
		return
	}
	s.squares += weight * value * value
	s.area += weight
	if !pole {
		s.largest = max(s.largest, math.Abs(value))
	}
}

// addScaled takes the integral at one moment, with that moment's weight.
func (s *integral) addScaled(weight float64, t integral) {
	s.squares, s.area, s.largest = s.squares+weight*t.squares, s.area+weight*t.area, max(s.largest, t.largest)
}

// norms returns the root mean square, which does not depend on the domain's area, and the maximum.
func (s *integral) norms() Norms { return Norms{math.Sqrt(s.squares / cmp.Or(s.area, 1)), s.largest} }

// integrals are those of the three fields.
type integrals struct {
	state, control, adjoint integral
	poles                   Poles
}

// add takes these values at point i of the sample.
func (s *integrals) add(at *sample, i int, state, control, adjoint float64) {
	pole, clash := s.poles.Hold(at.Points[i]), at.times != nil && s.poles.clash(at.times[i])
	s.state.add(at.Weights[i], state, clash)
	s.control.add(at.acting[i], control, clash || pole && !s.poles.spareControl)
	s.adjoint.add(at.Weights[i], adjoint, clash || pole)
}

// energy is the norm (‖y‖² + γ‖u‖²)^½.
func (s *integrals) energy(gamma float64) float64 {
	return math.Sqrt(s.state.squares + gamma*s.control.squares)
}

func (s *integrals) norms() Errors {
	return Errors{s.state.norms(), s.control.norms(), s.adjoint.norms()}
}

func (e Errors) over(scale Errors) Errors {
	return Errors{e.State.over(scale.State), e.Control.over(scale.Control), e.Adjoint.over(scale.Adjoint)}
}

// including takes the maxima over other's points too.
func (e Errors) including(other Errors) Errors {
	e.State.Max = max(e.State.Max, other.State.Max)
	e.Control.Max = max(e.Control.Max, other.Control.Max)
	e.Adjoint.Max = max(e.Adjoint.Max, other.Adjoint.Max)
	return e
}

var fieldNames = [...]string{"state", "control", "adjoint"}

func (e *Errors) fields() [3]*Norms { return [...]*Norms{&e.State, &e.Control, &e.Adjoint} }
