package train

import (
	"pinnoc/graph"
	"pinnoc/internal/compute/network"
	"pinnoc/internal/problem"
)

// Limits that keep a run within 2 GB.
const (
	maxNewtonParameters = 6000
	maxAllPoints        = 4 << 20 // over all values of γ
	maxHoistedBytes     = 1 << 30
	mostZoneBlocks      = 2048 // over all zones and cases
	maxChunkBytes       = 1 << 28
)

// Check refuses, before any work, a method that is too large for any form of model.
func Check(p *problem.Problem, m Method) error {
	all := planFor(Job{Problem: p, Method: m})
	return all.fits(network.Shape{Inputs: 2, Hidden: all.Hidden, Outputs: 2}.Size(), maxAllPoints)
}

func (p plan) fits(parameters, mostPoints int) error {
	if n := p.Points * p.groups(); n > mostPoints {
		return refuse(TooManyPoints, "cannot train on %d points, as this problem and method take at most %d", n, mostPoints)
	}
	if p.NewtonSteps > 0 && parameters > maxNewtonParameters {
		return refuse(TooManyParameters, "cannot train %d or more parameters, as Gauss–Newton steps take at most %d", parameters, maxNewtonParameters)
	}
	return nil
}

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
