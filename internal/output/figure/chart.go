package figure

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
)

// Chart is one panel of curves.
type Chart struct {
	Title, XLabel, YLabel string
	LogX, LogY            bool
	// CountX labels whole numbers only.
	CountX bool
	// Breadth is the panel's width relative to the others of its row; 0 counts as 1.
	Breadth float64
	// Categories, if given, name the positions x = 0, 1, ….
	Categories []string
	Curves     []Curve
	// Verticals and Levels are dotted guides across the panel.
	Verticals []float64
	Levels    []Level
	Notes     []Note
}

// Level marks a value on the vertical axis, with a name above it if it has one.
type Level struct {
	Name string
	At   float64
}

// position is where v lies on an axis.
func position(v float64, log bool) float64 {
	if log {
		return math.Log10(v)
	}
	return v
}

// extend widens the spans to hold all that the chart shows.
func (c Chart) extend(xs, ys *span) {
	for _, curve := range c.Curves {
		for i := range min(len(curve.X), len(curve.Y)) {
			x, y := position(curve.X[i], c.LogX), position(curve.Y[i], c.LogY)
			xs.add(x)
			if !finite(x) || !finite(y) {
				continue
			}
			ys.add(y)
			if i < len(curve.Spread) { // a bar that nears zero must not stretch a logarithmic axis
				ys.add(position(curve.Y[i]+curve.Spread[i], c.LogY), position(max(curve.Y[i]-curve.Spread[i], curve.Y[i]/4), c.LogY))
			}
		}
	}
	for _, x := range c.Verticals {
		xs.add(position(x, c.LogX))
	}
	for _, g := range c.Levels {
		at := position(g.At, c.LogY)
		ys.add(at, at+0.08*(at-min(at, ys.low))) // with room for its name
	}
}

// padded leaves room round the data, and makes a logarithmic axis long enough to
// have two labels.
func padded(s span, log bool) span {
	const shortest = 0.8
	if short := shortest - (s.high - s.low); log && s.low <= s.high && short > 0 {
		s = span{s.low - short/2, s.high + short/2}
	}
	s = s.widened()
	pad := 0.04 * (s.high - s.low)
	return span{s.low - pad, s.high + pad}
}

func (c Chart) xAxis(data span, pixels int) axis {
	a := axis{span: padded(data, c.LogX), name: c.XLabel}
	switch {
	case c.Categories != nil:
		a.span = span{-0.5, float64(len(c.Categories)) - 0.5}
		for i, name := range c.Categories {
			a.ticks = append(a.ticks, plot.Tick{Value: float64(i), Label: name})
		}
	case c.LogX:
		a.ticks = decadeTicks(a.span, float64(pixels)/55)
	default:
		a.ticks = slices.DeleteFunc(levelTicks(a.span, pixels), func(t plot.Tick) bool { return c.CountX && t.Value != math.Round(t.Value) })
	}
	return a
}

func (c Chart) yAxis(data span, pixels int) axis {
	a := axis{span: padded(data, c.LogY), name: c.YLabel}
	if c.LogY {
		a.ticks = decadeTicks(a.span, float64(pixels)/30)
	} else {
		a.ticks = linearTicks(a.span, float64(pixels)/40)
	}
	return a
}

func (p page) chart(r image.Rectangle, c Chart, x, y axis) {
	column := func(v float64) int { return r.Min.X + int(math.Round(x.share(v)*float64(r.Dx()-1))) }
	row := func(v float64) int { return r.Max.Y - 1 - int(math.Round(y.share(v)*float64(r.Dy()-1))) }
	faint := image.NewUniform(tint(black, 0.1))
	for _, t := range x.ticks {
		if at := column(t.Value); !t.IsMinor() && c.Categories == nil {
			draw.Draw(p.image, image.Rect(at, r.Min.Y, at+1, r.Max.Y), faint, image.Point{}, draw.Src)
		}
	}
	for _, t := range y.ticks {
		if at := row(t.Value); !t.IsMinor() {
			draw.Draw(p.image, image.Rect(r.Min.X, at, r.Max.X, at+1), faint, image.Point{}, draw.Src)
		}
	}

	dotted := vgdraw.LineStyle{Color: tint(black, 0.6), Width: 1, Dashes: []vg.Length{3, 4}}
	for _, value := range c.Verticals {
		if v := position(value, c.LogX); finite(v) {
			at := float64(column(v)) + 0.5
			p.canvas.StrokeLines(dotted, []vg.Point{p.point(at, float64(r.Min.Y)), p.point(at, float64(r.Max.Y))})
		}
	}
	for _, g := range c.Levels {
		if v := position(g.At, c.LogY); finite(v) {
			at := float64(row(v)) + 0.5
			p.canvas.StrokeLines(dotted, []vg.Point{p.point(float64(r.Min.X), at), p.point(float64(r.Max.X), at)})
			p.write(g.Name, tickSize, float64(r.Min.X+8), at-6, 0, false)
		}
	}

	var traces []plot.Plotter
	for _, curve := range c.Curves {
		traces = append(traces, trace{curve, c})
	}
	p.plot(r, c.Title, x, y, traces...)
	p.notes(r, c, column, row)
	p.frame(r)
}
