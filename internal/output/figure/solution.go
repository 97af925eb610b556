package figure

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"pinnoc/internal/problem/geometry"
)

// BothBounds marks where the control's bounds are equal.
const BothBounds = 2

// Fields are a solution's values at the points of Raster.Inside, which those at the details may follow.
type Fields struct{ State, Control, Adjoint []float64 }

// Solution shows state, control and adjoint by the model and the baseline, on
// shared scales, with their difference, the target, and where bounds are active.
type Solution struct {
	Title  string
	Raster Raster
	// Details are further points, in the features that are narrower than a cell of the raster.
	Details []geometry.Point
	// Target and Active are in the order of Fields. The target is NaN where it does not count, and nil if only walls have one.
	Target []float64
	// Model or Baseline may be nil.
	Model, Baseline *Fields
	// Active is −1 on the lower bound, +1 on the upper, or BothBounds; nil without bounds.
	Active []int8
	// Sparse shows where the control is zero. It needs Active.
	Sparse bool
	// Readings are those of the Sketch's sensors.
	Readings []Mark
	// Sketch may be nil. Walls are charts along them, which replace the control's maps if it is OnWalls.
	Sketch  *Sketch
	Walls   []Chart
	OnWalls bool
}

// Draw writes the figure as PNG.
func (s Solution) Draw(w io.Writer) error {
	_, index := s.Raster.Inside()
	// State and target share a scale. It leaves out a model that has a baseline, so that a wild one cannot wash it out.
	target := s.field("target", index, s.Target)
	scale := ScaleOf(target)
	if trusted := s.trusted(); trusted != nil {
		scale = ScaleOf(target, valuesOf(s.Readings), s.field("", index, trusted.State))
	}
	groups, columns := s.comparison(index, scale), 3
	if s.OnWalls {
		columns--
	}
	if data := s.data(index, Map{Field: target, Scale: scale, Partial: true}); len(groups) == 1 && len(data) == 1 {
		groups[0] = append(groups[0], data...)
	} else if data != nil {
		groups = slices.AppendSeq(groups, slices.Chunk(data, columns))
	}
	if s.Model != nil && s.Baseline != nil {
		s.Title += "; differences are absolute and pointwise, the reported errors relative and in L²"
	}
	if size := s.Raster.Domain.Bounds().Size(); len(groups) > 2 && (size.X1 < 1.5*size.X2 || s.OnWalls && size.X1 < 3*size.X2) {
		groups = transpose(groups) // keeps the page wider than high
	}
	return Maps{Title: s.Title, Raster: s.Raster, Rows: groups, Sketch: s.Sketch, Charts: s.Walls}.Draw(w)
}

func (s Solution) field(name string, index []int, values []float64) Field {
	f := s.Raster.Field(name, index, values)
	if len(values) <= len(index) {
		return f
	}
	return s.Raster.withDetails(f, s.Details, values[len(index):])
}

// comparison returns the maps of the model, of the baseline and of their difference.
func (s Solution) comparison(index []int, stateScale Scale) [][]Map {
	var model, baseline, errors []Map
	for k, name := range []string{"state y", "control u", "adjoint p"} {
		if k == 1 && s.OnWalls {
			continue
		}
		of := func(f *Fields) []float64 { return [][]float64{f.State, f.Control, f.Adjoint}[k] }
		scale := stateScale
		if trusted := s.trusted(); k > 0 && trusted != nil {
			scale = ScaleOf(s.withoutPeaks(k, s.field("", index, of(trusted))))
		}
		if s.Baseline != nil {
			baseline = append(baseline, Map{Field: s.field(name+", baseline", index, of(s.Baseline)), Scale: scale})
		}
		if s.Model != nil {
			model = append(model, Map{Field: s.field(name+", model", index, of(s.Model)), Scale: scale})
		}
		if s.Model != nil && s.Baseline != nil {
			gap := s.field(name+", model − baseline", index, difference(of(s.Model), of(s.Baseline)))
			errors = append(errors, Map{Field: gap, Scale: SignedScale(s.withoutPeaks(k, gap))})
		}
	}
	return slices.DeleteFunc([][]Map{model, baseline, errors}, func(group []Map) bool { return group == nil })
}

