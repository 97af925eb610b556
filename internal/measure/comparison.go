package measure

import (
	"math"
	"reflect"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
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
	Zones float64
}

// Worst is the error that the tolerance applies to.
func (c Comparison) Worst() float64 { return max(c.Errors.worst(), c.Zones) }

func (e Errors) worst() float64 { return max(e.State.L2, e.Control.L2) }

// Compare measures the model's errors and its objective. It is safe for concurrent use.
func (r *Reference) Compare(pool *parallel.Pool, m graph.Model) (Comparison, error) {
	if last := r.last.Load(); last != nil && reflect.DeepEqual(last.model, m) {
		return last.Comparison, nil
	}
	c, err := r.compare(evaluatorOf(pool, m, r.Case))
	if m.Theta = slices.Clone(m.Theta); err == nil {
		r.last.Store(&compared{m, c})
	}
	return c, err
}

// compared keeps a comparison, since the model on which training stops is the one that is reported.
type compared struct {
	model graph.Model
	Comparison
}

func (r *Reference) compare(evaluate evaluator) (Comparison, error) {
	in := r.instance
	adjoint := func(points []geometry.Point) ([]float64, error) {
		f, err := evaluate(points)
		return f.Adjoint, err
	}
	errors, cost := integrals{poles: r.poles}, newCostIntegral(in)
	err := r.solution.Integrate(adjoint, func(b baseline.Batch) error {
		f, err := evaluate(b.Points)
		if err != nil {
			return err
		}
		inCells(in, b).addErrors(&errors, f, 0)
		cost.addCells(b.Points, b.Weights, f)
		return nil
	})
	if err != nil {
		return Comparison{}, err
	}
	onWalls, err := cost.addRest(evaluate, r.walls)
	if err != nil {
		return Comparison{}, err
	}
	for k, w := range r.walls {
		w.sample().addErrors(&errors, onWalls[k], 0)
	}
	if in.WallControl() && Switches(in) {
		squares, err := r.switchingError(evaluate)
		if err != nil {
			return Comparison{}, err
		}
		errors.control.squares = max(errors.control.squares, squares)
	}
	f, err := evaluate(slices.Concat(r.vertices.Points, r.peaks, ZonePoints(in.Zones)))
	if err != nil {
		return Comparison{}, err
	}
	between, onVertices := errors.norms(), r.distance(r.vertices, f, 0)
	c := Comparison{Errors: between.including(onVertices).over(r.size), Between: between.over(r.size), Vertices: onVertices.over(r.vertexScale()),
		Cost: cost.cost(), Readings: r.modelReadings(cost, f), Energy: errors.energy(r.Case.Gamma) / r.energy}
	for name, z := range c.Readings.Zones {
		c.Zones = max(c.Zones, math.Abs(z.Value-r.Readings.Zones[name].Value)/r.size.Control.Max)
	}
	return c, nil
}

func evaluatorOf(pool *parallel.Pool, m graph.Model, c problem.Case) evaluator {
	return func(points []geometry.Point) (graph.Fields, error) {
		return m.Evaluate(pool, graph.PointsAt(points, c))
	}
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
