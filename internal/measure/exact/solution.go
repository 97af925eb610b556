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
	var stateError, stateSize, controlError, controlSize float64
	for i, x := range points {
		v := s.At(x.X1, x.X2)
		stateError += x.Weight * square(state[i]-v.State)
		stateSize += x.Weight * square(v.State-s.BaseState)
		controlError += x.Weight * square(control[i]-v.Control)
		controlSize += x.Weight * square(v.Control)
	}
	return Errors{
		State:    math.Sqrt(stateError / stateSize),
		Control:  math.Sqrt(controlError / controlSize),
		Combined: math.Sqrt((stateError + s.Gamma*controlError) / (stateSize + s.Gamma*controlSize)),
	}
}

func square(x float64) float64 { return x * x }