// withoutPeaks returns the range for the k-th field's scale. The adjoint, and a control that follows it, are infinite at a sensor,
// so their last half percent at each end lies beyond it.
func (s Solution) withoutPeaks(k int, f Field) Field {
	if s.Readings == nil || k == 0 || k == 1 && s.Sketch.Zones != nil {
		return f
	}
	v := slices.DeleteFunc(slices.Sorted(slices.Values(f.Values)), func(v float64) bool { return !finite(v) })
	if len(v) == 0 {
		return f
	}
	// A control that is little else than its peaks keeps a third of them.
	last, middle := len(v)-1, v[len(v)/2]
	return Field{Values: []float64{min(v[last/200], middle+(v[0]-middle)/3), max(v[last-last/200], middle+(v[last]-middle)/3)}}
}

// data returns the maps of the target, of the readings, of the state's miss of them and of the active set.
func (s Solution) data(index []int, target Map) (maps []Map) {
	if s.Target != nil {
		maps = append(maps, target)
	}
	if solved := s.solved(); solved != nil && s.Target != nil {
		miss := s.field("state − target", index, difference(solved.State, s.Target))
		second := Map{Field: miss, Scale: SignedScale(miss), Partial: slices.ContainsFunc(s.Target, math.IsNaN)}
		// A state that is flat on the target's scale misses it by just the target, and is better shown close up.
		state := s.field("state y, on its own scale", index, solved.State)
		if own := spanOf(state); own.high-own.low < (target.Scale.high-target.Scale.low)/5 {
			second = Map{Field: state, Scale: ScaleOf(state)}
		}
		maps = append(maps, second)
	}
	if s.Readings != nil {
		readings, misfits := valuesOf(s.Readings), valuesOf(s.Sketch.Sensors)
		readings.Name, misfits.Name = "readings", s.Sketch.Misfit
		maps = append(maps, Map{Field: readings, Scale: target.Scale, Marks: s.Readings}, Map{Field: misfits, Scale: SignedScale(misfits), Marks: s.Sketch.Sensors})
	}
	if s.Active != nil {
		maps = append(maps, s.activeSet(index))
	}
	return maps
}

// activeSet has a colour for each bound and, if the control is sparse, for each sign and for zero.
func (s Solution) activeSet(index []int) Map {
	ramp := diverging()
	title, names, colours := "active control bound", []string{"lower", "none", "upper"}, []color.RGBA{ramp[0], ramp[shades/2], ramp[shades-1]}
	if s.Sparse {
		title, names = "where the control is zero", []string{"lower", "u < 0", "zero", "u > 0", "upper"}
		colours = []color.RGBA{ramp[0], ramp[shades/4], tint(black, 0), ramp[3*shades/4], ramp[shades-1]}
	}
	middle := len(names) / 2
	if slices.Contains(s.Active, BothBounds) {
		names, colours = append(names, "equal"), append(colours, tint(black, 0.6))
	}
	classes := make([]float64, len(s.Active))
	for i, side := range s.Active {
		class := middle + middle*int(side)
		if side == BothBounds {
			class = len(names) - 1
		} else if s.Sparse {
			if u := s.solved().Control[i]; side == 0 || u == 0 {
				class = middle + cmp.Compare(u, 0)
			}
		}
		classes[i] = float64(class)
	}
	scale := Scale{span: span{-0.5, float64(len(names)) - 0.5}, colours: colours}
	for class, name := range names {
		scale.named = append(scale.named, plot.Tick{Value: float64(class), Label: name})
	}
	return Map{Field: s.field(title, index, classes), Scale: scale}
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

// solved are the fields that a run gives, and trusted those that judge them.
func (s Solution) solved() *Fields  { return cmp.Or(s.Model, s.Baseline) }
func (s Solution) trusted() *Fields { return cmp.Or(s.Baseline, s.Model) }
