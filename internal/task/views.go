package task

import (
	"context"
	"math"

	"pinnoc/graph"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/task/summary"
	"pinnoc/internal/task/view"
	"pinnoc/internal/task/zones"
)

// interpolationShare is the part of the tolerance that interpolation in solution.vtu may take: what training leaves.
const interpolationShare = 0.2

// views returns the jobs that draw the shown case. The model may be nil.
func (e *elements) views(ctx context.Context, folder *store.Folder, model *graph.Model, r *measure.Reference) []func() error {
	shown := view.Shown{Problem: e.problem, Reference: r, Model: model, Tolerance: interpolationShare * e.tolerance,
		Refined: func(estimate float64, cutShort bool) {
			if estimate > e.tolerance/2 || math.IsNaN(estimate) && cutShort {
				e.roughMesh.Store(&estimate)
			}
		}}
	if end, ok := ctx.Deadline(); ok { // the overtime is for writing
		shown.Deadline = end.Add(-overtime)
	}
	jobs := shown.Jobs(ctx, folder)
	if e.problem.Evolves() && e.problem.Zones != nil {
		jobs = append(jobs, func() error { return zones.DrawSchedules(folder, e.problem, r, model) })
	}
	return jobs
}

// noteMesh says so if solution.vtu is less accurate than it is meant to be.
func (e *elements) noteMesh(out *summary.Text) {
	file := store.MeshFile
	if e.problem.Evolves() {
		file = store.SeriesFile
	}
	switch estimate := e.roughMesh.Load(); {
	case estimate == nil:
	case math.IsNaN(*estimate):
		out.Line("Note", "there was no time to refine %s, so it is accurate only at its nodes", file)
	default:
		out.Line("Note", "%s reached its limit of size or time, and is off by about %.0e between its nodes; PINN_AT is not", file, *estimate)
	}
}
