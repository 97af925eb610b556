// Package view shows one case of a solution: as solution.png and, for ParaView, as a mesh. Over time it writes a series of
// meshes, and the curves.
package view

import (
	"context"
	"sync"
	"time"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/task/describe"
)

const (
	// pixels is the length of a panel's longer side in solution.png.
	pixels = 160
	// mostDetails limits the points of the quadrature, and those on the cuts, at which a view looks for narrow features.
	mostDetails = 1 << 17
)

// Shown is the case that a run shows, as the model has it or, if that is nil, as the baseline has.
type Shown struct {
	Problem   *problem.Problem
	Reference *measure.Reference
	Model     *graph.Model

	// The mesh is refined until interpolation has this relative error, or until the deadline if that is not zero.
	Tolerance float64
	Deadline  time.Time
	// Refined is then told the error that is left, which is NaN if it is not known.
	Refined func(estimate float64, cutShort bool)
}

// Jobs returns one for each file. They may run at once.
func (s Shown) Jobs(ctx context.Context, folder *store.Folder) []func() error {
	if s.Problem.Evolves() {
		o := s.overTime(ctx)
		return []func() error{
			func() error { return o.draw(folder.Path(store.SolutionPlot)) },
			func() error { return o.writeSeries(folder) },
			func() error { return o.writeCurves(folder) }}
	}
	_, solution := s.Reference.Solved()
	v := s.newView(ctx, s.Problem.At(s.Reference.Case), s.Reference.Case, solution)
	return []func() error{
		func() error { return v.draw(folder.Path(store.SolutionPlot), s.title()) },
		func() error { return v.writeMesh(folder.Path(store.MeshFile)) }}
}

func (s Shown) title() string { return describe.CaseOf(s.Problem, s.Reference.Case) }

// A view is the shown case at one time.
type view struct {
	*problem.Instance
	problem.Case
	problem  *problem.Problem
	solution *baseline.Solution
	model    *graph.Model
	size     measure.Errors // of the fields

	rule  func() ([]geometry.Point, []float64)
	cells func() (tessellation.Cells, error)
	// watched, over time, gives the snapshots that the cells must follow.
	watched func() []tessellation.Fields
}

func (s Shown) newView(ctx context.Context, in *problem.Instance, c problem.Case, solution *baseline.Solution) *view {
	v := &view{Instance: in, Case: c, problem: s.Problem, solution: solution, model: s.Model, size: s.Reference.Size()}
	v.rule = sync.OnceValues(v.thinnedRule)
	v.cells = sync.OnceValues(func() (tessellation.Cells, error) {
		ctx := ctx
		if !s.Deadline.IsZero() {
			var cancel func()
			ctx, cancel = context.WithDeadline(ctx, s.Deadline)
			defer cancel()
		}
		cells, err := v.cover(ctx, s.Tolerance)
		s.Refined(cells.Error, ctx.Err() != nil)
		return cells, err
	})
	return v
}

func (v *view) fields(points []geometry.Point) (graph.Fields, error) {
	if v.model == nil {
		return measure.BaselineAt(v.solution, points), nil
	}
	return v.model.Evaluate(parallel.NewPool(1), graph.PointsAt(points, v.Case))
}

// thinnedRule is the baseline's quadrature, whose points are in every narrow feature of the data.
func (v *view) thinnedRule() (points []geometry.Point, weights []float64) {
	if len(v.solution.Mesh().Triangles) > mostDetails/2 { // it would be thinned to a point a triangle, which shows no more than the cells do
		return nil, nil
	}
	all, allWeights := v.solution.Quadrature()
	stride := max(1, float64(len(all))/mostDetails)
	for at := 0.0; int(at) < len(all); at += stride {
		points, weights = append(points, all[int(at)]), append(weights, stride*allWeights[int(at)])
	}
	return points, weights
}

func sampled(f problem.Func, points []geometry.Point) []float64 {
	values := make([]float64, len(points))
	for i, x := range points {
		values[i] = f(x.X1, x.X2)
	}
	return values
}
