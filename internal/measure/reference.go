package measure

import (
	"math"
	"slices"
	"sync/atomic"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	// A control that jumps from bound to bound within less than this share of where it acts is nearly bang-bang.
	thinShare = 0.05
	// Over time, a full comparison has about so many points in the cells, and the screens and the vertices have so many times.
	spaceTimePoints, timesPerPoint = 1 << 17, 4
)

// Reference is what judging needs of the baseline's solution for one case. It keeps the solution's nodal values,
// but not its quadrature, which may be far larger.
type Reference struct {
	Case problem.Case
	Scale

	// Readings are the baseline's, and Uncertainties their absolute errors: nil if it made no estimate.
	Readings      Readings
	Uncertainties *Readings
	// MisfitEstimate is what the state's error may add to the norm of the misfit.
	MisfitEstimate float64

	problem  *problem.Problem
	instance *problem.Instance
	solution *baseline.Solution
	space    *baseline.Solution // whose rules in space are used: the solution, or its snapshot at T/2
	walls    []wall
	vertices sample
	peaks    [3]peak // the coldest, the hottest, and that of the misfit
	poles    Poles
	// tracked is ∫w, the length of the tracked walls and the number of the sensors' rows. In weight, a row counts 1/σ².
	tracked, weight float64
	support         float64 // the area or length on which the control is not 0
	energy          float64 // the solution's size in the norm of Comparison.Energy
	// The screens' points are drawn from the cells and, if that is not all of them, from where the control acts.
	cells, acting reservoir
	// switches is set if a stationary control is nearly bang-bang. Its error then lies on a strip that no screen sees.
	switches bool
	last     atomic.Pointer[compared]

	// The rest is for a problem with a duration, in which the areas and lengths above are integrated over time.
	sampler     *timeSampler
	timesEach   int // times for each point of the rule in space
	end         *finalState
	curvePoints []curvePoint
}

// NewReference takes the sizes and the readings of a baseline's fields, and draws the points on which models are screened.
func NewReference(p *problem.Problem, in *problem.Instance, c problem.Case, s *baseline.Solution) *Reference {
	r := &Reference{Case: c, problem: p, instance: in, solution: s, space: s, poles: polesOf(in), cells: newReservoir(), acting: newReservoir()}
	if e := in.Evolution; e != nil {
		r.space, r.sampler, r.poles.clashes = s.AtTime(e.Duration/2).Uncut(), newTimeSampler(e, s.Steps), clashesOf(e, s.Steps)
	}
	r.walls, r.vertices = wallsOf(in, r.space), onVertices(in, r.space)
	var free float64 // the area or length on which the control follows the adjoint
	trajectory, confined, points := newTrajectory(in, s), in.WallControl() || HasRegion(in), 0
	take := func(part sample) {
		for i, w := range part.acting {
			if w != 0 && isFree(in, part.Points[i], part.Control[i]) {
				free += w
			}
		}
		r.cells.offer(part.Batch, part.Weights)
		if points += len(part.Points); confined {
			r.acting.offer(part.Batch, part.acting)
		}
		trajectory.visit(part, (*accumulator).add)
	}
	_ = r.space.Integrate(nil, func(b baseline.Batch) error { // only visit and an adjoint can fail
		take(inCells(in, b))
		return nil
	})
	for _, w := range r.walls {
		take(w.forControl())
	}
	_ = r.space.IntegrateWalls(func(k int, b baseline.Batch) error {
		trajectory.visit(sample{Batch: b, acting: b.Weights}, func(v *accumulator, part sample) { v.addWall(in.Stretches[k], part.Batch) })
		return nil
	})
	r.cells.trim()
	r.acting.trim()
	all := trajectory.total()
	rows, sensors := sensorSums(in)
	if p.TracksOnlyEnd() { // the moments' misfits are for the curves alone
		all.area, all.maxWeight = 0, 0
		for _, m := range trajectory.moments {
			m.furthest = newMaximiser(in)
		}
	}
	if p.TracksEnd() {
		all.area += trajectory.end.area
	}
	r.tracked, r.weight, r.timesEach = all.area+all.length+rows, all.area+all.length+sensors, 1+spaceTimePoints/points
	r.switches = !r.evolves() && Switches(in) && 0 < free && free < thinShare*all.sizes.control.area
	r.energy = all.sizes.energy(in.Gamma)
	r.Scale = r.newScale(all.sizes.norms().including(r.vertexSizes()), all.sizes.control.area)
	// The state's error may lie wholly where it is tracked most. On a wall it is no integral over the cells, so its maximum stands in.
	r.MisfitEstimate = r.Estimate * math.Sqrt(all.maxWeight*all.sizes.state.squares+all.length*r.size.State.Max*r.size.State.Max)
	if trajectory.end != nil {
		r.end, r.curvePoints = r.newFinalState(trajectory.end), trajectory.curvePoints()
	}
	r.read(trajectory, all)
	return r
}

// HasRegion reports whether the control acts on a part of the cells.
func HasRegion(in *problem.Instance) bool {
	return slices.ContainsFunc(in.Integrands(), func(d problem.Integrand) bool { return d.Role == problem.AsRegion })
}

// Switches reports whether the control may come onto a bound, or to zero, along curves that the solution decides.
func Switches(in *problem.Instance) bool {
	return (in.Lower != nil || in.Upper != nil || in.Sparsity > 0) && in.Zones == nil
}

// screen returns at most n points for each field, each at a few times.
func (r *Reference) screen(n int) sample { return r.overTime(r.screenInSpace(n), timesPerPoint) }

func (r *Reference) screenInSpace(n int) sample {
	cells := r.cells.sample(n)
	if r.acting.kept == nil {
		return sample{Batch: cells, acting: cells.Weights}
	}
	return sample{Batch: cells, acting: make([]float64, len(cells.Points))}.join(forControl(r.acting.sample(n)))
}

// isFree reports whether the control at x lies strictly between its bounds, and is not held at zero.
func isFree(in *problem.Instance, x geometry.Point, u float64) bool {
	return (u != 0 || in.Sparsity == 0) && (in.Lower == nil || u > in.Lower(x.X1, x.X2)) && (in.Upper == nil || u < in.Upper(x.X1, x.X2))
}

func (r *Reference) vertexSizes() Errors {
	sizes := integrals{poles: r.poles}
	r.overTime(r.vertices, timesPerPoint).addSizes(&sizes, r.solution.Offset)
	return sizes.norms()
}

// Solved returns the case's data and the baseline's solution.
func (r *Reference) Solved() (*problem.Instance, *baseline.Solution) { return r.instance, r.solution }

func (r *Reference) evolves() bool { return r.sampler != nil }
