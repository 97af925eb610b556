package figure

import (
	"cmp"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
)

// Fields are a solution's values at the points of Raster.Inside.
type Fields struct{ State, Control, Adjoint []float64 }

// Solution shows state, control and adjoint by the model and the baseline, on
// shared scales, with their difference, the target, and where bounds are active.
type Solution struct {
	Title  string
	Raster Raster
	// Target and Active are in the order of Raster.Inside.
	Target []float64
	// Model or Baseline may be nil.
	Model, Baseline *Fields
	// Active is −1 on the lower bound and +1 on the upper; nil without bounds.
	Active []int8
}

// Draw writes the figure as PNG.
func (s Solution) Draw(w io.Writer) error {
	_, index := s.Raster.Inside()
	groups := s.comparison(index)
	groups = append(groups, s.data(index))
	if size := s.Raster.Domain.Bounds().Size(); len(groups) > 2 && size.X1 < 1.5*size.X2 {
		groups = transpose(groups) // keeps the page wider than high
	}
	return Maps{Title: s.Title, Raster: s.Raster, Rows: groups}.Draw(w)
}

// comparison returns the maps of the model, of the baseline and of their difference.
func (s Solution) comparison(index []int) [][]Map {
	var model, baseline, errors []Map
	for k, name := range []string{"state y", "control u", "adjoint p"} {
		of := func(f *Fields) []float64 { return [][]float64{f.State, f.Control, f.Adjoint}[k] }
		var scale Scale
		if s.Baseline != nil {
			field := s.Raster.Field(name+", baseline", index, of(s.Baseline))
			scale = ScaleOf(field) // the baseline's alone, so that a wild model cannot wash it out
			baseline = append(baseline, Map{field, scale})
		}
		if s.Model == nil {
			continue
		}
		field := s.Raster.Field(name+", model", index, of(s.Model))
		if s.Baseline == nil {
			scale = ScaleOf(field)
		} else {
			gap := s.Raster.Field(name+", model − baseline", index, difference(of(s.Model), of(s.Baseline)))
			errors = append(errors, Map{gap, SignedScale(gap)})
		}
		model = append(model, Map{field, scale})
	}
	return slices.DeleteFunc([][]Map{model, baseline, errors}, func(group []Map) bool { return group == nil })
}

// data returns the maps of the target, of the state's miss of it and of the active set.
func (s Solution) data(index []int) []Map {
	target := s.Raster.Field("target", index, s.Target)
	maps := []Map{{target, ScaleOf(target)}}
	if solved := cmp.Or(s.Model, s.Baseline); solved != nil {
		miss := s.Raster.Field("state − target", index, difference(solved.State, s.Target))
		maps = append(maps, Map{miss, SignedScale(miss)})
	}
	if s.Active != nil {
		active := make([]float64, len(s.Active))
		for i, side := range s.Active {
			active[i] = float64(side)
		}
		ramp := diverging()
		maps = append(maps, Map{s.Raster.Field("active control bound", index, active), Scale{
			span:    span{-1.5, 1.5},
			colours: []color.RGBA{ramp[0], ramp[shades/2], ramp[shades-1]},
			named:   []plot.Tick{{Value: -1, Label: "lower"}, {Value: 0, Label: "none"}, {Value: 1, Label: "upper"}},
		}})
	}
	return maps
}

func difference(a, b []float64) []float64 {
	d := make([]float64, min(len(a), len(b)))
	for i := range d {
		d[i] = a[i] - b[i]
	}
	return d
}

func transpose(columns [][]Map) [][]Map {
	rows := make([][]Map, len(columns[0]))
	for i := range rows {
		rows[i] = make([]Map, len(columns))
		for j, column := range columns {
			if i < len(column) {
				rows[i][j] = column[i]
			}
		}
	}
	return rows
}
