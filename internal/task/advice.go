package task

import (
	"errors"
	"fmt"

	"pinnoc/baseline"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/model"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
)

// remedies are what the user can do about each cause that training gives.
var remedies = map[train.Cause]string{
	train.TooManyPoints:     "lower PINN_POINTS or PINN_GAMMA_SAMPLES",
	train.TooManyParameters: "choose a narrower PINN_HIDDEN, or set PINN_NEWTON_STEPS=0",
	train.OtherInputs:       "unset PINN_MODEL to train afresh",
	train.OtherLayers:       "unset PINN_HIDDEN, or PINN_MODEL",
	train.RoughBoundary:     "simplify PINN_BOUNDARY, PINN_WALLS or PINN_DOMAIN, loosen PINN_TOLERANCE, or use PINN_TASK=baseline",
	train.OutOfTime:         "run the same command again to go on, " + moreTime,
	train.OutOfSteps:        "raise PINN_EPOCHS or PINN_NEWTON_STEPS, or leave them unset",
	train.Stalled:           "leave PINN_HIDDEN and PINN_POINTS unset or raise them, try another PINN_SEED, or loosen PINN_TOLERANCE",
	train.Overflow:          "try a smaller PINN_LEARNING_RATE, PINN_PRECISION=float64 or other PINN_WEIGHTS",
}

const moreTime = "raise PINN_TIME_LIMIT, or loosen PINN_TOLERANCE"

// Reason says why training missed or diverged, and what to try.
func Reason(end train.Stop) string {
	if remedy, ok := remedies[end.Cause]; ok {
		return end.Reason + ": " + remedy
	}
	return end.Reason
}

// advised adds the settings and the remedy to a solver's error. It is a Refusal if the input is to blame.
func advised(err error) error {
	size, tooLarge := errors.AsType[*baseline.SizeError](err)
	refusal, refused := errors.AsType[train.Refusal](err)
	switch {
	case tooLarge:
		return refuse("PINN_MESH: %w; use at most %d cells, a lower PINN_ORDER, or leave both unset", size, size.MostCells)
	case errors.Is(err, mesh.ErrTooNarrow):
		return refuse("PINN_DOMAIN: %w; widen the thinnest gap, strip or corner of the domain, its materials and its regions", err)
	case errors.Is(err, baseline.ErrNotSolved):
		return fmt.Errorf("%w; try a larger PINN_GAMMA, a milder PINN_REACTION, PINN_VELOCITY or flux, or a finer PINN_MESH", err)
	case errors.Is(err, model.ErrAbruptBoundary):
		return refuse("PINN_BOUNDARY, or y= in PINN_WALLS: %w: smooth it, or narrow PINN_PARAMS", model.ErrAbruptBoundary)
	case refused:
		return refuse("%s", Reason(train.Stop{Cause: refusal.Cause, Reason: err.Error()}))
	}
	return err
}

func (a *assessor) tooCoarse(where string, estimate float64) string {
	remedy := "it refined its mesh" + describe.OverTime(a.stopping.problem, " and its steps") + " as far as it can afford, so smooth the sharpest features of the data" +
		describe.OverTime(a.stopping.problem, ", shorten PINN_DURATION") + " or raise PINN_GAMMA"
	switch {
	case a.settings.Mesh > 0 && a.settings.Order > 0:
		remedy = "raise or unset PINN_MESH and PINN_ORDER"
	case a.settings.Mesh > 0:
		remedy = "raise or unset PINN_MESH"
	case a.settings.Order > 0:
		remedy = "raise or unset PINN_ORDER"
	}
	if within := 5 * estimate; within < 0.5 {
		remedy += fmt.Sprintf(", or ask for PINN_TOLERANCE=%.0e", within)
	}
	return fmt.Sprintf("at %s the baseline's own error is about %.1e, so it cannot certify %g, and training stopped at what it can: %s",
		where, estimate, a.settings.Tolerance, remedy)
}
