package view

import (
	"math"
	"slices"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/task/describe"
)

func (v *view) draw(path, title string) error {
	details, err := v.details()
	if err != nil {
		return err
	}
	raster := figure.NewRaster(v.Domain, pixels)
	picture, err := v.picture(raster, details)
	if err != nil {
		return err
	}
	centres, _ := raster.Inside()
	picture.Title, picture.Sketch = title, sketchOf(v.problem, v.Instance, centres)
	if err := v.mark(&picture); err != nil {
		return err
	}
	return store.WriteFile(path, picture.Draw)
}

// picture has the fields and the charts along the walls.
func (v *view) picture(raster figure.Raster, details []geometry.Point) (picture figure.Solution, err error) {
	centres, _ := raster.Inside()
	all := append(centres, details...)
	points := centres
	if (v.problem.Kinked() || describe.HasPlace(v.problem.Control) || v.Zones != nil) && v.Sensors == nil { // only then has it narrow features, other than poles
		points = all
	}
	fields := measure.BaselineAt(v.solution, points)
	picture = figure.Solution{Raster: raster, Details: details, Baseline: new(figure.Fields(fields)), OnWalls: v.WallControl()}
	if v.problem.TracksCells() {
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
	if v.problem.Kinked() && !picture.OnWalls {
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
	points = slices.Clip(points)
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
