package view

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/output/tessellation"
)

const (
	// The series has the ends of so many even parts of the duration, and so many frames in all.
	evenParts, frames = 10, 25
	// Interpolation is watched in one frame of so many, counted from the last. The first may clash with the walls.
	watchedOneIn = 7
)

// frameTimes halves the parts of the duration in which the curves change most, but for their jumps.
func (o *overTime) frameTimes() []float64 {
	curves, span := o.Reference.Curves(), o.Problem.Duration
	change := make([]float64, len(curves.Times)) // since the time before
	for _, curve := range [][]float64{curves.RMSMisfit, curves.StateMin, curves.StateMax, curves.Power} {
		low, high := slices.Min(curve), slices.Max(curve)
		for j := 2; j < len(curve) && high > low; j++ {
			if curves.Times[j]-curves.Times[j-1] > 3*measure.TimeEpsilon(span) {
				change[j] += math.Abs(curve[j]-curve[j-1]) / max(high-low, 1e-3*math.Abs(high), 1e-3*math.Abs(low))
			}
		}
	}
	need := func(from, to float64) float64 {
		sum := (to - from) / span
		for j := 1; j < len(change); j++ {
			if a, b := curves.Times[j-1], curves.Times[j]; change[j] > 0 {
				sum += change[j] * max(min(b, to)-max(a, from), 0) / (b - a)
			}
		}
		return sum * math.Cbrt(to-from) // so that no one layer takes them all
	}
	times := measure.EvenTimes(span, evenParts)
	for len(times) < frames {
		needs := make([]float64, len(times)-1)
		for k := range needs {
			needs[k] = need(times[k], times[k+1])
		}
		k := floats.MaxIdx(needs)
		times = slices.Insert(times, k+1, measure.RoundTime((times[k]+times[k+1])/2))
	}
	return times
}

func (o *overTime) watched() (fields []tessellation.Fields) {
	times := o.frameTimes()
	for k := len(times) - 1; k > 0; k -= watchedOneIn {
		fields = append(fields, o.frame(times[k]).fields)
	}
	return fields
}

// writeSeries writes solution.pvd and its frames.
func (o *overTime) writeSeries(folder *store.Folder) error {
	cells, err := o.whole.cells()
	if err != nil {
		return err
	}
	cells.Active = nil // it moves, and the cells do not
	var fixed []store.Field
	if o.Problem.TracksEnd() {
		fixed = []store.Field{{Name: "final_target"}}
	}
	times := o.frameTimes()
	return folder.WriteSeries(times, func(k int) (store.Mesh, error) {
		mesh, inside, err := o.frame(times[k]).mesh(cells, false)
		if fixed != nil && fixed[0].Values == nil {
			fixed[0].Values = sampled(o.whole.Evolution.FinalTarget.Func(), inside)
		}
		mesh.Fields = append(slices.DeleteFunc(mesh.Fields, func(f store.Field) bool {
			return f.Name == "target" && !o.Problem.TracksCells() && !slices.ContainsFunc(f.Values, func(v float64) bool { return !math.IsNaN(v) })
		}), fixed...)
		return mesh, err
	})
}
