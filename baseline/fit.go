package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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
}

func (e *MisfitError) Error() string {
	return fmt.Sprintf("no γ gives a misfit of %.4g; the nearest is %.4g", e.Asked, e.Nearest)
}

// The search for γ reaches this many decades either way from where the control begins to act.
const decades = 16

// Fit finds the γ at which RMSMisfit has the given value, by the discrepancy principle. The instance's own γ
// does not matter, and its data must not depend on it. A value that no γ gives is a MisfitError.
func Fit(ctx context.Context, in *problem.Instance, misfit float64, o Options) (*Fitted, error) {
	if err := o.Check(in.Domain); err != nil {
		return nil, err
	}
	v := newSurvey(ctx, in, o)
	defer v.pool.Close()
	near, err := v.find(misfit)
	if err != nil {
		return nil, err
	}
	s := newSolver(ctx, in.WithGamma(near.Gamma), o)
	defer s.pool.Close()
	r, found, err := v.refine(s, misfit)
	if err != nil {
		return nil, err
	}
	solution, err := s.finish(r)
	if err != nil {
		return nil, err
	}
	return &Fitted{solution, s.Gamma, v.curveThrough(found)}, nil
}

// A survey solves for one γ after another on a coarse mesh.
type survey struct {
	*solver
	sys    *system
	width  float64 // of the layers that its mesh was made for
	acting float64 // the γ at which the control begins to act
	points []surveyed
}

type surveyed struct {
	Tradeoff
	field *field
}

const surveyAccuracy = 1e-2

func newSurvey(ctx context.Context, in *problem.Instance, o Options) *survey {
	v := &survey{solver: newSolver(ctx, in, Options{Tolerance: surveyAccuracy, Workers: o.Workers})}
	v.acting = 1 / (in.Equivalent.Gamma() * math.Pow(v.slowestDecay(), 2))
	return v
}

// at solves for a γ, from the nearest one that it has.
func (v *survey) at(gamma float64) (p surveyed, err error) {
	const order = 3
	v.setGamma(gamma)
	guess := v.nearest(gamma).field
	if width := min(v.layerWidth(v.Domain.Incentre()), v.Domain.Inradius()/8); v.sys == nil || width < v.width/3 {
		m, err := v.startingMesh(surveyAccuracy)
		if err != nil {
			return p, err
		}
		if v.sys, err = v.newSystem(v.newField(m, order, guess)); err != nil {
			return p, err
		}
		v.width = width
	} else if !v.linear() {
		v.sys.x, v.sys.zones, v.sys.reduced = v.newField(v.sys.Mesh, order, guess).x, guess.zones, nil
		v.sys.cutAlongActiveSet()
	}
	if err := v.sys.settle(surveyAccuracy / 100); err != nil {
		return p, err
	}
	f := *v.sys.field
	f.x = slices.Clone(f.x)
	p = surveyed{v.tradeoff(&f), &f}
	v.points = append(v.points, p)
	return p, v.ctx.Err()
}

func (s *solver) tradeoff(f *field) Tradeoff {
	o := s.objective(f)
	return Tradeoff{s.Gamma, o.rms(), math.Sqrt(o.control)}
}

func (v *survey) nearest(gamma float64) (p surveyed) {
	for _, q := range v.points {
		if p.field == nil || math.Abs(math.Log(q.Gamma/gamma)) < math.Abs(math.Log(p.Gamma/gamma)) {
			p = q
		}
	}
	return p
}

// find returns the point that has the misfit, or else the one at the end of the curve.
func (v *survey) find(misfit float64) (surveyed, error) {
	const flat, close = 1e-3, 1e-3
	p, err := v.at(v.acting)
	if err != nil {
		return p, err
	}
	root, gain := newSecant(misfit, p.Tradeoff), 0.0
	for range 4 * decades {
		gamma := root.next()
		if math.Abs(math.Log10(gamma/v.acting)) > decades+0.5 || root.within(close) {
			break
		}
		next, err := v.at(gamma)
		if errors.Is(err, ErrNotSolved) {
			break
		} else if err != nil {
			return p, err
		}
		root.add(next.Tradeoff)
		before := gain
		// Newton's method has a hard time at a tiny γ, so a curve that has levelled off is not followed there.
		if p, gain = next, p.RMSMisfit-next.RMSMisfit; !v.linear() && !root.bracketed() && gamma < v.acting/100 && gain <= before && gain < min(flat*p.RMSMisfit, (p.RMSMisfit-misfit)/decades) {
			break
		}
	}
	return p, nil
}

