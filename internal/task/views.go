package task

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	// pixels is the length of a panel's longer side in solution.png.
	pixels = 160
	// interpolationShare is the part of the tolerance that interpolation in solution.vtu may take: what training leaves.
	interpolationShare = 0.2
	// mostDetails limits the points of the quadrature, and those on the cuts, at which a view looks for narrow features.
	mostDetails = 1 << 17
)

// A view is the shown case, as the model has it or, if there is none, as the baseline has.
type view struct {
	*problem.Instance
	problem.Case
	solution *baseline.Solution
	model    *graph.Model
	size     measure.Errors // of the fields
	bounded  bool

	rule  func() ([]geometry.Point, []float64)
	cells func() (tessellation.Cells, error)
	// watched, over time, gives the snapshots that the cells must follow.
	watched func() []tessellation.Fields
}

// views returns the jobs that write the shown case as a picture and as a mesh. The model may be nil.
func (e *elements) views(ctx context.Context, folder *store.Folder, model *graph.Model, shown *measure.Reference) []func() error {
	if e.problem.Evolves() {
		return e.chronicle(ctx, folder, model, shown)
	}
	v := e.newView(ctx, e.problem.At(e.shownCase), e.shownCase, e.shown, model, shown.Size())
	return []func() error{
		func() error {
			return v.draw(e.problem, folder.Path(store.SolutionPlot), describeCase(e.shownCase.Gamma, paramValues(e.problem, e.shownCase)))
		},
		func() error { return v.writeMesh(folder.Path(store.MeshFile)) }}
}

func (e *elements) newView(ctx context.Context, in *problem.Instance, c problem.Case, s *baseline.Solution, model *graph.Model, size measure.Errors) *view {
	v := &view{Instance: in, Case: c, solution: s, model: model, size: size, bounded: e.problem.Bounded()}
	v.rule = sync.OnceValues(v.thinnedRule)
	v.cells = sync.OnceValues(func() (tessellation.Cells, error) {
		ctx := ctx
		if end, ok := ctx.Deadline(); ok { // the overtime is for writing
			var cancel func()
			ctx, cancel = context.WithDeadline(ctx, end.Add(-overtime))
			defer cancel()
		}
		tolerance := cmp.Or(e.options.Tolerance, plainAccuracy) / baselineShare
		cells, err := v.cover(ctx, interpolationShare*tolerance)
		if cells.Error > tolerance/2 || math.IsNaN(cells.Error) && ctx.Err() != nil {
			e.roughMesh.Store(&cells.Error)
		}
		return cells, err
	})
	return v
}

// noteMesh says so if solution.vtu is less accurate than it is meant to be.
func (e *elements) noteMesh(out *summary) {
	file := store.MeshFile
	if e.problem.Evolves() {
		file = store.SeriesFile
	}
	switch estimate := e.roughMesh.Load(); {
	case estimate == nil:
	case math.IsNaN(*estimate):
		out.line("Note", "there was no time to refine %s, so it is accurate only at its nodes", file)
	default:
		out.line("Note", "%s reached its limit of size or time, and is off by about %.0e between its nodes; PINN_AT is not", file, *estimate)
	}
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

func (v *view) draw(p *problem.Problem, path, title string) error {
	details, err := v.details()
	if err != nil {
		return err
	}
	raster := figure.NewRaster(v.Domain, pixels)
	picture, err := v.picture(p, raster, details)
	if err != nil {
		return err
	}
	centres, _ := raster.Inside()
	picture.Title, picture.Sketch = title, sketchOf(p, v.Instance, centres)
	if err := v.mark(p, &picture); err != nil {
		return err
	}
	return store.WriteFile(path, picture.Draw)
}

// picture has the fields and the charts along the walls.
func (v *view) picture(p *problem.Problem, raster figure.Raster, details []geometry.Point) (picture figure.Solution, err error) {
	centres, _ := raster.Inside()
	all := append(centres, details...)
	points := centres
	if (p.Kinked() || hasPlace(p.Control) || v.Zones != nil) && v.Sensors == nil { // only then has it narrow features, other than poles
		points = all
	}
	fields := measure.BaselineAt(v.solution, points)
	picture = figure.Solution{Raster: raster, Details: details, Baseline: new(figure.Fields(fields)), OnWalls: v.WallControl()}
	if tracksCells(p) {
		picture.Target = counted(v.Target, v.Observe, all, len(centres))
	}
	if picture.Walls, err = v.wallCharts(); err != nil {
		return picture, err
	}
	if v.model != nil {
		if fields, err = v.fields(points); err != nil {
			return picture, err
		}
		picture.Model = new(figure.Fields(fields))
	}
	if p.Kinked() && !picture.OnWalls {
		picture.Active, picture.Sparse = v.activeSet(centres, fields), v.Sparsity > 0
	}
	return picture, nil
}

// counted is a target at the points, and NaN where it does not count, unless it counts at none of the first few.
func counted(f, weight problem.Func, points []geometry.Point, few int) []float64 {
	target, weights := sampled(f, points), sampled(weight, points)
	if slices.ContainsFunc(weights[:few], func(w float64) bool { return w > 0 }) {
		for i, w := range weights {
			if w == 0 {
				target[i] = math.NaN()
			}
		}
	}
	return target
}

// details are points in the features that are narrower than a pixel: the quadrature's, and along the sides of the cut cells.
func (v *view) details() ([]geometry.Point, error) {
	points, _ := v.rule()
	points = points[:len(points):len(points)]
	cells, err := v.cells()
	if err != nil {
		return nil, err
	}
	linear, pitch := cells.ByOrder[1], v.Domain.Bounds().Size().Norm()/(3*pixels)
	for i := 0; i < len(linear); i += 1 + len(linear)/mostDetails {
		from, to := cells.Inside[linear[i]], cells.Inside[linear[i-i%3+(i+1)%3]]
		steps := math.Ceil(to.Sub(from).Norm() / pitch)
		for k := 0.0; k < steps; k++ {
			points = append(points, from.Add(to.Sub(from).Scale(k/steps)))
		}
	}
	return points, nil
}

// activeSet is −1 where the lower bound holds the control back, +1 where the upper one does, and 0 where neither does.
func (v *view) activeSet(points []geometry.Point, fields graph.Fields) []int8 {
	active, control := make([]int8, len(points)), slices.Clone(fields.Control)
	for i, x := range points {
		if v.Zones == nil { // the law rounds as the bounds do, and a model may not
			control[i] = v.Control(x.X1, x.X2, fields.Adjoint[i])
		}
	}
	for i, side := range v.activeNodes(nil, points, control) {
		if x := points[i]; v.Acts(x.X1, x.X2) != 0 {
			active[i] = int8(side)
		}
	}
	return active
}

// unlessFixed returns the active bound, or figure.BothBounds where they are equal and leave no choice.
func (v *view) unlessFixed(x geometry.Point, active int8) int8 {
	if v.Lower != nil && v.Upper != nil && v.Lower(x.X1, x.X2) >= v.Upper(x.X1, x.X2) {
		return figure.BothBounds
	}
	return active
}

func named(prefix string, f graph.Fields) []store.Field {
	return []store.Field{{Name: prefix + "state", Values: f.State}, {Name: prefix + "control", Values: f.Control}, {Name: prefix + "adjoint", Values: f.Adjoint}}
}

func sampled(f problem.Func, points []geometry.Point) []float64 {
	values := make([]float64, len(points))
	for i, x := range points {
		values[i] = f(x.X1, x.X2)
	}
	return values
}
