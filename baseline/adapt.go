package baseline

import (
	"math"

	"pinnoc/baseline/mesh"
)

const (
	// orderGap separates the two orders that are compared. Over a gap of 1 the error at
	// a singularity falls too little for the difference to bound what is left.
	orderGap = 2
	// The effort of adaptation is capped by the unknowns of one round, and of all rounds.
	maxAdapted, maxAdaptedInAll = 220_000, 900_000
	maxRounds                   = 40
	// roundoff is the relative error that comparing two orders does not show.
	roundoff = 2e-11
)

// result is a field with its estimated error, and the field that it was held against.
type result struct {
	*field
	estimate float64
	witness  *field
}

// adaptation refines a mesh where the solutions of two orders differ.
type adaptation struct {
	*solver
	order        int // the lower one
	low, high    *field
	comparison   comparison
	rounds, work int
}

// onAdaptedMesh is Solve when the mesh is left to choose.
func (s *solver) onAdaptedMesh() (result, error) {
	if s.options.Order == 0 {
		a := &adaptation{solver: s, order: MaxOrder - orderGap}
		err := a.reach(s.tolerance)
		return a.best(), err
	}
	// The lower order's error is the distance, plus the higher's error, which is less than that.
	a := &adaptation{solver: s, order: s.options.Order}
	err := a.reach(s.tolerance / 2)
	return result{a.low, 2 * a.best().estimate, a.high}, err
}

func (a *adaptation) best() result {
	estimate := a.comparison.distance + a.high.unsettled
	if estimate > 0 {
		estimate += roundoff
	}
	return result{a.high, estimate, a.low}
}

// reach refines until the two orders are within tolerance, or the effort is spent.
func (a *adaptation) reach(tolerance float64) error {
	if a.high == nil {
		m, err := a.startingMesh(tolerance)
		if err != nil {
			return err
		}
		guess, err := a.approach()
		if err != nil {
			return err
		}
		if err := a.solveBoth(m, guess); err != nil {
			return err
		}
	}
	for a.best().estimate > tolerance && a.rounds < maxRounds {
		m := a.refined(tolerance)
		if m == nil {
			break
		}
		if err := a.solveBoth(m, a.high); err != nil {
			return err
		}
	}
	return nil
}

func (a *adaptation) solveBoth(m *mesh.Mesh, guess *field) (err error) {
	if a.linear() {
		guess = nil
	}
	if a.low, err = a.solve(m, a.order, guess); err != nil {
		return err
	}
	if a.high, err = a.solve(m, a.order+orderGap, a.low); err != nil {
		return err
	}
	a.comparison = a.compare(a.high, a.low)
	a.weighCorners(m, a.comparison.origins)
	a.rounds, a.work = a.rounds+1, a.work+a.high.Free
	return a.ctx.Err()
}

// refined returns the next mesh, or nil if no finer one is affordable.
func (a *adaptation) refined(tolerance float64) *mesh.Mesh {
	const margin, boldest, timidest = 0.6, 0.05, 0.85
	m := a.high.Mesh
	gains := a.gains()
	affordable := float64(min(maxAdapted, maxAdaptedInAll-a.work))
	for reduction := max(boldest, margin*tolerance/a.best().estimate); reduction < timidest; reduction = math.Pow(reduction, 0.7) {
		finer := m.Refine(bisections(a.comparison.origins, gains, reduction))
		if len(finer.Triangles) > len(m.Triangles) && unknowns(float64(len(finer.Triangles)), a.high.Order) <= affordable {
			return finer
		}
	}
	return nil
}
