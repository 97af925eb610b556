package figure

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Snapshots shows a solution at a few times. Each field has a row, on one scale.
type Snapshots struct {
	Title string
	Times []float64
	// Frames has the solution at each time, on one raster.
	Frames []Solution
	// FinalTarget is like a Solution's Target, for the last frame. It may be nil.
	FinalTarget []float64
	Sketch      *Sketch // may be nil
}

// snapshotRows are the Snapshots, as their maps are made.
type snapshotRows struct {
	Snapshots
	Maps
	index []int
}

// Draw writes the figure as PNG.
func (s Snapshots) Draw(w io.Writer) error {
	first := s.Frames[0]
	m := &snapshotRows{Snapshots: s, Maps: Maps{Title: s.Title, Raster: first.Raster, Sketch: s.Sketch, Charts: s.walls()}}
	_, m.index = first.Raster.Inside()
	targets := m.fields(func(f Solution) []float64 { return f.Target })
	final := first.field("final target", m.index, s.FinalTarget)
	// As in a Solution, the scales leave out a model that has a baseline.
	scale := ScaleOf(slices.Concat(targets, []Field{final}, m.fields(func(f Solution) []float64 { return f.trusted().State }))...)

	m.addStates(scale)
	varies := slices.ContainsFunc(s.Frames, func(f Solution) bool { return !slices.EqualFunc(f.Target, first.Target, same) })
	shaped := slices.ContainsFunc(targets, func(f Field) bool { return spanOf(f).low < spanOf(f).high }) // or else its curve over time says all
	if shaped && varies {
		m.add("target", targets, scale)
	}
	if first.Target != nil {
		m.addSigned("state − target", func(f Solution) []float64 { return difference(f.solved().State, f.Target) })
	}
	if !first.OnWalls {
		m.addField("control u", func(f *Fields) []float64 { return f.Control })
	}
	m.addActiveSets()
	m.addField("adjoint p", func(f *Fields) []float64 { return f.Adjoint })
	if first.Model != nil && first.Baseline != nil {
		m.Maps.Title += "; the model's fields; differences are absolute and pointwise"
		m.addSigned("state y,\nmodel − baseline", func(f Solution) []float64 { return difference(f.Model.State, f.Baseline.State) })
		if !first.OnWalls {
			m.addSigned("control u,\nmodel − baseline", func(f Solution) []float64 { return difference(f.Model.Control, f.Baseline.Control) })
		}
	}

	var once []Map // each leaves the next place to its bar
	if shaped && !varies {
		targets[0].Name = "target"
		once = append(once, Map{Field: targets[0], Scale: scale, Partial: true}, Map{})
	}
	if s.FinalTarget != nil {
		miss := first.field("state − final target", m.index, difference(s.Frames[len(s.Frames)-1].solved().State, s.FinalTarget))
		once = append(once, Map{Field: final, Scale: scale, Partial: true}, Map{}, Map{Field: miss, Scale: SignedScale(miss), Partial: true})
	}
	if once != nil {
		m.Rows, m.Labels = append(m.Rows, once), append(m.Labels, nil)
	}
	return m.Maps.Draw(w)
}

func same(a, b float64) bool { return cmp.Compare(a, b) == 0 }

func (m *snapshotRows) fields(of func(Solution) []float64) (fields []Field) {
	for k, f := range m.Frames {
		fields = append(fields, f.field(m.timeName(k), m.index, of(f)))
	}
	return fields
}

func (m *snapshotRows) add(label string, fields []Field, scale Scale) {
	var row []Map
	for _, f := range fields {
		row = append(row, Map{Field: f, Scale: scale, Partial: strings.HasSuffix(label, "target")})
	}
	m.Rows, m.Labels = append(m.Rows, row), append(m.Labels, strings.Split(label, "\n"))
}

func (m *snapshotRows) addSigned(label string, of func(Solution) []float64) {
	fields := m.fields(of)
	m.add(label, fields, SignedScale(fields...))
}

// addStates shows a state close up too if it looks flat at each time, as that of a plate that warms up does.
func (m *snapshotRows) addStates(scale Scale) {
	states, widest := m.fields(func(f Solution) []float64 { return f.solved().State }), 0.0
	m.add("state y", states, scale)
	for _, f := range states {
		widest = max(widest, spanOf(f).high-spanOf(f).low)
	}
	if 0 < widest && widest < (scale.high-scale.low)/4 {
		m.addSigned("state y, less\nits mean then", func(f Solution) []float64 {
			y := f.solved().State
			return difference(y, slices.Repeat([]float64{stat.Mean(y[:min(len(y), len(m.index))], nil)}, len(y)))
		})
	}
}

// addField leaves the last frame out of the scale. At T the adjoint is 0, or else the final misfit, which may dwarf all that comes before.
func (m *snapshotRows) addField(label string, of func(*Fields) []float64) {
	trusted := m.fields(func(f Solution) []float64 { return of(f.trusted()) })
	m.add(label, m.fields(func(f Solution) []float64 { return of(f.solved()) }), ScaleOf(trusted[:len(trusted)-1]...))
}

// addActiveSets leaves out bounds that are never reached.
func (m *snapshotRows) addActiveSets() {
	if !slices.ContainsFunc(m.Frames, func(f Solution) bool {
		return f.Sparse || slices.ContainsFunc(f.Active, func(side int8) bool { return side != 0 })
	}) {
		return
	}
	var fields []Field
	var widest Map // whose scale has all the classes
	for k, f := range m.Frames {
		one := f.activeSet(m.index)
		if fields = append(fields, Field{m.timeName(k), one.Values}); len(one.Scale.named) > len(widest.Scale.named) {
			widest = one
		}
	}
	m.add(strings.Replace(widest.Name, "control ", "control\n", 1), fields, widest.Scale)
}

// timeName has as many digits as tell the times apart.
func (s Snapshots) timeName(k int) string {
	digits := 5
	for _, other := range s.Times {
		if gap := math.Abs(other/s.Times[k] - 1); gap > 0 && finite(gap) {
			digits = max(digits, 2-int(math.Log10(gap)))
		}
	}
	return "t = " + rounded(s.Times[k], min(digits, 15))
}

// walls lays the frames' charts over each other, with an ink for each time.
func (s Snapshots) walls() (charts []Chart) {
	for i, chart := range s.Frames[0].Walls {
		var own, others []Curve
		for k, f := range s.Frames {
			for _, c := range f.Walls[i].Curves {
				switch ink := k % blackInk; {
				case c.Name == "baseline" && f.Model != nil:
					others = append(others, baselineCurve(c.X, c.Y))
				case c.Name == "baseline" || c.Name == "model":
					own = append(own, Curve{Series: Series{s.timeName(k), c.X, c.Y}, Style: Line, Ink: ink})
				case c.Name == "target":
					others = append(others, Curve{Series: Series{"", c.X, c.Y}, Style: Dashed, Ink: ink})
				default:
					others = append(others, c)
				}
			}
		}
		if slices.ContainsFunc(others, func(c Curve) bool { return c.Name == "" }) {
			chart.Title += "; dashed: its target"
		}
		chart.Curves = append(own, others...)
		charts = append(charts, chart)
	}
	return charts
}
