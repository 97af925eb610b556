package train

import (
	"pinnoc/graph"
)

// checkFit refuses a form of model whose boundary functions put the tolerance out of
// reach: the network vanishes on the boundary, so no training mends them.
func checkFit(a graph.Ansatz, tolerance float64) error {
	const (
		margin     = 3    // for the error of the estimate
		negligible = 1e-6 // training ends above this for other reasons
	)
	if left := a.FitError(); tolerance > 0 && left > max(margin*tolerance, negligible) {
		return refuse(RoughBoundary, "cannot train: the boundary values or the domain have more detail than a model's boundary functions can follow, "+
			"which would leave an error of about %.0e, above the tolerance of %g", left, tolerance)
	}
	return nil
}