// refine corrects γ by solutions that meet the tolerance, each on the last one's mesh.
func (v *survey) refine(s *solver, misfit float64) (r result, p Tradeoff, err error) {
	const mostSteps = 12
	start := v.nearest(s.Gamma)
	a := &adaptation{solver: s, order: s.options.Order, guess: start.field}
	if math.Abs(start.RMSMisfit/misfit-1) > 1e-2 { // the end of the curve, where a full solve may take long
		f, err := s.solve(start.field.Mesh, MaxOrder-1, start.field)
		if p = start.Tradeoff; err == nil {
			p = s.tradeoff(f)
		}
		if (p.RMSMisfit > misfit) == (start.RMSMisfit > misfit) || s.ctx.Err() != nil {
			return r, p, cmp.Or[error](s.ctx.Err(), &MisfitError{misfit, p.RMSMisfit, p.Gamma})
		}
	}
	var root *secant
	for step := 0; ; step++ {
		if r, err = s.solveFrom(a); err != nil {
			return r, p, err
		}
		if p = s.tradeoff(r.field); root == nil {
			root = newSecant(misfit, p)
			root.slope = v.slope(p.Gamma)
		} else {
			root.add(p)
		}
		gamma := root.next()
		switch {
		case s.ctx.Err() != nil:
			return r, p, s.ctx.Err()
		case root.within(s.tolerance/10) || step == mostSteps && root.bracketed(): // a finer mesh may make the misfit jump
			return r, p, nil
		case step == mostSteps || math.Abs(math.Log10(gamma/v.acting)) > decades+2:
			return r, p, &MisfitError{misfit, p.RMSMisfit, p.Gamma}
		}
		s.setGamma(gamma)
		if a.guess, a.work = r.field, 0; a.high != nil {
			if err := a.solveBoth(a.high.Mesh, a.high); err != nil {
				return r, p, err
			}
		}
	}
}

// slope is that of log misfit by log γ, between the two points nearest to γ.
func (v *survey) slope(gamma float64) float64 {
	p := v.nearest(gamma)
	others := survey{points: slices.DeleteFunc(slices.Clone(v.points), func(q surveyed) bool { return q.Gamma == p.Gamma })}
	q := others.nearest(gamma)
	return math.Log(p.RMSMisfit/q.RMSMisfit) / math.Log(p.Gamma/q.Gamma)
}

// curveThrough returns the points a decade apart round the chosen one.
func (v *survey) curveThrough(chosen Tradeoff) []Tradeoff {
	const reach = 3
	curve, middle := []Tradeoff{chosen}, math.Log10(chosen.Gamma/v.acting)
	for _, direction := range []float64{1, -1} {
		for k := range reach {
			gamma := v.acting * math.Pow(10, math.Round(middle)+direction*float64(k+1))
			p := v.nearest(gamma)
			if math.Abs(p.Gamma/gamma-1) > 1e-6 {
				var err error
				if p, err = v.at(gamma); err != nil { // the curve only informs, and may end early
					break
				}
			}
			curve = append(curve, p.Tradeoff)
		}
	}
	slices.SortFunc(curve, func(a, b Tradeoff) int { return cmp.Compare(a.Gamma, b.Gamma) })
	return curve
}

// secant finds the γ of a misfit, on logarithmic scales. Its steps stay within a decade, and within the bracket once there is one.
type secant struct {
	misfit    float64
	last      Tradeoff
	slope     float64
	low, high float64 // the γ nearest to the root whose misfit is too small, and too large; 0 for none
}

func newSecant(misfit float64, first Tradeoff) *secant {
	s := &secant{misfit: misfit, last: first}
	s.add(first)
	return s
}

func (s *secant) add(p Tradeoff) {
	if p.RMSMisfit < s.misfit {
		s.low = p.Gamma
	} else {
		s.high = p.Gamma
	}
	s.last, s.slope = p, math.Log(p.RMSMisfit/s.last.RMSMisfit)/math.Log(p.Gamma/s.last.Gamma)
}

func (s *secant) bracketed() bool { return s.low > 0 && s.high > 0 }

func (s *secant) within(tolerance float64) bool {
	return math.Abs(s.last.RMSMisfit-s.misfit) <= tolerance*s.misfit
}

func (s *secant) next() float64 {
	step := math.Log(s.misfit / s.last.RMSMisfit)
	if s.slope > 0 && math.Abs(step) < s.slope*math.Ln10 {
		step /= s.slope
	} else {
		step = math.Copysign(math.Ln10, step)
	}
	if gamma := s.last.Gamma * math.Exp(step); !s.bracketed() || s.low < gamma && gamma < s.high {
		return gamma
	}
	return math.Sqrt(s.low) * math.Sqrt(s.high)
}
