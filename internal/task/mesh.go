package task

import (
	"context"
	"math"
	"slices"

	"pinnoc/baseline"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// cover returns the cells of solution.vtu.
func (v *view) cover(ctx context.Context, tolerance float64) (tessellation.Cells, error) {
	s := tessellation.Solution{Instance: v.Instance, Mesh: v.solution.Mesh(), Order: baseline.MaxOrder, Fields: v.fields, Size: v.size}
	if v.model == nil {
		s.Order, s.Polynomial = v.solution.Order, !tessellation.Jumps(v.Instance)
	}
	if tessellation.Jumps(v.Instance) { // or else all three fields are as smooth as the elements
		s.Witnesses, s.Weights = v.rule()
	}
	return tessellation.Cover(ctx, s, tolerance)
}

func (v *view) writeMesh(path string) error {
	cells, err := v.cells()
	if err != nil {
		return err
	}
	mesh := store.Mesh{Nodes: slices.Clip(cells.Nodes), ByOrder: cells.ByOrder, Facts: []store.Field{{Name: "interpolation_error", Values: []float64{cells.Error}}}}
	weight, target, acts := sampled(v.Observe, cells.Inside), sampled(v.Target, cells.Inside), sampled(v.Acts, cells.Inside)
	if slices.Max(weight) == 0 { // only walls are tracked
		target = constant(math.NaN(), len(target))
	}
	for _, line := range cells.Lines {
		for i := range int32(len(line.Nodes) - 1) {
			mesh.Segments = append(mesh.Segments, int32(len(mesh.Nodes))+i, int32(len(mesh.Nodes))+i+1)
		}
		w, y, chi := wallData(v.Conditions[line.Condition], line.Nodes)
		mesh.Nodes, weight, target, acts = append(mesh.Nodes, line.Nodes...), append(weight, w...), append(target, y...), append(acts, chi...)
	}
	places, inside := mesh.Nodes, slices.Concat(cells.Inside, mesh.Nodes[len(cells.Nodes):])
	if tessellation.Jumps(v.Instance) {
		places = inside
	}
	fields, err := v.fields(places)
	if err != nil {
		return err
	}
	mesh.Fields = append(named("", fields), store.Field{Name: "target", Values: target})
	if v.model != nil {
		mesh.Fields = append(mesh.Fields, named("baseline_", measure.BaselineAt(v.solution, places))...)
	}
	if slices.Min(weight) < slices.Max(weight) {
		mesh.Fields = append(mesh.Fields, store.Field{Name: "weight", Values: weight})
	}
	if len(v.Seams) > 0 {
		diffusion := func(x1, x2 float64) float64 { return v.CoefficientsAt(geometry.Point{X1: x1, X2: x2}).Diffusion }
		mesh.Fields = append(mesh.Fields, store.Field{Name: "diffusion", Values: sampled(diffusion, inside)})
	}
	if v.bounded {
		mesh.Fields = append(mesh.Fields, store.Field{Name: "active", Values: v.activeNodes(cells.Active, places, fields.Control)})
	}
	for _, f := range mesh.Fields {
		for i := range f.Values {
			if acts[i] == 0 && (f.Name == "control" || f.Name == "baseline_control" || f.Name == "active") {
				f.Values[i] = 0
			}
		}
	}
	return store.WriteFile(path, mesh.WriteVTU)
}

// wallData returns, at the nodes of a line, the weight of tracking, the target, and 1 if the control acts.
func wallData(c problem.Condition, nodes []geometry.Point) (weight, target, acts []float64) {
	weight, target, acts = constant(0, len(nodes)), constant(math.NaN(), len(nodes)), constant(0, len(nodes))
	if c.Tracked() {
		weight, target = constant(1, len(nodes)), sampled(c.Target.Func(), nodes)
	}
	if c.Controlled() {
		acts = constant(1, len(nodes))
	}
	return weight, target, acts
}

// activeNodes takes the cells' word for the first nodes, and reads the others off the control.
func (v *view) activeNodes(known []int8, places []geometry.Point, control []float64) []float64 {
	active := make([]float64, len(places))
	for i, x := range places {
		var side int8
		switch {
		case i < len(known):
			side = known[i]
		case v.Lower != nil && control[i] <= v.Lower(x.X1, x.X2):
			side = -1
		case v.Upper != nil && control[i] >= v.Upper(x.X1, x.X2):
			side = 1
		}
		active[i] = float64(v.unlessFixed(x, side))
	}
	return active
}

func constant(value float64, n int) []float64 { return slices.Repeat([]float64{value}, n) }
