package task

import (
	"context"
	"math"
	"slices"
	"time"

	"pinnoc/baseline"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// findActingGamma notes a γ at which the control acts, if at the case's own it hardly does. It cannot fail, as it only advises.
//
// Let σ be the response of what is tracked to the control, and s = σ²/γ. The control removes the share s/(1 + s) of the misfit
// that it could, and falls by (4 + s)/(1 + s) if γ is four times as large, unless its bounds hold it. Its share of the cost,
// γ‖u‖²/‖y − y_d‖², is at most s, and so names a γ that is small enough.
func (e *elements) findActingGamma(ctx context.Context, r *measure.Reference) error {
	const (
		hardly  = 0.5  // s
		worthIt = 0.95 // the most of the misfit that the smaller γ may leave
	)
	tolerance := 3e-3
	if e.problem.Evolves() { // where a solve costs far more
		tolerance = 2e-2
	}
	_, own := r.Solved()
	share := r.Case.Gamma * own.ControlNorm * own.ControlNorm / (own.Misfit * own.Misfit)
	if !(0 < share && share < hardly) || slices.Contains(r.Zero, "control") || own.Misfit < 10*r.MisfitEstimate {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration((5+e.spent())*float64(time.Second)))
	defer cancel()
	solve := func(gamma float64) (*baseline.Solution, error) {
		return promptly(ctx, func() (*baseline.Solution, error) {
			in := e.problem.At(problem.Case{Gamma: gamma, Params: r.Case.Params})
			return baseline.Solve(ctx, in, baseline.Options{Tolerance: tolerance, Workers: e.options.Workers})
		})
	}
	if dearer, err := solve(4 * r.Case.Gamma); err == nil && own.ControlNorm > (4+hardly)/(1+hardly)*dearer.ControlNorm {
		gamma := math.Pow10(int(math.Floor(math.Log10(share*r.Case.Gamma))) - 1)
		if cheaper, err := solve(gamma); err == nil && cheaper.Misfit < worthIt*own.Misfit {
			e.actingGamma.Store(&store.ActingGamma{Gamma: gamma, RMSMisfit: r.Readings.RMSMisfit * cheaper.Misfit / own.Misfit})
		}
	}
	return nil
}
