package measure

import (
	"math"
	"reflect"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem/geometry"
)

// Comparison holds a model's result for one case.
type Comparison struct {
	// Errors are integrals over the domain, and maxima over the quadrature's points and the vertices.
	Errors Errors
	// Between leaves out the vertices. Vertices is the paper's measure, by the trapezoidal rule on them alone.
	Between, Vertices Errors
	Cost              Cost
	Readings          Readings
	// Energy is the error in the norm (‖y‖² + γ‖u‖²)^½, relative to the solution's own size, with no floor.
	Energy float64
	// Zones is the largest error of a zone's value, relative to the largest value. The L² norm hardly sees a small zone.
	// Over time, both are root mean squares.
	Zones float64
	// Final is the state's error at T. It is 0 unless there is a final target.
	Final float64
}

// Worst is the error that the tolerance applies to.
func (c Comparison) Worst() float64 { return max(c.Errors.worst(), c.Zones, c.Final) }

func (e Errors) worst() float64 { return max(e.State.L2, e.Control.L2) }

// Compare measures the model's errors and its objective. It is safe for concurrent use.
func (r *Reference) Compare(pool *parallel.Pool, m graph.Model) (Comparison, error) {
	if last := r.last.Load(); last != nil && reflect.DeepEqual(last.model, m) {
		return last.Comparison, nil
	}
	c, err := r.compare(evaluatorOf(pool, m, r.Case))
	if err == nil {
		m.Theta = slices.Clone(m.Theta)
		r.last.Store(&compared{m, c})
	}
	return c, err
}

// compared keeps a comparison, since the model on which training stops is the one that is reported.
type compared struct {
	model graph.Model
	Comparison
}

func (r *Reference) compare(evaluate evaluator) (c Comparison, err error) {
	errors, cost, err := r.integrate(evaluate, !r.evolves())
	if err != nil {
		return c, err
	}
	squares, err := r.switchingError(evaluate)
	if err != nil {
		return c, err
	}
	errors.control.squares = max(errors.control.squares, squares)
	var finalMisfit *float64
	if r.end != nil {
		final, tracking, err := r.end.compare(evaluate.frozen(r.problem.Duration))
		if err != nil {
			return c, err
		}
		if finalMisfit = new(r.end.RMS(math.Sqrt(2 * tracking))); r.problem.TracksEnd() {
			c.Final, cost.tracking = final/r.finalSize(), cost.tracking+tracking
		}
	}
	vertices := r.overTime(r.vertices, timesPerPoint)
	points := vertices.Points
	if !r.evolves() {
		points = slices.Concat(points, r.peakPoints(), ZonePoints(r.instance.Zones))
	}
	f, err := evaluate(points, vertices.times)
	if err != nil {
		return c, err
	}
	between, onVertices := errors.norms(), r.distance(vertices, f, 0)
	c.Errors, c.Between, c.Vertices = between.including(onVertices).over(r.size), between.over(r.size), onVertices.over(r.vertexScale())
	c.Cost, c.Energy = cost.cost(), errors.energy(r.Case.Gamma)/r.energy
	if c.Readings, err = r.modelReadings(evaluate, cost, f); err != nil {
		return c, err
	}
	c.Readings.FinalMisfit = finalMisfit
	c.Readings.Zones, c.Zones, err = r.compareZones(evaluate, f.Control[len(points)-len(r.instance.Zones):])
	return c, err
}

// integrate takes the errors and the cost, but for its final term. It can cut a stationary rule along the edge of the model's active set.
func (r *Reference) integrate(evaluate evaluator, cut bool) (errors integrals, cost *costIntegral, err error) {
	var adjoint baseline.Adjoint
	if cut {
		adjoint = func(points []geometry.Point) ([]float64, error) {
			f, err := evaluate(points, nil)
			return f.Adjoint, err
		}
	}
	errors, cost = integrals{poles: r.poles}, newCostIntegral(r.instance)
	own := *cost // the baseline's, by the same rule
	err = r.space.Integrate(adjoint, func(b baseline.Batch) error {
		part := r.overTime(inCells(r.instance, b), r.timesEach)
		f, err := evaluate(part.Points, part.times)
		if err != nil {
			return err
		}
		part.addErrors(&errors, f, 0)
		if cost.add(cost.cells, part, f); r.evolves() {
			own.add(own.cells, part, part.fields())
		}
		return nil
	})
	if err != nil {
		return errors, nil, err
	}
	walls := r.wallsOverTime()
	onWalls, err := cost.addRest(evaluate, walls)
	for k, f := range onWalls {
		if walls[k].forControl().addErrors(&errors, f, 0); r.evolves() {
			own.addWall(walls[k], walls[k].fields())
		}
	}
	if r.evolves() {
		cost.correct(own, r.knownCost())
	}
	return errors, cost, err
}

// knownCost is the baseline's, but for its final term.
func (r *Reference) knownCost() costIntegral {
	s := r.solution
	c := costIntegral{tracking: s.Misfit * s.Misfit / 2, effort: r.Case.Gamma * s.ControlNorm * s.ControlNorm / 2, control: r.Readings.ControlIntegral, support: r.support}
	if c.sparsity = s.Objective - c.tracking - c.effort; r.problem.TracksEnd() {
		c.tracking -= r.end.misfit * r.end.misfit / 2
	}
	return c
}

func (r *Reference) wallsOverTime() (walls []wall) {
	points := 0
	for _, w := range r.walls {
		points += len(w.Points)
	}
	for _, w := range r.walls {
		walls = append(walls, wall{w.Stretch, r.overTime(w.sample, 1+spaceTimePoints/(4*points))})
	}
	return walls
}

// vertexScale is the fields' size on the vertices, unless they vanish there.
func (r *Reference) vertexScale() Errors {
	own := r.vertexSizes().asScale()
	either := func(name string, onVertices, everywhere Norms) Norms {
		if onVertices.L2 == 0 || slices.Contains(r.Zero, name) {
			return everywhere
		}
		return onVertices
	}
	return Errors{either("state", own.State, r.size.State), either("control", own.Control, r.size.Control), either("adjoint", own.Adjoint, r.size.Adjoint)}
}
