package train

import (
	"errors"
	"fmt"

	"pinnoc/internal/compute/network"
	"pinnoc/internal/config"
	"pinnoc/internal/problem"
)

// Limits that keep a run within 2 GB.
const (
	maxNewtonParameters = 6000
	maxAllPoints        = 4 << 20 // over all values of γ
	maxHoistedBytes     = 1 << 30
	maxChunkBytes       = 1 << 28
)

// ErrRefused is wrapped by the errors for settings that cannot be trained.
var ErrRefused = errors.New("cannot train")

// Check refuses, before any work, a method that is too large for any form of model.
func Check(p *problem.Problem, m config.Method) error {
	all := planFor(Job{Problem: p, Method: m})
	return all.fits(network.Shape{Inputs: 2, Hidden: all.Hidden, Outputs: 2}, maxAllPoints)
}

func (p plan) fits(shape network.Shape, mostPoints int) error {
	if n := p.Points * p.groups(); n > mostPoints {
		return fmt.Errorf("%w on %d points, as this problem and method take at most %d: lower PINN_POINTS or PINN_GAMMA_SAMPLES", ErrRefused, n, mostPoints)
	}
	if p.NewtonSteps > 0 && shape.Size() > maxNewtonParameters {
		return fmt.Errorf("%w %d or more parameters, as Gauss–Newton steps take at most %d: choose a narrower PINN_HIDDEN, or set PINN_NEWTON_STEPS=0",
			ErrRefused, shape.Size(), maxNewtonParameters)
	}
	return nil
}

// mostPoints is how many points' hoisted values fit in the memory set aside for them.
func (r *run) mostPoints() int {
	bytes := 8 * r.parts[0].program.Hoists()
	if r.plan.NewtonSteps > 0 {
		bytes *= 2 // as many again are held out
		if tests := r.parts[0].tests; tests != nil {
			bytes += 8 * tests.Hoists()
		}
	}
	return min(maxHoistedBytes/bytes, maxAllPoints)
}
