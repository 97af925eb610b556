package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestUnknownNamesGetOnlyTrueAdvice(t *testing.T) {
	for name, want := range map[string]string{
		"NEUMANN": "mean PINN_WALLS?", "PERIODIC": "no periodic", "BOUNDARY_FLUX": "mean PINN_WALLS?", "CONDUCTIVITY": "mean PINN_DIFFUSION?",
		"THERMAL_CONDUCTIVITY": "mean PINN_DIFFUSION?", "OPTIMIZER": "no choice of optimiser", "BATCH_SIZE": "no batches", "NUM_THREADS": "GOMAXPROCS",
		"END_TIME": "mean PINN_DURATION?", "INITIAL_STATE": "mean PINN_INITIAL?", "HEAT_CAPACITY": "mean PINN_CAPACITY?", "DT": "chooses its time steps",
		"T": "mean PINN_DURATION?", "TIME": "mean PINN_DURATION or PINN_TIME_LIMIT?", "Y0": "mean PINN_INITIAL?", "INIT": "mean PINN_INITIAL?",
		"KAPPA": "mean PINN_DIFFUSION?", "ADVECTION": "mean PINN_VELOCITY?",
		"TAGRET": "mean PINN_TARGET?", "TOLLERENCE": "mean PINN_TOLERANCE?", "DIRICHLET": "mean PINN_BOUNDARY?", "N_EPOCHS": "mean PINN_EPOCHS?",
		"TARGET_FILE": "mean PINN_TARGET?", "MODE": "mean PINN_TASK?", "PARAM": "mean PINN_PARAMS?",
		"VERBOSE": "setting (", "COLOR": "setting (", "PLOT": "setting (", "LOG": "setting (", "X": "setting (", "SOLVER": "setting (", "FORMAT": "setting (",
	} {
		_, err := load(t, name+"=1")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "did you mean") != strings.HasPrefix(want, "mean") {
			t.Errorf("%s: got %s, want %q", name, got, want)
		}
	}
}
