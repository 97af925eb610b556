package config

import (
	"errors"
	"fmt"
	"math"
	"os"

	"pinnoc/internal/problem"
)

// readMisfit comes after the other variables. A task that reads a model lets PINN_MISFIT stay set, and has the model's γ.
func (s *Settings) readMisfit() error {
	switch {
	case !chosen("PINN_MISFIT") || s.Task.ReadsModel():
		return nil
	case given("PINN_GAMMA"):
		return errors.New("PINN_MISFIT and PINN_GAMMA both set γ; keep the misfit to have γ chosen, or else unset it")
	case s.Preset != "":
		return errors.New("PINN_MISFIT and PINN_PRESET both set γ, as a preset is a run of the paper's; unset one of them")
	case s.variesParams():
		return errors.New("PINN_MISFIT and PINN_PARAMS: each case of a family would need a γ of its own; choose γ with single values of the parameters, and give it to the family as PINN_GAMMA")
	}
	defined, err := s.Problem.Definitions()
	if err != nil {
		return fmt.Errorf("PINN_DEFINE: %w", err)
	}
	const wanted = "give one number above 0, such as 0.3: the root mean square misfit in the state's unit, or in standard deviations for sensors with a sigma"
	if s.Misfit, err = defined.ParseNumber(os.Getenv("PINN_MISFIT")); err != nil {
		return fmt.Errorf("PINN_MISFIT: %s: %w", wanted, err)
	} else if !(s.Misfit > 0) || math.IsInf(s.Misfit, 0) {
		return fmt.Errorf("PINN_MISFIT=%g is not valid: %s", s.Misfit, wanted)
	}
	s.Problem.Gamma = problem.Paper().Gamma // and not the range of a saved model
	return nil
}
