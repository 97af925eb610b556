package train

import (
	"pinnoc/internal/compute/network"
	"pinnoc/internal/problem"
)

// Limits that keep a run within 2 GB.
const (
	maxNewtonParameters = 6000
	maxAllPoints        = 4 << 20 // over all values of γ
	maxHoistedBytes     = 1 << 30
	maxChunkBytes       = 1 << 28
)

// Check refuses, before any work, a method that is too large for any form of model.
func Check(p *problem.Problem, m Method) error {
	all := planFor(Job{Problem: p, Method: m})
	return all.fits(network.Shape{Inputs: 2, Hidden: all.Hidden, Outputs: 2}, maxAllPoints)
}

func (p plan) fits(shape network.Shape, mostPoints int) error {
	if n := p.Points * p.groups(); n > mostPoints {
		return refuse(TooManyPoints, "cannot train on %d points, as this problem and method take at most %d", n, mostPoints)
	}
	if p.NewtonSteps > 0 && shape.Size() > maxNewtonParameters {
		return refuse(TooManyParameters, "cannot train %d or more parameters, as Gauss–Newton steps take at most %d", shape.Size(), maxNewtonParameters)
	}
	return nil
}
