package experiment

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/train"
)

// paperCells is the side of the paper's mesh.
const paperCells = 64

// rule is a tensor-product quadrature rule on the paper's square, with the exact
// series at its points.
type rule struct {
	nodes, weights []float64
	points         []geometry.Point
	mu             sync.Mutex
	series         map[float64]graph.Fields // by γ
}

func newRule(nodes, weights []float64) *rule {
	r := &rule{nodes: nodes, series: map[float64]graph.Fields{}}
	for i, x1 := range nodes {
		for j, x2 := range nodes {
			r.points, r.weights = append(r.points, geometry.Point{X1: x1, X2: x2}), append(r.weights, weights[i]*weights[j])
		}
	}
	return r
}

// onVertices is the paper's measure: the trapezoidal rule on its mesh.
var onVertices = sync.OnceValue(func() *rule {
	weights := slices.Repeat([]float64{1}, paperCells+1)
	weights[0], weights[paperCells] = 0.5, 0.5
	return newRule(floats.Span(make([]float64, paperCells+1), -1, 1), weights)
})

// offVertices is Gauss's rule on each quadrant. Its points crowd towards the walls
// and the jump, and are no mesh's vertices, where finite elements are at their best.
var offVertices = sync.OnceValue(func() *rule {
	const n = 48
	nodes, weights := make([]float64, 2*n), make([]float64, 2*n)
	quad.Legendre{}.FixedLocations(nodes[:n], weights[:n], -1, 0)
	quad.Legendre{}.FixedLocations(nodes[n:], weights[n:], 0, 1)
	return newRule(nodes, weights)
})

// errors compares fields at the rule's points with the exact series.
func (r *rule) errors(f graph.Fields, gamma float64) measure.Errors {
	r.mu.Lock()
	defer r.mu.Unlock()
	truth, known := r.series[gamma]
	if !known {
		truth.State, truth.Control = exact.Paper(gamma, r.nodes, r.nodes)
		truth.Adjoint = floats.ScaleTo(make([]float64, len(r.points)), gamma, truth.Control)
		r.series[gamma] = truth
	}
	return measure.Errors{
		State:   measure.Relative(f.State, truth.State, r.weights, 0),
		Control: measure.Relative(f.Control, truth.Control, r.weights, 0),
		Adjoint: measure.Relative(f.Adjoint, truth.Adjoint, r.weights, 0),
	}
}

// stateSize is the L² norm of the exact state.
func stateSize(gamma float64) float64 {
	q := offVertices()
	state, _ := exact.Paper(gamma, q.nodes, q.nodes)
	floats.Mul(state, state)
	return math.Sqrt(floats.Dot(q.weights, state))
}

// elements is a finite element solve of the paper's problem, on a mesh that has
// that many cells a side at full size.
func (z size) elements(order, cells int, gamma float64) run {
	s := config.Default()
	s.Task, s.Order, s.Mesh, s.Tolerance = config.Baseline, order, max(cells/z.coarser, 2), 0
	return run{settings: s}.at(gamma)
}

func (r run) solve(ctx context.Context, workers int) (*baseline.Solution, error) {
	p, err := problem.New(r.settings.Problem)
	if err != nil {
		return nil, err
	}
	return baseline.Solve(ctx, p.At(p.Middle()), baseline.Options{
		Cells: r.settings.Mesh, Order: r.settings.Order, Workers: workers, InterpolateTarget: r.interpolate})
}

func solveElements(ctx context.Context, r run, workers int) (result, error) {
	// A timed solve of a few milliseconds is the fastest of several.
	const repeats, longEnough = 5, 0.1
	var solution *baseline.Solution
	seconds, gamma := math.Inf(1), r.gamma()
	for i := 0; i == 0 || r.timed && i < repeats && seconds < longEnough; i++ {
		start := time.Now()
		var err error
		if solution, err = r.solve(ctx, workers); err != nil {
			return result{}, err
		}
		seconds = min(seconds, time.Since(start).Seconds())
	}
	against := func(q *rule) measure.Errors { return q.errors(sample(solution, q.points), gamma) }
	return result{Status: train.Finished, Seconds: seconds,
		Cases: []judged{{gamma, against(onVertices())}}, Series: against(offVertices())}, nil
}

func sample(s *baseline.Solution, points []geometry.Point) (f graph.Fields) {
	for _, p := range points {
		y, u, adjoint := s.At(p)
		f.State, f.Control, f.Adjoint = append(f.State, y), append(f.Control, u), append(f.Adjoint, adjoint)
	}
	return f
}
