package task

import (
	"context"

	"pinnoc/baseline"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
)

// cover returns the cells of solution.vtu.
func (v *view) cover(ctx context.Context, tolerance float64) (tessellation.Cells, error) {
	s := tessellation.Solution{Instance: v.Instance, Mesh: v.solution.Mesh(), Order: baseline.MaxOrder, Fields: v.fields, Size: v.size}
	if v.model == nil {
		s.Order, s.Polynomial = v.solution.Order, !v.bounded
	}
	if v.bounded { // or else all three fields are as smooth as the elements
		s.Witnesses, s.Weights = v.rule()
	}
	return tessellation.Cover(ctx, s, tolerance)
}

func (v *view) writeMesh(path string) error {
	cells, err := v.cells()
	if err != nil {
		return err
	}
	places := tessellation.Places(v.Instance, cells.Nodes, cells.Inside)
	fields, err := v.fields(places)
	if err != nil {
		return err
	}
	mesh := store.Mesh{Nodes: cells.Nodes, ByOrder: cells.ByOrder,
		Fields: append(named("", fields), store.Field{Name: "target", Values: sampled(v.Target, cells.Inside)}),
		Facts:  []store.Field{{Name: "interpolation_error", Values: []float64{cells.Error}}}}
	if v.model != nil {
		mesh.Fields = append(mesh.Fields, named("baseline_", measure.BaselineAt(v.solution, places))...)
	}
	if v.bounded {
		if cells.Active == nil {
			cells.Active = v.activeSet(places, fields.Adjoint)
		}
		active := make([]float64, len(places))
		for i, x := range places {
			active[i] = float64(v.unlessFixed(x, cells.Active[i]))
		}
		mesh.Fields = append(mesh.Fields, store.Field{Name: "active", Values: active})
	}
	return store.WriteFile(path, mesh.WriteVTU)
}
