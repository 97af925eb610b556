package baseline

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline/mesh"
	"pinnoc/baseline/quadrature"
)

const (
	// orderGap separates the two orders that are compared. Over a gap of 1 the error at
	// a singularity falls too little for the difference to bound what is left.
	orderGap = 2
	// safety covers the errors that hardly fall with the order, such as those of rough data.
	safety = 1.5
	// The effort of adaptation is capped by the unknowns of one round, and of all factorisations.
	maxAdapted, maxAdaptedInAll = 220_000, 900_000
	maxRounds                   = 40
	// finest is the diameter, in roundings of the coordinates, under which a triangle is not bisected.
	finest = 800
	// roundoff is the relative error that comparing two orders does not show.
	roundoff = 2e-11
	// quadratureBudget is the share of the tolerance that quadrature may take.
	quadratureBudget = 0.2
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
	order        int    // the lower one; 0 until chosen
	guess        *field // for the first round
	low, high    *field
	comparison   comparison
	rounds, work int

	// Relative errors that the comparison does not show: of data that are finer than the elements, and of quadrature.
	oscillating, misintegrated float64
}

// onAdaptedMesh is Solve when the mesh is left to choose.
func (a *adaptation) onAdaptedMesh() (result, error) {
	if a.options.Order == 0 {
		if err := a.reach(a.tolerance); err != nil {
			return result{}, err
		}
		return a.best(), nil
	}
	// The lower order's error is the distance, plus the higher's error, which is less than that.
	if err := a.reach(a.tolerance / 2); err != nil {
		return result{}, err
	}
	return result{a.low, 2 * a.best().estimate, a.high}, nil
}

func (a *adaptation) best() result {
	estimate := safety*a.sluggishness()*(max(a.comparison.distance, a.oscillating)+a.high.unsettled) + a.misintegrated
	if estimate > 0 {
		estimate += a.comparison.rounding
	}
	return result{a.high, estimate, a.low}
}

// sluggishness is by how much the higher order's error may exceed its distance from the lower. A term r^α spreads
// an error that falls only as order^−4α.
func (a *adaptation) sluggishness() float64 {
	power := a.sensorsPower(a.high)
	for _, c := range a.singular {
		power = min(power, 4*a.exponentOn(a.high.Mesh, c))
	}
	return max(1, 1/(math.Pow(float64(a.order+orderGap+1)/float64(a.order+1), power)-1))
}

