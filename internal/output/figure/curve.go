package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Series is a named sequence of points. Those that an axis cannot show leave a gap.
type Series struct {
	Name string
	X, Y []float64
}

// Style says how a curve is drawn. Styles combine: Dashed | Markers.
type Style uint8

// The styles.
const (
	Line Style = 1 << iota
	Dashed
	Markers
	Hollow // markers with a white centre
	Steps  // a histogram, for evenly spaced X on a linear axis
	Fine   // a line that leaves the one beneath it to be seen
)

// Curve is a series with its looks. Curves of one name share an entry in the legend.
type Curve struct {
	Series
	Style Style
	// Ink picks the colour, and with it the marker's shape.
	Ink int
	// Spread, if given, is the half-height of an error bar at each point.
	Spread []float64
}

func (c Curve) colour() color.RGBA { return inks[c.Ink%len(inks)] }

func (c Curve) line() draw.LineStyle {
	style := draw.LineStyle{Color: c.colour(), Width: 2.2}
	if c.Style&Dashed != 0 {
		style.Dashes = []vg.Length{8, 5}
	}
	if c.Style&Fine != 0 {
		style.Width = 1.1
	}
	return style
}

func (c Curve) mark(canvas draw.Canvas, at vg.Point) {
	shapes := []struct{ corners, turn, radius float64 }{
		{16, 0, 5.5}, {4, 0.5, 7}, {3, 0, 7.5}, {4, 0, 7}, {3, 0.5, 7.5}, {5, 0, 6.5}, {6, 0, 6},
	}
	shape := shapes[c.Ink%len(shapes)]
	fill := func(colour color.Color, radius float64) {
		var corners []vg.Point
		for k := 0.0; k < shape.corners; k++ {
			sin, cos := math.Sincos(2 * math.Pi * (k + shape.turn) / shape.corners)
			corners = append(corners, at.Add(vg.Point{X: vg.Length(radius * sin), Y: vg.Length(radius * cos)}))
		}
		canvas.FillPolygon(colour, corners)
	}
	if c.Style&Hollow == 0 {
		fill(c.colour(), shape.radius)
		return
	}
	fill(c.colour(), shape.radius+1.5)
	fill(color.White, 0.65*shape.radius)
}

// trace is a curve on a chart's axes.
type trace struct {
	Curve
	chart Chart
}

// Plot implements plot.Plotter.
func (t trace) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	if t.Style&Steps != 0 {
		t.steps(c, toX, toY)
		return
	}
	var run []vg.Point
	flush := func() {
		if len(run) == 1 && t.Style&(Markers|Hollow) == 0 {
			t.mark(c, run[0]) // a line of one point would not show
		} else if t.Style&(Line|Dashed) != 0 {
			c.StrokeLines(t.line(), thin(run))
		}
		if t.Style&(Markers|Hollow) != 0 {
			for _, at := range run {
				t.mark(c, at)
			}
		}
		run = run[:0]
	}
	for i := range min(len(t.X), len(t.Y)) {
		x, y := position(t.X[i], t.chart.LogX), position(t.Y[i], t.chart.LogY)
		if !finite(x) || !finite(y) {
			flush()
			continue
		}
		run = append(run, vg.Point{X: toX(x), Y: toY(y)})
		if i < len(t.Spread) && t.Spread[i] > 0 && finite(t.Spread[i]) {
			low, high := c.Min.Y, toY(position(t.Y[i]+t.Spread[i], t.chart.LogY))
			if y := position(t.Y[i]-t.Spread[i], t.chart.LogY); finite(y) {
				low = max(low, toY(y))
			}
			c.StrokeLine2(draw.LineStyle{Color: t.colour(), Width: 2}, toX(x), low, toX(x), high)
		}
	}
	flush()
}

// steps outlines a histogram. An empty bin lies on the axis.
func (t trace) steps(c draw.Canvas, toX, toY func(float64) vg.Length) {
	n := min(len(t.X), len(t.Y))
	var corners []vg.Point
	for i := 0; i < n && n > 1; i++ {
		x, half := toX(t.X[i]), (toX(t.X[n-1])-toX(t.X[0]))/vg.Length(2*n-2)
		top := c.Min.Y
		if y := position(t.Y[i], t.chart.LogY); finite(y) {
			top = toY(y)
		}
		corners = append(corners, vg.Point{X: x - half, Y: top}, vg.Point{X: x + half, Y: top})
	}
	c.StrokeLines(t.line(), corners)
}

// thin keeps the ends of each pixel column's stretch of a line, and its extremes.
// The picture is the same, and a long history costs no more than a short one.
func thin(line []vg.Point) (kept []vg.Point) {
	for start, end := 0, 0; start < len(line); start = end {
		low, high := start, start
		for ; end < len(line) && int(line[end].X) == int(line[start].X); end++ {
			if line[end].Y < line[low].Y {
				low = end
			}
			if line[end].Y > line[high].Y {
				high = end
			}
		}
		for _, i := range []int{start, min(low, high), max(low, high), end - 1} {
			if len(kept) == 0 || kept[len(kept)-1] != line[i] {
				kept = append(kept, line[i])
			}
		}
	}
	return kept
}
