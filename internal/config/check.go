package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/train"
	"pinnoc/weights"
)

func (v variable) serves(t Task) bool { return slices.Contains(v.tasks, string(t)) }

func (s Settings) variesGamma() bool { return strings.Contains(s.Problem.Gamma, "..") }

func (s Settings) variesParams() bool {
	return strings.Contains(formula.Uncommented(s.Problem.Params), "..")
}

// otherTarget names the setting that can stand in for PINN_TARGET.
func (s Settings) otherTarget() string {
	if s.Problem.Duration != "" {
		return "PINN_FINAL_TARGET"
	}
	return "PINN_SENSORS"
}

// checkTask refuses a variable that the task would ignore, and a task that lacks what it needs.
func (s Settings) checkTask() error {
	for _, v := range describe(s) {
		// A task that reads a model compares the problem with the model's.
		if given(v.name) && !v.serves(s.Task) && (!s.Task.ReadsModel() || !slices.Contains(ProblemVariables(), v.name)) {
			return fmt.Errorf("%s has no effect on the task %s; unset it, or set PINN_TASK to %s", v.name, s.Task, alternatives(v.tasks))
		}
	}
	if s.Task.ReadsModel() && s.Model == "" {
		return fmt.Errorf("PINN_TASK=%s needs PINN_MODEL: a model.json, or the folder of its run", s.Task)
	}
	for _, name := range []string{"PINN_DOMAIN", "PINN_SOURCE", "PINN_BOUNDARY", "PINN_DIFFUSION", "PINN_VELOCITY"} {
		if given(name) && !given("PINN_TARGET") && !s.Problem.TracksBesideTarget() && s.Model == "" {
			return fmt.Errorf("%s is set but PINN_TARGET is not; set it or %s, as the default %s belongs to the paper's problem", name, s.otherTarget(), s.Problem.Target)
		}
	}
	return nil
}

// lacks names the setting without which the variable has no effect, or is "" if it has one.
func (s Settings) lacks(name string) string {
	unless := func(holds bool, setting string) string {
		if holds {
			return ""
		}
		return setting
	}
	scheme := s.Method.Weights.Scheme
	switch name {
	case "PINN_BOUNDARY_POINTS":
		return unless(s.Method.System == train.Full, "PINN_SYSTEM=full")
	case "PINN_GAMMA_SAMPLES":
		return unless(s.variesGamma(), "a range of γ, such as PINN_GAMMA=1e-4..1")
	case "PINN_WEIGHTS_INTERVAL":
		return unless(scheme != weights.None, "a scheme in PINN_WEIGHTS")
	case "PINN_WEIGHTS_ALPHA", "PINN_WEIGHTS_EPSILON":
		return unless(scheme == weights.InverseDirichlet || scheme == weights.ReLoBRaLo, "PINN_WEIGHTS=invdirichlet or relobralo")
	case "PINN_WEIGHTS_TAU", "PINN_WEIGHTS_RHO":
		return unless(scheme == weights.ReLoBRaLo, "PINN_WEIGHTS=relobralo")
	}
	return ""
}

// checkCombinations refuses settings that are valid one by one but make no sense together.
func (s Settings) checkCombinations() error {
	for _, v := range describe(s) {
		if missing := s.lacks(v.name); missing != "" && given(v.name) && v.value != auto {
			return fmt.Errorf("%s has no effect without %s; set that, or unset %s", v.name, missing, v.name)
		}
	}
	if err := s.checkTime(); err != nil {
		return err
	}
	switch m := s.Method; {
	case s.Problem.Target == "" && !s.Problem.TracksBesideTarget() && !s.Task.ReadsModel():
		return fmt.Errorf("PINN_TARGET: without it nothing is tracked; give a formula or a file, or %s, or give a wall a target= in PINN_WALLS", s.otherTarget())
	case s.Task == Solve && s.Problem.Sensors != "" && s.Problem.Duration == "" && (s.variesParams() || s.variesGamma() && !chosen("PINN_MISFIT")):
		return errors.New("PINN_SENSORS: one model cannot fit sensors over a range of PINN_GAMMA or PINN_PARAMS yet; " +
			"set PINN_TASK=baseline, which can, or give single values, or let PINN_MISFIT choose γ")
	case strings.Contains(s.Problem.Sparsity, ".."):
		return errors.New("PINN_SPARSITY takes no range; for a family, set PINN_SPARSITY=beta and give the range as PINN_PARAMS='beta=1e-4..1e-3'")
	case m.BoundaryPoints == 0:
		return errors.New("PINN_BOUNDARY_POINTS=0 leaves the full system without its boundary conditions; give some points, or set PINN_SYSTEM=reduced")
	case m.GammaSamples == 1:
		return errors.New("PINN_GAMMA_SAMPLES=1 cannot span a range of γ; give at least 2, or one value in PINN_GAMMA")
	case m.Epochs == 0 && m.NewtonSteps == 0 && s.Model == "":
		return errors.New("PINN_EPOCHS=0 with PINN_NEWTON_STEPS=0 trains nothing; raise one of them")
	case m.Epochs == 0 && m.Weights.Scheme != weights.None && given("PINN_WEIGHTS"):
		return errors.New("PINN_WEIGHTS has no effect with PINN_EPOCHS=0, as the weights adapt during Adam's epochs; unset one of them")
	}
	return nil
}