// reach refines until the two orders are within tolerance, the effort is spent, or a finer mesh cannot be solved or cannot help.
func (a *adaptation) reach(tolerance float64) error {
	if a.high == nil {
		if err := a.start(tolerance); err != nil {
			return err
		}
	}
	for a.best().estimate > max(tolerance, 2*a.comparison.rounding) && a.rounds < maxRounds && !a.controlVanishes() {
		m := a.next(tolerance)
		if m == nil {
			break
		}
		if err := a.solveBoth(m, a.high); errors.Is(err, ErrNotSolved) || errors.Is(err, context.DeadlineExceeded) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// controlVanishes reports whether all that is left of the control is discretisation
// error, whose relative error stays near 1 on every mesh.
func (a *adaptation) controlVanishes() bool {
	const unresolved = 0.1
	norms := a.comparison.norms
	return a.comparison.distance > unresolved && (a.zoned() && norms.control < 1e-14*norms.adjoint || a.integrateObjective(a.high, 0).vanishes())
}

// start does the first round. An order that is left to choose is the highest that the domain's mesh affords.
func (a *adaptation) start(tolerance float64) error {
	m, err := a.startingMesh(tolerance)
	if err != nil {
		return err
	}
	if a.order == 0 {
		a.order = a.chooseOrder(m, tolerance)
	}
	a.lowOrder = a.order
	return a.solveBoth(m, a.guess)
}

func (a *adaptation) chooseOrder(m *mesh.Mesh, tolerance float64) int {
	order, affords := MaxOrder-orderGap, func(order int) bool { return unknowns(float64(len(m.Triangles)), order) <= maxAdapted }
	if a.evolves() {
		order, a.lowOrder, affords = orderOverTime(len(m.Triangles), tolerance), 0, func(order int) bool { return a.affords(m, order, a.steps) }
	}
	for order > 1 && !affords(order+orderGap) {
		order--
	}
	return order
}

// solveBoth does a round. If that fails, the previous one's fields remain.
func (a *adaptation) solveBoth(m *mesh.Mesh, guess *field) error {
	low, err := a.solve(m, a.order, guess)
	if err != nil {
		return err
	}
	return a.solveHigh(low)
}

// solveHigh does the rest of a round.
func (a *adaptation) solveHigh(low *field) error {
	m := low.Mesh
	high, err := a.solve(m, a.order+orderGap, low)
	if err != nil {
		return err
	}
	comparison, oscillation := a.compare(high, low), a.oscillation(high)
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.low, a.high, a.comparison = low, high, comparison
	a.addUnseen(oscillation)
	a.addSpecks()
	a.weighCorners(m, a.comparison.origins)
	a.rounds, a.work = a.rounds+1, a.work+a.high.Free*a.passes()
	return nil
}

// addUnseen adds the errors that both orders share.
func (a *adaptation) addUnseen(oscillation []unseen) {
	var sum unseen
	c := &a.comparison
	// These bounds do not know that a field is held at zero, as equal bounds hold the control.
	largest := max(c.norms.state, c.norms.adjoint)
	norms := squares{cmp.Or(c.norms.state, largest), cmp.Or(c.norms.control, largest), c.norms.adjoint}
	for t, local := range oscillation {
		sum.merge(local)
		origin := local.origin(norms)
		c.kinked[t] = c.kinked[t] || origin > c.origins[t]/100
		c.origins[t] = max(c.origins[t], origin)
	}
	quadrature := a.quadratureError(a.high)
	a.oscillating, a.misintegrated = sum.relative(norms), quadrature.relative(norms)
	a.high.unseen = sum.objective + quadrature.objective
}

// next returns the mesh of the next round, or nil if no affordable one would help.
func (a *adaptation) next(tolerance float64) *mesh.Mesh {
	rest := a.best().estimate - a.misintegrated
	if budget := quadratureBudget * tolerance; a.misintegrated > budget {
		switch {
		case a.comparison.norms == squares{}: // no error is small beside a solution of 0, so one close look at the data must do
			const closest = 1000 * quadrature.Grazing
			if a.quadratureShare <= closest {
				return nil
			}
			a.quadratureShare = closest
			return a.high.Mesh
		case !a.high.all.exhausted && a.boundaryDoubt() == 0: // the data cancel, so that the solution is smaller than they are
			a.quadratureShare *= budget / a.misintegrated / 4
			if rest <= tolerance-budget {
				return a.high.Mesh
			}
		case a.misintegrated > rest:
			return nil
		}
	}
	if a.evolves() {
		return a.refinedOverTime(tolerance)
	}
	return a.refined(tolerance)
}

// passes is about how many factorisations the last round took.
func (a *adaptation) passes() int { return max(1, a.high.iterations) }

// dropFinest clears the origins of the triangles that cannot be bisected.
func (a *adaptation) dropFinest(origins []float64) {
	for t := range origins {
		if shape := a.high.Mesh.Shape(t); shape.Diameter() < finest*a.Domain.Rounding() {
			origins[t] = 0
		}
	}
}

// refined returns the next mesh, or nil if no finer one is affordable.
func (a *adaptation) refined(tolerance float64) *mesh.Mesh {
	const margin, boldest, timidest = 0.6, 0.05, 0.75
	m := a.high.Mesh
	gains, origins := a.gains(), slices.Clone(a.comparison.origins)
	a.dropFinest(origins)
	if floats.Sum(origins) < floats.Sum(a.comparison.origins)/10 {
		return nil
	}
	affordable := float64(min(maxAdapted, (maxAdaptedInAll-a.work)/a.passes()))
	for reduction := max(boldest, margin*tolerance/a.best().estimate); reduction < timidest; reduction = math.Pow(reduction, 0.7) {
		finer := m.Refine(bisections(origins, gains, reduction))
		if len(finer.Triangles) > len(m.Triangles) && unknowns(float64(len(finer.Triangles)), a.high.Order) <= affordable {
			return finer
		}
	}
	return nil
}
