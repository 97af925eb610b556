package task

import (
	"errors"
	"fmt"
	"slices"

	"pinnoc/baseline"
	"pinnoc/baseline/mesh"
	"pinnoc/internal/model"
	"pinnoc/internal/output/store"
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

// explain withdraws a claim of convergence that the results do not bear out, and says what a run that missed can do.
func (j *assessor) explain(h *store.Header, results []assessment, partial bool) {
	if reason := j.objection(results); reason != "" && h.Status == string(train.Converged) {
		h.Status, h.Reason = string(train.Missed), reason
	}
	if h.Status != string(train.Missed) || len(results) == 0 {
		return
	}
	all := func(holds func(assessment) bool) bool {
		return !slices.ContainsFunc(results, func(a assessment) bool { return describe.NotAMinimum(a.Baseline) != "" || !holds(a) })
	}
	tolerance := j.settings.Tolerance
	if partial {
		h.Reason = fmt.Sprintf("there was time to judge only %d of the family's cases, and others may be far worse; %s", len(results), h.Reason)
	} else if all(func(a assessment) bool { return !a.coarse && a.worst <= tolerance }) {
		h.Reason = "the reported errors are under the tolerance, but not by the margin that the baseline's own error and unchecked points need; " + h.Reason
	}
	if all(func(a assessment) bool { return a.reference.Estimate <= tolerance }) {
		h.Reason += ". The finite elements did meet the tolerance: for their answer, run with PINN_TASK=baseline and another PINN_OUT, if that is set"
	}
}

// objection says why a model on which training stopped cannot be called converged, or is "".
func (j *assessor) objection(results []assessment) string {
	for _, a := range results {
		where := describe.Case(a.Gamma, a.Params)
		switch {
		case !a.confirmed && a.coarse:
			return j.tooCoarse(where, a.reference.Estimate)
		case !a.confirmed:
			return fmt.Sprintf("at %s the error is not safely below the tolerance: try another PINN_SEED", where)
		case describe.NotAMinimum(a.Baseline) != "":
			return describe.NotAMinimum(a.Baseline)
		}
	}
	if j.stopping.problem.Family() { // the claim covers the stopping cases too
		for _, reference := range j.stopping.references {
			if !reference.CanCertify(j.settings.Tolerance) {
				return j.tooCoarse(describe.CaseOf(j.stopping.problem, reference.Case), reference.Estimate)
			}
		}
	}
	return ""
}

func (j *assessor) tooCoarse(where string, estimate float64) string {
	remedy := "it refined its mesh" + describe.OverTime(j.stopping.problem, " and its steps") + " as far as it can afford, so smooth the sharpest features of the data" +
		describe.OverTime(j.stopping.problem, ", shorten PINN_DURATION") + " or raise PINN_GAMMA"
	switch {
	case j.settings.Mesh > 0 && j.settings.Order > 0:
		remedy = "raise or unset PINN_MESH and PINN_ORDER"
	case j.settings.Mesh > 0:
		remedy = "raise or unset PINN_MESH"
	case j.settings.Order > 0:
		remedy = "raise or unset PINN_ORDER"
	}
	if within := 5 * estimate; within < 0.5 {
		remedy += fmt.Sprintf(", or ask for PINN_TOLERANCE=%.0e", within)
	}
	return fmt.Sprintf("at %s the baseline's own error is about %.1e, so it cannot certify %g, and training stopped at what it can: %s",
		where, estimate, j.settings.Tolerance, remedy)
}
