package baseline

import "fmt"

// A BlowUpError says that the state grows without bound.
type BlowUpError struct{ Time float64 }

func (e *BlowUpError) Error() string {
	return fmt.Sprintf("the state blows up at about t = %.3g; shorten PINN_DURATION, weaken the reaction or the flux that feeds it, or give the control more room", e.Time)
}

// AtTime returns a snapshot of a solution over time. It has the mesh, State, Control, Adjoint, Zones, Heat, Offset and At.
func (s *Solution) AtTime(float64) *Solution { return s }

// History evaluates a solution over time at one point. It is safe for concurrent use.
func (s *Solution) History(p point, times []float64) (state, control, adjoint []float64) {
	for _, t := range times {
		y, u, q := s.AtTime(t).At(p)
		state, control, adjoint = append(state, y), append(control, u), append(adjoint, q)
	}
	return state, control, adjoint
}
