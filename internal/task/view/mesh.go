package view

import (
	"context"
	"math"
	"slices"

	"pinnoc/baseline"
	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// cover returns the cells of solution.vtu, or those of the series.
func (v *view) cover(ctx context.Context, tolerance float64) (tessellation.Cells, error) {
	s := tessellation.Solution{Instance: v.Instance, Mesh: v.solution.Mesh(), Order: baseline.MaxOrder, Fields: v.fields, Size: v.size}
	if v.model == nil && v.Sensors == nil { // whose logarithms are no polynomials
		s.Order, s.Polynomial = v.solution.Order, !tessellation.Jumps(v.Instance)
	}
	if v.Sensors != nil && !measure.Switches(v.Instance) { // the peaks decide the cells, and the baseline has the same ones at far less cost
		s.Fields = func(points []geometry.Point) (graph.Fields, error) {
			return measure.BaselineAt(v.solution, points), nil
		}
	}
	if v.watched != nil {
		s.Snapshots = v.watched()
	}
	if tessellation.Jumps(v.Instance) { // or else all three fields are as smooth as the elements
		s.Quadrature, s.Weights = v.rule()
	}
	return tessellation.Cover(ctx, s, tolerance)
}

func (v *view) writeMesh(path string) error {
	cells, err := v.cells()
	if err != nil {
		return err
	}
	mesh, _, err := v.mesh(cells, v.model != nil)
	if err != nil {
		return err
	}
	return store.WriteFile(path, mesh.WriteVTU)
}

// mesh puts the fields on the cells, and beside them the baseline's if that is asked for. It also returns where each node's data are read.
func (v *view) mesh(cells tessellation.Cells, withBaseline bool) (store.Mesh, []geometry.Point, error) {
	mesh := store.Mesh{Nodes: slices.Clip(cells.Nodes), ByOrder: cells.ByOrder, Facts: []store.Field{{Name: "interpolation_error", Values: []float64{cells.Error}}}}
	weight, target, zoning := sampled(v.Observe, cells.Inside), sampled(v.Target, cells.Inside), measure.Zoning(v.Instance)
	var zone []float64 // 0 where the control does not act
	addZones := func(points []geometry.Point, acts bool) {
		for _, x := range points {
			if zone = append(zone, 0); acts {
				zone[len(zone)-1] = zoning(x)
			}
		}
	}
	addZones(cells.Inside, !v.WallControl())
	if slices.Max(weight) == 0 { // only walls or sensors are tracked
		target = slices.Repeat([]float64{math.NaN()}, len(target))
	}
	for _, line := range cells.Lines {
		for i := range int32(len(line.Nodes) - 1) {
			mesh.Segments = append(mesh.Segments, int32(len(mesh.Nodes))+i, int32(len(mesh.Nodes))+i+1)
		}
		w, y := wallData(v.Conditions[line.Condition], line.Nodes)
		mesh.Nodes, weight, target = append(mesh.Nodes, line.Nodes...), append(weight, w...), append(target, y...)
		addZones(line.Nodes, v.Conditions[line.Condition].Controlled())
	}
	places, inside := mesh.Nodes, slices.Concat(cells.Inside, mesh.Nodes[len(cells.Nodes):])
	if tessellation.Jumps(v.Instance) {
		places = inside
	}
	fields, err := v.fields(places)
	if err != nil {
		return mesh, nil, err
	}
	mesh.Fields = append(named("", fields), store.Field{Name: "target", Values: target})
	if withBaseline {
		mesh.Fields = append(mesh.Fields, named("baseline_", measure.BaselineAt(v.solution, places))...)
	}
	if slices.Min(weight) < slices.Max(weight) {
		mesh.Fields = append(mesh.Fields, store.Field{Name: "weight", Values: weight})
	}
	if len(v.Seams) > 0 {
		diffusion := func(x1, x2 float64) float64 { return v.CoefficientsAt(geometry.Point{X1: x1, X2: x2}).Diffusion }
		mesh.Fields = append(mesh.Fields, store.Field{Name: "diffusion", Values: sampled(diffusion, inside)})
	}
	if v.Zones != nil {
		mesh.Fields = append(mesh.Fields, store.Field{Name: "zone", Values: zone})
	}
	if v.problem.Bounded() {
		mesh.Fields = append(mesh.Fields, store.Field{Name: "active", Values: v.activeNodes(cells.Active, places, fields.Control)})
	}
	for _, f := range mesh.Fields {
		for i := range f.Values {
			if zone[i] == 0 && (f.Name == "control" || f.Name == "baseline_control" || f.Name == "active") {
				f.Values[i] = 0
			}
		}
	}
	return mesh, inside, nil
}

// wallData returns, at the nodes of a line, the weight of tracking and the target.
func wallData(c problem.Condition, nodes []geometry.Point) (weight, target []float64) {
	if c.Tracked() {
		return slices.Repeat([]float64{1}, len(nodes)), sampled(c.Target.Func(), nodes)
	}
	return slices.Repeat([]float64{0}, len(nodes)), slices.Repeat([]float64{math.NaN()}, len(nodes))
}

func named(prefix string, f graph.Fields) []store.Field {
	return []store.Field{{Name: prefix + "state", Values: f.State}, {Name: prefix + "control", Values: f.Control}, {Name: prefix + "adjoint", Values: f.Adjoint}}
}
