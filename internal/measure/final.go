package measure

import (
	"math"
	"slices"

	"pinnoc/internal/problem"
)

// A finalState is the baseline's solution at T, as the reference of a stationary problem that tracks the final target, if there is one.
type finalState struct {
	*Reference
	deviation float64    // of the state about the solution's offset, as a root mean square
	misfit    float64    // the norm of y less the target
	target    [2]float64 // its range in the cells
}

// snapshot returns as much of a stationary reference as its integrals need.
func (r *Reference) snapshot(in *problem.Instance, t float64) *Reference {
	s := r.solution.AtTime(t)
	return &Reference{Case: r.Case, Scale: r.Scale, instance: in, solution: s, space: s, walls: wallsOf(in, s)}
}

// newFinalState adds the baseline's error at T to its estimates, if there is a final target.
func (r *Reference) newFinalState(v *accumulator) *finalState {
	e := &finalState{Reference: r.snapshot(v.in, r.problem.Duration), deviation: v.sizes.state.norms().L2, target: v.target}
	if e.space = e.space.Uncut(); r.problem.TracksEnd() {
		e.walls, v.length, v.onWalls = nil, 0, 0
	}
	e.tracked, e.misfit = v.area+v.length, math.Sqrt(v.inCells+v.onWalls)
	size := max(e.deviation, r.size.State.L2)
	own := r.Estimate * size
	if witness := r.solution.Witness; witness != nil {
		at := r.atTheEnd(screenPoints)
		own = max(own, distance(at.filled(witness).State, at.State, at.Weights).L2)
	}
	e.MisfitEstimate = own * math.Sqrt(v.maxWeight*v.sizes.state.area+v.length)
	if r.problem.TracksEnd() {
		r.Estimate, r.MisfitEstimate = own/size, math.Hypot(r.MisfitEstimate, e.MisfitEstimate)
	}
	return e
}

// finalSize is what the state's error at T is relative to. A state that ends at rest has the size that it had on its way.
func (r *Reference) finalSize() float64 { return max(r.end.deviation, r.size.State.L2) }

// atTheEnd is the state at T, on n points at most.
func (r *Reference) atTheEnd(n int) sample {
	b := r.cells.sample(n)
	return sample{b, make([]float64, len(b.Points)), slices.Repeat([]float64{r.problem.Duration}, len(b.Points))}.filled(r.solution)
}

func (r *Reference) finalScreen(n int) sample {
	if !r.problem.TracksEnd() {
		return sample{}
	}
	return r.atTheEnd(n)
}

// compare returns the root mean square of the state's error, and the cost of tracking.
func (e *finalState) compare(evaluate evaluator) (state, tracking float64, err error) {
	errors, cost, err := e.integrate(evaluate, false)
	if err != nil {
		return 0, 0, err
	}
	return errors.state.norms().L2, cost.tracking, nil
}

// withFinalTarget is the snapshot at t. If there is a final target, that is what it tracks in the cells.
func withFinalTarget(e *problem.Evolution, t float64) *problem.Instance {
	in := e.Snapshot(t)
	if e.TracksEnd() {
		in.Target, in.Observe, in.Lagrangian.Tracking = e.FinalTarget.Func(), e.FinalObserve.Func(), e.Lagrangian().Final
	}
	return in
}

// trackedAt is the snapshot at t. It tracks the final target if nothing else is tracked, so that there is a misfit to show.
func trackedAt(e *problem.Evolution, t float64) *problem.Instance {
	if e.TracksOnlyEnd() {
		return withFinalTarget(e, t)
	}
	return e.Snapshot(t)
}
