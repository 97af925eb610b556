package measure

import (
	"math"
	"slices"
	"testing"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// The zones touch, and a model may take either side on their border.
func TestErrorInOneZoneIsMeasured(t *testing.T) {
	for walls, sizes := range map[string][2]float64{"": {0.125, 0.25}, "bottom: flux=u": {0.25, 0.5}} {
		r := referenceOf(t, func(s *problem.Statement) {
			s.Walls, s.Zones, s.Target, s.Sparsity = walls, "a: rect(0,0.25,0,0.5); b: rect(0.25,0.75,0,0.5)", "1+x1", "1e-4"
		})
		a, b, zoning := r.Readings.Zones["a"].Value, r.Readings.Zones["b"].Value, Zoning(r.instance)
		c := must(r.compare(spoiled(r, func(x geometry.Point, _, u *float64) {
			if *u != 0 && zoning(x) > 0 {
				if *u = b; x.X1 < 0.25+1e-12 {
					*u = 1.01 * a
				}
			}
		})))
		want := 0.01 * math.Sqrt(sizes[0]*a*a/(sizes[0]*a*a+sizes[1]*b*b))
		if math.Abs(c.Errors.Control.L2/want-1) > 1e-6 || c.Errors.Control.Max > 0.0101 {
			t.Errorf("%q: the errors are %+v, want %v", walls, c.Errors.Control, want)
		}
		more := sizes[0] * (r.Case.Gamma/2*(1.01*1.01-1)*a*a + 1e-4*0.01*math.Abs(a))
		if math.Abs((c.Cost.Objective-r.solution.Objective)/more-1) > 1e-3 || math.Abs(c.Readings.Zones["a"].Integral/(1.01*a*sizes[0])-1) > 1e-9 {
			t.Errorf("%q: J grows by %v, want %v; %+v", walls, c.Cost.Objective-r.solution.Objective, more, c.Readings.Zones)
		}
		if share := c.Readings.Support.Share; math.Abs(share-sizes[0]-sizes[1]) > 1e-9 {
			t.Errorf("%q: the control acts on %v", walls, share)
		}
	}
}

// Without a control p = sin πx₁ sin πx₂, so none pays unless β < 1.
func TestSparseControlThatNearlyOrWhollyVanishes(t *testing.T) {
	const gamma = 1e3 // so large that the control leaves p as it is
	sparse := func(beta string) *Reference {
		return referenceOf(t, func(s *problem.Statement) {
			s.Target, s.Gamma, s.Sparsity = "2*pi^2*sin(pi*x1)*sin(pi*x2)", "1e3", beta
		})
	}
	lower := func(r *Reference, beta float64) Comparison {
		return must(r.compare(spoiled(r, func(x geometry.Point, _, u *float64) {
			*u = max(0, math.Sin(math.Pi*x.X1)*math.Sin(math.Pi*x.X2)-beta) / gamma
		})))
	}
	// Near its peak p is a paraboloid. One cap of height h has the area 2h/π and the volume h²/π.
	r := sparse("0.99")
	if support := r.Readings.Support; len(r.Zero) > 0 || !r.switches || math.Abs(support.Share/(0.02/math.Pi)-1) > 0.01 || len(support.Patches) != 1 ||
		math.Hypot(support.Patches[0].At[0]-0.5, support.Patches[0].At[1]-0.5) > 0.02 || math.Abs(support.Patches[0].Integral*gamma*math.Pi/1e-4-1) > 0.05 {
		t.Errorf("%v vanish, and the support is %+v", r.Zero, support)
	}
	if e := lower(r, 0.9899).Errors.Control.L2; math.Abs(e/(0.01*math.Sqrt(3))-1) > 0.05 {
		t.Errorf("a cap that is 1%% too high has the error %v", e)
	}
	if e := lower(r, 2).Errors.Control.L2; math.Abs(e-1) > 1e-6 {
		t.Errorf("no control has the error %v", e)
	}
	r = sparse("1.01")
	if !slices.Contains(r.Zero, "control") || r.Readings.Support.Share != 0 || !r.Confirms(lower(r, 1.01), 1e-2) || r.Confirms(lower(r, 0.9), 1e-2) {
		t.Errorf("%v vanish, and a needless control has the error %v ± %v", r.Zero, lower(r, 0.9).Worst(), r.Estimate)
	}
}

func TestSmallZoneMustMeetTheToleranceToo(t *testing.T) {
	r := referenceOf(t, func(s *problem.Statement) { s.Zones = "large: x1<0.5; small: rect(0.6,0.61,0.5,0.51)" })
	c := must(r.compare(spoiled(r, func(x geometry.Point, _, u *float64) {
		if x.X1 > 0.55 {
			*u *= 1.1
		}
	})))
	if c.Errors.Control.L2 > 5e-3 || r.Confirms(c, 1e-2) {
		t.Errorf("a zone that is off by 10%% has the L² error %v, and counts as %v", c.Errors.Control.L2, c.Worst())
	}
}

func TestZoneThatVanishesBySymmetryCanBeCertified(t *testing.T) {
	for source, zero := range map[string][]string{"0": {"state", "control"}, "x1": {"control"}} {
		p := newProblem(t, func(s *problem.Statement) { s.Zones, s.Target, s.Source = "middle: rect(-0.5,0.5,0,0.5)", "x1", source })
		in := p.At(p.Middle())
		r := NewReference(p, in, p.Middle(), must(baseline.Solve(t.Context(), in, baseline.Options{Cells: 8, Order: 4, Tolerance: 1e-3})))
		if !slices.Equal(r.Zero, zero) || !r.CanCertify(1e-2) {
			t.Errorf("f = %s: %v vanish, and the estimate is %v", source, r.Zero, r.Estimate)
		}
	}
}

// Between insulated walls, y = u = (3 − β)/1.5 within [0, 1.5].
func TestUniformStateIsJudgedByTheData(t *testing.T) {
	for beta, y := range map[string]float64{"0": 1.5, "2.1": 0.6, "2.997": 0.002, "3.5": 0} {
		r := referenceOf(t, func(s *problem.Statement) {
			s.Domain, s.Walls, s.Reaction, s.Zones = "rect(0,1,0,1)", "all: flux=0", "y", "a: x1<0.3; b: x1>=0.3"
			s.Target, s.Gamma, s.Sparsity, s.Upper = "3", "0.5", beta, "1.5"
		})
		if math.Abs(r.size.State.L2-(3-y)) > 1e-6 || !r.CanCertify(1e-3) {
			t.Errorf("β = %s: the state's errors are relative to %v, and the estimate is %v", beta, r.size.State.L2, r.Estimate)
		}
	}
}
