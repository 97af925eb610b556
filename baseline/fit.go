package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"pinnoc/internal/problem"
)

// Tradeoff is a point of the trade-off curve.
type Tradeoff struct{ Gamma, RMSMisfit, ControlNorm float64 }

// Fitted is the solution at the γ that gives a misfit.
type Fitted struct {
	*Solution
	Gamma float64
	// Curve holds that γ and some decades on either side, by rising γ. The other points come from a coarse mesh.
	Curve []Tradeoff
}

// A MisfitError says that no γ gives the misfit.
type MisfitError struct {
	Asked   float64
	Nearest float64 // that can be had: above Asked if no control gets so close, and below it if none is needed
	Gamma   float64 // at which it was had
	Falling bool    // whether a smaller γ would still gain a little, at a cost that the search does not pay
	Flat    bool    // whether every γ gives the same misfit, to within FlatShare
}

func (e *MisfitError) Error() string {
	return fmt.Sprintf("no γ gives a misfit of %.4g; the nearest is %.4g", e.Asked, e.Nearest)
}

// FlatShare is the change in the misfit that is too little to choose γ by.
const FlatShare = 0.02

// The search for γ reaches this many decades either way from where the control begins to act.
const decades = 16

// Fit finds the γ at which RMSMisfit has the given value, by the discrepancy principle. The instance's own γ
// does not matter, and its data must not depend on it. A value that no γ gives is a MisfitError.
func Fit(ctx context.Context, in *problem.Instance, misfit float64, o Options) (*Fitted, error) {
	if err := o.Check(in.Domain); err != nil {
		return nil, err
	}
	v := newSurvey(ctx, in, o)
	defer func() { v.sys.release() }()
	defer v.pool.Close()
	near, err := v.find(misfit)
	if errors.Is(err, ErrNotSolved) && v.evolves() {
		if blown := v.forecast().blown; blown != nil {
			return nil, blown
		}
	}
	if err != nil {
		return nil, err
	}
	s := newSolver(ctx, in.WithGamma(near.Gamma), o)
	defer s.pool.Close()
	r, err := v.refine(s, misfit)
	if miss, ok := errors.AsType[*MisfitError](err); ok {
		miss.Flat = v.flat(miss.Nearest < misfit)
	}
	if err != nil {
		return nil, err
	}
	solution, err := s.finish(r)
	if err != nil {
		return nil, err
	}
	return &Fitted{solution, s.Gamma, v.curveThrough(Tradeoff{s.Gamma, solution.RMSMisfit, solution.ControlNorm})}, nil
}

// nearEnough is the share of the misfit within which a curve is taken to reach it.
const nearEnough = 1e-2

// refine corrects γ by solutions that meet the tolerance, each on the last one's mesh.
func (v *survey) refine(s *solver, misfit float64) (r result, err error) {
	const mostSteps = 12
	start := v.nearest(s.Gamma)
	switch {
	case !v.adapts:
		if err := s.confirm(start, misfit); err != nil {
			return r, err
		}
	case start.RMSMisfit > (1+findAccuracy)*misfit:
		return r, &MisfitError{Asked: misfit, Nearest: start.RMSMisfit, Gamma: start.Gamma, Falling: v.falling}
	default: // the survey has stopped at its first point beyond the root
		s.setGamma((&secant{misfit: misfit, last: start.Tradeoff, slope: v.slope(s.Gamma)}).next())
	}
	a, root := &adaptation{solver: s, order: s.options.Order, guess: start.field}, &secant{misfit: misfit, slope: v.slope(s.Gamma)}
	for step := 0; ; step++ {
		if r, err = s.solveFrom(a); err != nil {
			return r, err
		}
		p := s.tradeoff(r.field)
		root.add(p)
		switch {
		case s.ctx.Err() != nil:
			return r, s.ctx.Err()
		case root.within(s.tolerance/10) || step == mostSteps && root.bracketed(): // a finer mesh may make the misfit jump
			return r, nil
		case step == mostSteps || a.high != nil && step >= 2 && !root.bracketed() && !root.within(nearEnough) || math.Abs(math.Log10(p.Gamma/v.acting)) > decades+1:
			return r, &MisfitError{Asked: misfit, Nearest: p.RMSMisfit, Gamma: p.Gamma}
		case a.high == nil:
			s.setGamma(root.next())
			a.guess = r.field
		default:
			if err := a.follow(*root); err != nil {
				return r, err
			}
		}
	}
}

// confirm refuses a misfit beyond the end of the survey's curve by one solve of a higher order, since a full one may take long there.
func (s *solver) confirm(end surveyed, misfit float64) error {
	p := end.Tradeoff
	if math.Abs(p.RMSMisfit/misfit-1) <= nearEnough {
		return nil
	}
	if f, err := s.solve(end.field.Mesh, MaxOrder-1, end.field); err == nil {
		p = s.tradeoff(f)
	}
	if math.Abs(p.RMSMisfit-misfit) < math.Abs(p.RMSMisfit-end.RMSMisfit) || (p.RMSMisfit > misfit) != (end.RMSMisfit > misfit) { // a finer mesh may get there
		return s.ctx.Err()
	}
	return cmp.Or[error](s.ctx.Err(), &MisfitError{Asked: misfit, Nearest: p.RMSMisfit, Gamma: p.Gamma})
}

// follow takes some steps towards the root with the lower order alone, whose misfit changes just as the result's does, and then does a round there.
func (a *adaptation) follow(root secant) (err error) {
	const mostSteps = 3
	low, factor := a.low, root.last.RMSMisfit/a.tradeoff(a.low).RMSMisfit
	for k := 0; k < mostSteps && !root.within(a.tolerance/30); k++ {
		a.setGamma(root.next())
		if low, err = a.solve(low.Mesh, a.order, low); err != nil {
			return err
		}
		p := a.tradeoff(low)
		p.RMSMisfit *= factor
		root.add(p)
	}
	a.work = 0
	return a.solveHigh(low)
}
