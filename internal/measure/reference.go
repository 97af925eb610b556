package measure

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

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
	frame    *baseline.Solution // whose rules in space are used: the solution, or its snapshot at T/2
	walls    []wall
	vertices sample
	peaks    [3]peak // the coldest, the hottest, and that of the misfit
	poles    Poles
	// tracked is ∫w, the length of the tracked walls and the number of the sensors' rows. In weight, a row counts 1/σ².
	tracked, weight float64
	support         float64 // the area or length on which the control is not 0
	energy          float64 // the solution's size in the norm of Comparison.Energy
	// The screens' points are drawn from the cells and, if that is not all of them, from where the control acts.
	cells, acting draw
	// switches is set if a stationary control is nearly bang-bang. Its error then lies on a strip that no screen sees.
	switches bool
	last     atomic.Pointer[compared]

	// The rest is for a problem with a duration, in which the areas and lengths above are integrated over time.
	timeline *timeline
	each     int // times for each point of the frame's rule
	end      *ending
	outline  []outline
}

// NewReference takes the sizes and the readings of a baseline's fields, and draws the points on which models are screened.
func NewReference(p *problem.Problem, in *problem.Instance, c problem.Case, s *baseline.Solution) *Reference {
	r := &Reference{Case: c, problem: p, instance: in, solution: s, frame: s, poles: polesOf(in), cells: newDraw(), acting: newDraw()}
	if e := in.Evolution; e != nil {
		r.frame, r.timeline, r.poles.clashes = s.AtTime(e.Duration/2).Uncut(), newTimeline(e, s.Steps), clashesOf(e, s.Steps)
	}
	r.walls, r.vertices = wallsOf(in, r.frame), onVertices(in, r.frame)
	var free float64 // the area or length on which the control follows the adjoint
	course, confined, points := newCourse(in, s), in.WallControl() || HasRegion(in), 0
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
		course.visit(part, (*survey).add)
	}
	_ = r.frame.Integrate(nil, func(b baseline.Batch) error { // only visit and an adjoint can fail
		take(inCells(in, b))
		return nil
	})
	for _, w := range r.walls {
		take(w.forControl())
	}
	_ = r.frame.IntegrateWalls(func(k int, b baseline.Batch) error {
		course.visit(sample{Batch: b, acting: b.Weights}, func(v *survey, part sample) { v.addWall(in.Stretches[k], part.Batch) })
		return nil
	})
	r.cells.trim()
	r.acting.trim()
	all := course.total()
	rows, sensors := sensorSums(in)
	if p.TracksOnlyEnd() { // the moments' misfits are for the curves alone
		all.area, all.heaviest = 0, 0
		for _, m := range course.moments {
			m.furthest = newSummits(in)
		}
	}
	if p.TracksEnd() {
		all.area += course.end.area
	}
	r.tracked, r.weight, r.each = all.area+all.length+rows, all.area+all.length+sensors, 1+spaceTimePoints/points
	r.switches = r.timeline == nil && Switches(in) && 0 < free && free < thinShare*all.sizes.control.area
	r.energy = all.sizes.energy(in.Gamma)
	r.Scale = r.newScale(all.sizes.norms().including(r.vertexSizes()), all.sizes.control.area)
	// The state's error may lie wholly where it is tracked most. On a wall it is no integral over the cells, so its maximum stands in.
	r.MisfitEstimate = r.Estimate * math.Sqrt(all.heaviest*all.sizes.state.squares+all.length*r.size.State.Max*r.size.State.Max)
	if course.end != nil {
		r.end, r.outline = r.newEnding(course.end), course.outline()
	}
	r.read(course, all)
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
func (r *Reference) screen(n int) sample { return r.overTime(r.drawn(n), timesPerPoint) }

// drawn is the screen's rule in space.
func (r *Reference) drawn(n int) sample {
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

// Size returns what errors are divided by.
func (s Scale) Size() Errors { return s.size }

func (r *Reference) vertexSizes() Errors {
	sizes := integrals{poles: r.poles}
	r.overTime(r.vertices, timesPerPoint).addSizes(&sizes, r.solution.Offset)
	return sizes.norms()
}

const bendPoints = 2048

// Solved returns the case's data and the baseline's solution.
func (r *Reference) Solved() (*problem.Instance, *baseline.Solution) { return r.instance, r.solution }

// Bend returns the largest second difference of state or control over five evenly spaced cases, relative to the
// field's largest size in them, less what the baseline's own errors could explain. A steady trend does not count.
func Bend(cases [5]*Reference) float64 {
	at := cases[2].screen(bendPoints)
	// Scaled like this, the Euclidean norm of a field's values is its root mean square.
	scaled := func(values, weights []float64) []float64 {
		total := floats.Sum(weights)
		for i, w := range weights {
			values[i] *= math.Sqrt(max(w, 0) / total)
		}
		return values
	}
	var states, controls [5][]float64
	var state, control, estimate float64
	for k, r := range cases {
		f := at.filled(r.solution)
		states[k], controls[k] = scaled(f.State, at.Weights), scaled(f.Control, at.acting)
		state, control, estimate = max(state, r.size.State.L2), max(control, r.size.Control.L2), max(estimate, r.Estimate)
	}
	return max(problem.Bend(states)/state, problem.Bend(controls)/control) - 4*estimate
}
