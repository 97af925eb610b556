package task

import (
	"pinnoc/graph"
	"pinnoc/internal/figure"
	"pinnoc/internal/geometry"
	"pinnoc/internal/measure"
	"pinnoc/internal/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
)

// pixels is the length of a panel's longer side in solution.png.
const pixels = 160

// views returns the jobs that write the shown case as a picture and as a mesh. The model may be nil.
func (e *elements) views(folder *store.Folder, model *graph.Model) []func() error {
	in := e.problem.At(e.shownCase)
	return []func() error{
		func() error { return e.drawSolution(folder, in, model) },
		func() error { return e.writeMesh(folder, in, model) }}
}

func (e *elements) drawSolution(folder *store.Folder, in *problem.Instance, model *graph.Model) error {
	raster := figure.NewRaster(in.Domain, pixels)
	points, _ := raster.Inside()
	fields := measure.BaselineAt(e.shown, points)
	picture := figure.Solution{Title: describeCase(in.Gamma, paramValues(e.problem, e.shownCase)), Raster: raster,
		Target: sampled(in.Target, points), Baseline: new(figure.Fields(fields))}
	if model != nil {
		var err error
		if fields, err = model.Evaluate(parallel.NewPool(1), graph.PointsAt(points, e.shownCase)); err != nil {
			return err
		}
		picture.Model = new(figure.Fields(fields))
	}
	if e.problem.Bounded() {
		picture.Active = activeSet[int8](in, points, fields.Adjoint)
	}
	return store.WriteFile(folder.Path(store.SolutionPlot), picture.Draw)
}

func (e *elements) writeMesh(folder *store.Folder, in *problem.Instance, model *graph.Model) error {
	points := e.shown.Vertices
	fields := graph.Fields{State: e.shown.State, Control: e.shown.Control, Adjoint: e.shown.Adjoint}
	others := []store.Field{{Name: "target", Values: sampled(in.Target, points)}}
	if model != nil {
		others = append(others, named("baseline_", fields)...)
		var err error
		if fields, err = model.Evaluate(parallel.NewPool(1), graph.PointsAt(points, e.shownCase)); err != nil {
			return err
		}
	}
	if e.problem.Bounded() {
		others = append(others, store.Field{Name: "active", Values: activeSet[float64](in, points, fields.Adjoint)})
	}
	mesh := store.Mesh{Vertices: points, Triangles: e.shown.Triangles, Fields: append(named("", fields), others...)}
	return store.WriteFile(folder.Path(store.MeshFile), mesh.WriteVTU)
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

// activeSet is −1 where the lower bound holds the control back, +1 where the upper one does, and 0 elsewhere.
func activeSet[T int8 | float64](in *problem.Instance, points []geometry.Point, adjoint []float64) []T {
	active := make([]T, len(points))
	for i, x := range points {
		switch free, clipped := adjoint[i]/in.Gamma, in.Control(x.X1, x.X2, adjoint[i]); {
		case clipped > free:
			active[i] = -1
		case clipped < free:
			active[i] = 1
		}
	}
	return active
}
