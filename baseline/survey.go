package baseline

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"pinnoc/internal/problem"
)

// A survey solves for one γ after another on a coarse mesh.
type survey struct {
	*solver
	sys    *system
	width  float64 // of the layers that its mesh was made for
	acting float64 // the γ at which the control begins to act
	points []surveyed
	// adapts is set where the control gathers in spikes at the sensors, which the coarse mesh cannot follow.
	adapts bool
	// falling is set if the search has ended before the curve has levelled off.
	falling bool
}

type surveyed struct {
	Tradeoff
	field *field
}

const (
	surveyAccuracy = 1e-2 // of the fields
	findAccuracy   = 1e-3 // of the misfit
)

func newSurvey(ctx context.Context, in *problem.Instance, o Options) *survey {
	v := &survey{solver: newSolver(ctx, in, Options{Tolerance: surveyAccuracy, Workers: o.Workers})}
	v.acting = 1 / (in.Equivalent.Gamma() * math.Pow(v.slowestDecay(), 2))
	return v
}

// at solves for a γ, from the nearest one that it has.
func (v *survey) at(gamma float64) (surveyed, error) {
	v.setGamma(gamma)
	solve := v.coarsely
	if v.adapts {
		solve = v.adaptively
	}
	f, err := solve(v.nearest(gamma).field)
	if err != nil {
		return surveyed{}, err
	}
	p := surveyed{v.tradeoff(f), f}
	v.points = append(v.points, p)
	return p, v.ctx.Err()
}

// coarsely keeps its mesh until the layers get much thinner.
func (v *survey) coarsely(guess *field) (*field, error) {
	const order = 3
	if v.evolves() {
		m, err := v.startingMesh(surveyAccuracy)
		if err != nil {
			return nil, err
		}
		return v.solve(m, order, guess)
	}
	if width := min(v.layerWidth(v.Domain.Incentre()), v.Domain.Inradius()/8); v.sys == nil || width < v.width/3 {
		m, err := v.startingMesh(surveyAccuracy)
		if err != nil {
			return nil, err
		}
		v.sys.release()
		if v.sys, err = v.newSystem(v.newField(m, order, guess)); err != nil {
			return nil, err
		}
		v.width = width
	} else if !v.linear() {
		v.sys.x, v.sys.zones, v.sys.reduced = v.newField(v.sys.Mesh, order, guess).x, guess.zones, nil
		v.sys.cutAlongActiveSet()
	}
	if err := v.sys.settle(surveyAccuracy / 100); err != nil {
		return nil, err
	}
	f := *v.sys.field
	f.x = slices.Clone(f.x)
	return &f, nil
}

func (v *survey) adaptively(guess *field) (*field, error) {
	r, err := v.solveFrom(&adaptation{solver: v.solver, guess: guess})
	return r.field, err
}

func (s *solver) tradeoff(f *field) Tradeoff {
	o := s.integrateObjective(f, 0)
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

// find returns the point that has the misfit (once it adapts, the first below that), or else the one at the end of the curve.
func (v *survey) find(misfit float64) (surveyed, error) {
	const (
		flat         = 5e-3 // the share of the misfit that a decade gains
		gentle       = 0.05 // a slope at which the coarse mesh's error would move γ far
		adaptedRange = 1e3  // of γ, each decade of which costs more than the last
	)
	p, err := v.at(v.acting)
	if err != nil {
		return p, err
	}
	root, gain, least := secant{misfit: misfit}, 0.0, 0.0
	root.add(p.Tradeoff)
	for range 4 * decades {
		maySpike := v.Sensors != nil && v.kinked() && !v.adapts && !root.bracketed()
		if maySpike { // by whole decades, so that the search ends at the same γ for every misfit
			root.slope = 0
		}
		gamma := max(root.next(), least)
		if math.Abs(math.Log10(gamma/v.acting)) > decades+0.5 || root.within(findAccuracy) {
			break
		}
		next, err := v.at(gamma)
		if errors.Is(err, ErrNotSolved) {
			break
		} else if err != nil {
			return p, err
		}
		if gamma < v.acting/1e4 && !root.bracketed() && next.RMSMisfit > (1+findAccuracy)*p.RMSMisfit { // the mesh no longer follows the control
			break
		}
		root.add(next.Tradeoff)
		if v.adapts && root.bracketed() { // refine takes it from here
			return next, nil
		}
		if maySpike && !root.bracketed() && gamma < v.acting/100 && root.slope < gentle {
			v.adapts, least = true, gamma/adaptedRange
		}
		before := gain
		// Newton's method has a hard time at a tiny γ, so a curve that has levelled off is not followed there.
		if p, gain = next, p.RMSMisfit-next.RMSMisfit; !v.linear() && !root.bracketed() && gamma < v.acting/100 && gain <= before && gain < min(flat*p.RMSMisfit, (p.RMSMisfit-misfit)/decades) {
			break
		}
		if v.falling = gamma < 1.001*least; v.falling {
			break
		}
	}
	return p, nil
}

// flat reports whether no γ changes the misfit. The search has gone one way, to rising γ or not, so it may have to try the other.
func (v *survey) flat(rising bool) bool {
	first := v.points[0].RMSMisfit
	moved := func(p surveyed) bool { return math.Abs(p.RMSMisfit-first) > FlatShare*first }
	if slices.ContainsFunc(v.points, moved) {
		return false
	}
	other := (1 + 2*FlatShare) * first
	if v.adapts = false; rising {
		other = (1 - 2*FlatShare) * first
	}
	_, err := v.find(other)
	return err == nil && !slices.ContainsFunc(v.points, moved)
}

// slope is that between the two points nearest to γ.
func (v *survey) slope(gamma float64) float64 {
	p := v.nearest(gamma)
	others := survey{points: slices.DeleteFunc(slices.Clone(v.points), func(q surveyed) bool { return q.Gamma == p.Gamma })}
	return p.slopeTo(others.nearest(gamma).Tradeoff)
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
				if v.adapts { // too dear for a picture
					break
				}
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
