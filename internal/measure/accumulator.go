package measure

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pinnoc/baseline"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// totals are the integrals of a baseline's solution, at one time or over all of them.
type totals struct {
	sizes                   integrals
	control, support        float64 // ∫u, and the area or length on which it is not 0
	area, maxWeight, length float64 // ∫w, max w, and the tracked walls
	balance                 Balance // in the cells
}

func (a *totals) addScaled(w float64, b totals) {
	a.sizes.state.addScaled(w, b.sizes.state)
	a.sizes.control.addScaled(w, b.sizes.control)
	a.sizes.adjoint.addScaled(w, b.sizes.adjoint)
	a.control, a.support = a.control+w*b.control, a.support+w*b.support
	a.area, a.maxWeight, a.length = a.area+w*b.area, max(a.maxWeight, b.maxWeight), a.length+w*b.length
	a.balance.Control += w * b.balance.Control
	a.balance.Source += w * b.balance.Source
	a.balance.Reaction += w * b.balance.Reaction
	a.balance.Convection += w * b.balance.Convection
}

// An accumulator gathers the readings of a baseline's solution at one time, as its quadrature goes by.
type accumulator struct {
	totals
	in                   *problem.Instance
	offset               float64
	source               problem.Func
	reaction, divergence func(x1, x2, y float64) float64 // c, and ∇·b
	capacity, initial    problem.Func                    // nil unless the stored heat is wanted
	misfit               *misfit
	inCells, onWalls     float64    // the misfit's weighted squares
	target               [2]float64 // its least and greatest value in the cells, where it counts
	wallTarget           [2]float64

	coldest, hottest, furthest *maximiser
}

func newAccumulator(in *problem.Instance, s *baseline.Solution) *accumulator {
	v := &accumulator{totals: totals{sizes: integrals{poles: polesOf(in)}}, in: in, offset: s.Offset, reaction: in.Reaction(), misfit: newMisfit(in),
		coldest: newMaximiser(in), hottest: newMaximiser(in), furthest: newMaximiser(in), target: noRange, wallTarget: noRange}
	for _, datum := range in.Integrands() {
		if datum.Role == problem.AsSource {
			v.source = datum.Func()
		}
	}
	equation, divergence := in.Lagrangian.Variation(problem.Adjoint).Value, formula.Number(0)
	for axis, x := range []string{"x1", "x2"} {
		b := in.Lagrangian.Written(equation.Derivative(problem.Slope(problem.State, axis)))
		divergence = formula.Call(formula.Add, divergence, b.Derivative(x))
	}
	v.divergence = divergence.Func()
	return v
}

// add takes a part of the cells, or the control on a wall. Convection is integrated by parts, as the rule has no gradients.
func (v *accumulator) add(part sample) {
	part.addSizes(&v.sizes, v.offset)
	v.control += floats.Dot(part.acting, part.Control)
	for i, w := range part.Weights {
		if part.Control[i] != 0 {
			v.support += part.acting[i]
		}
		if x, y := part.Points[i], part.State[i]; w != 0 {
			f, weight, misfit := v.source(x.X1, x.X2), v.in.Observe(x.X1, x.X2), math.Inf(-1)
			v.balance.Control += part.acting[i] * part.Control[i]
			v.balance.Source += w * f
			v.balance.Reaction += w * v.reaction(x.X1, x.X2, y)
			v.balance.Convection -= w * v.divergence(x.X1, x.X2, y) * (y - v.offset)
			if v.capacity != nil {
				v.balance.Stored += w * v.capacity(x.X1, x.X2) * (y - v.initial(x.X1, x.X2))
			}
			if weight > 0 {
				target := v.in.Target(x.X1, x.X2)
				misfit, v.target = math.Abs(y-target), widened(v.target, target)
				v.area, v.maxWeight, v.inCells = v.area+w*weight, max(v.maxWeight, weight), v.inCells+w*weight*misfit*misfit
			}
			v.offer(x, y, misfit)
		}
	}
}

func (v *accumulator) addWall(stretch problem.Stretch, b baseline.Batch) {
	curve, tracked := v.in.Arc(stretch).Curve, v.in.Conditions[stretch.Condition].Tracked()
	if tracked {
		v.length += floats.Sum(b.Weights)
		target := v.in.Conditions[stretch.Condition].Target.Func()
		for _, x := range b.Points {
			v.wallTarget = widened(v.wallTarget, target(x.X1, x.X2))
		}
	}
	for i, x := range b.Points {
		y, inflow := b.State[i], v.in.CoefficientsAt(x).Velocity.Dot(curve.Normal(curve.Parameter(x)))
		v.balance.Convection -= b.Weights[i] * inflow * (y - v.offset)
		misfit := v.misfit.onWall(stretch, x, y)
		if v.offer(x, y, misfit); tracked {
			v.onWalls += b.Weights[i] * misfit * misfit
		}
	}
}

var noRange = [2]float64{math.Inf(1), math.Inf(-1)}

func widened(r [2]float64, v float64) [2]float64 { return [2]float64{min(r[0], v), max(r[1], v)} }

func (v *accumulator) offer(x geometry.Point, state, misfit float64) {
	v.coldest.offer(x, -state)
	v.hottest.offer(x, state)
	v.furthest.offer(x, misfit)
}
