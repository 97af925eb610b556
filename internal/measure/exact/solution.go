package exact

import "math"

// objectiveOrder integrates a solution to about 1e-10.
const objectiveOrder = 10

// A Solution is known everywhere, and has a rule that resolves its features and its target's.
type Solution struct {
	Gamma     float64
	BaseState float64 // of g
	At        func(x1, x2 float64) Values
	Rule      Rule
}

// Values are the fields at one point.
type Values struct{ State, Control, Adjoint, Target float64 }

// unpack reads z = y + i√γ u.
func unpack(z complex128, gamma, target float64) Values {
	root := math.Sqrt(gamma)
	return Values{State: real(z), Control: imag(z) / root, Adjoint: imag(z) * root, Target: target}
}

// Objective is J.
func (s Solution) Objective() (sum float64) {
	for _, x := range s.Rule(objectiveOrder) {
		v := s.At(x.X1, x.X2)
		sum += x.Weight * (square(v.State-v.Target) + s.Gamma*square(v.Control)) / 2
	}
	return sum
}

// Errors are relative L² errors, with y less the mean of g. Combined is in the norm (‖y‖² + γ‖u‖²)^½.
type Errors struct{ State, Control, Combined float64 }

// Errors judges a state and a control that are given at the points of a rule.
func (s Solution) Errors(points []Point, state, control []float64) Errors {
	var sum squares
	for i, x := range points {
		v := s.At(x.X1, x.X2)
		sum.add(x.Weight, state[i]-v.State, v.State-s.BaseState, control[i]-v.Control, v.Control)
	}
	return sum.errors(s.Gamma)
}

// squares are the integrals behind Errors.
type squares struct{ stateError, state, controlError, control float64 }

func (s *squares) add(weight, stateError, state, controlError, control float64) {
	s.stateError += weight * square(stateError)
	s.state += weight * square(state)
	s.controlError += weight * square(controlError)
	s.control += weight * square(control)
}

func (s squares) errors(gamma float64) Errors {
	return Errors{
		State:    math.Sqrt(s.stateError / s.state),
		Control:  math.Sqrt(s.controlError / s.control),
		Combined: math.Sqrt((s.stateError + gamma*s.controlError) / (s.state + gamma*s.control)),
	}
}

func square(x float64) float64 { return x * x }
