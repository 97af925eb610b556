package task

import (
	"fmt"
	"slices"

	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

// explain withdraws a claim of convergence that the results do not bear out, and says what a run that missed can do.
func (r *run) explain(h *store.Header, results []assessment) {
	if reason := r.objection(results); reason != "" && h.Status == string(train.Converged) {
		h.Status, h.Reason = string(train.Missed), reason
	}
	if h.Status != string(train.Missed) || len(results) == 0 {
		return
	}
	all := func(holds func(assessment) bool) bool {
		return !slices.ContainsFunc(results, func(a assessment) bool { return notAMinimum(a.Baseline) != "" || !holds(a) })
	}
	tolerance := r.settings.Tolerance
	if all(func(a assessment) bool { return !a.coarse && a.worst <= tolerance }) {
		h.Reason = "the reported errors are under the tolerance, but not by the margin that the baseline's own error and unchecked points need; " + h.Reason
	}
	if all(func(a assessment) bool { return a.reference.Estimate <= tolerance }) {
		h.Reason += ". The finite elements did meet the tolerance: for their answer, run with PINN_TASK=baseline and another PINN_OUT, if that is set"
	}
}

// objection says why a model on which training stopped cannot be called converged, or is "".
func (r *run) objection(results []assessment) string {
	for _, a := range results {
		where := describeCase(a.Gamma, a.Params)
		switch {
		case !a.confirmed && a.coarse:
			return r.tooCoarse(where, a.reference.Estimate)
		case !a.confirmed:
			return fmt.Sprintf("at %s the error is not safely below the tolerance: try another PINN_SEED", where)
		case notAMinimum(a.Baseline) != "":
			return notAMinimum(a.Baseline)
		}
	}
	if r.problem.Family() { // the claim covers the stopping cases too
		for _, reference := range r.references {
			if !reference.CanCertify(r.settings.Tolerance) {
				return r.tooCoarse(describeCase(reference.Case.Gamma, paramValues(r.problem, reference.Case)), reference.Estimate)
			}
		}
	}
	return ""
}

func (r *run) tooCoarse(where string, estimate float64) string {
	remedy := "it refined its mesh as far as it can afford, so smooth the sharpest features of the data or raise PINN_GAMMA"
	switch {
	case r.settings.Mesh > 0 && r.settings.Order > 0:
		remedy = "raise or unset PINN_MESH and PINN_ORDER"
	case r.settings.Mesh > 0:
		remedy = "raise or unset PINN_MESH"
	case r.settings.Order > 0:
		remedy = "raise or unset PINN_ORDER"
	}
	if within := 5 * estimate; within < 0.5 {
		remedy += fmt.Sprintf(", or ask for PINN_TOLERANCE=%.0e", within)
	}
	return fmt.Sprintf("at %s the baseline's own error is about %.1e, so it cannot certify %g, and training stopped at what it can: %s",
		where, estimate, r.settings.Tolerance, remedy)
}
