package figure

import (
	"cmp"
	"image"
	"image/draw"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Zones shows each zone's control with its limits: as bars or, for a family, along each input.
type Zones struct {
	Names []string
	// Values are by case and zone. So is Baseline, which is nil if Values are the baseline's own.
	Values, Baseline [][]float64
	Lower, Upper     []float64 // by zone, in the first case; NaN for none
	Inputs           []Input   // nil unless there is a family
}

// Draw writes the figure as PNG.
func (z Zones) Draw(w io.Writer) error {
	if len(z.Inputs) > 0 || len(z.Values) == 0 {
		return z.family().Draw(w)
	}
	const pitch, longestName = 26, 300
	bars, limits, dots := Curve{Series: Series{Name: "control"}, Style: Line}, Curve{Series: Series{Name: "limit"}, Style: Line, Ink: blackInk},
		Curve{Series: Series{Name: "baseline"}, Style: Hollow, Ink: 1}
	values, key := spanOf(Field{Values: z.Values[0]}, Field{Values: []float64{0}}), []Curve{bars}
	if z.Baseline != nil {
		key = append(key, dots)
		key[0].Name = "model"
		values.add(z.Baseline[0]...)
	}
	near := nearby(values, slices.Concat(z.Lower, z.Upper))
	if values.add(near...); near != nil {
		key = append(key, limits)
	}
	names, notes, noteWidth := 0.0, make([]string, len(z.Names)), 0.0
	for i, name := range z.Names {
		notes[i] = z.note(i)
		names, noteWidth = max(names, min(textWidth(name, tickSize), longestName)), max(noteWidth, textWidth(notes[i], tickSize))
	}
	const title = "The zones' controls"
	top := titleHeight(title) + lineStep + 8
	r := image.Rect(2*margin+int(names), top, runWidth-2*margin-int(noteWidth), top+pitch*len(z.Names)+8)
	p := newPage(runWidth, r.Max.Y+axisBelow+margin/2)
	p.title(title)
	p.legend(legend{key}, titleHeight(title))
	x := Chart{XLabel: "control u"}.xAxis(values, r.Dx())
	column := func(v float64) int { return r.Min.X + int(math.Round(x.share(v)*float64(r.Dx()-1))) }
	for i, name := range z.Names {
		y := top + 4 + pitch*i + pitch/2
		if v := z.Values[0][i]; finite(v) {
			draw.Draw(p.image, image.Rect(column(0), y-8, column(v), y+8), image.NewUniform(bars.colour()), image.Point{}, draw.Src)
		}
		for _, limit := range []float64{z.Lower[i], z.Upper[i]} {
			if at := float64(column(limit)); slices.Contains(near, limit) {
				p.canvas.StrokeLines(limits.line(), []vg.Point{p.point(at, float64(y-11)), p.point(at, float64(y+11))})
			}
		}
		if z.Baseline != nil && finite(z.Baseline[0][i]) {
			dots.mark(p.canvas, p.point(float64(column(z.Baseline[0][i])), float64(y)))
		}
		name, size := shorten(name, tickSize, longestName)
		p.write(name, size, float64(r.Min.X-10), float64(y)+0.33*tickSize, 1, false)
		p.write(notes[i], tickSize, float64(r.Max.X+10), float64(y)+0.33*tickSize, 0, false)
	}
	p.plot(r, "", x, axis{span: span{0, 1}})
	p.frame(r)
	return p.encode(w, chartPalette())
}

// note is a zone's value, and how it stands to its limits.
func (z Zones) note(zone int) string {
	v, lower, upper := z.Values[0][zone], z.Lower[zone], z.Upper[zone]
	switch text := rounded(v, 4); {
	case v >= upper-1e-9*math.Abs(upper):
		return text + ", at its upper limit"
	case v <= lower+1e-9*math.Abs(lower):
		return text + ", at its lower limit"
	case finite(upper) && v >= 0:
		return text + " of " + rounded(upper, 4)
	case finite(lower) && v < 0:
		return text + " of " + rounded(lower, 4)
	default:
		return text
	}
}

// nearby returns the different limits, but not those so far from the values that they would flatten them.
func nearby(values span, limits []float64) (near []float64) {
	reach := 3 * max(math.Abs(values.low), math.Abs(values.high))
	for _, limit := range limits {
		if finite(limit) && (math.Abs(limit) <= reach || reach == 0) && !slices.Contains(near, limit) {
			near = append(near, limit)
		}
	}
	return near
}

// family has a row of charts for as many zones as there are inks.
func (z Zones) family() Charts {
	g, style := Charts{Title: "The zones' controls over the family", Width: runWidth, Height: 300}, Markers
	if len(z.Inputs) == 1 && len(z.Values) > 1 { // a line through cases that differ in other inputs too would mean nothing
		if style = Line; z.Baseline == nil {
			style |= Markers
		}
	}
	for first := 0; first < len(z.Names); first += len(inks) {
		last := min(first+len(inks), len(z.Names))
		var panels []Chart
		for _, input := range z.Inputs {
			chart, values := Chart{XLabel: input.Name, YLabel: "control u", LogX: input.Log}, emptySpan()
			for zone := first; zone < last; zone++ {
				own := Curve{Series: along(z.Names[zone], input, z.Values, zone), Style: style, Ink: zone}
				chart.Curves = append(chart.Curves, Curve{Series: along("", input, z.Baseline, zone), Style: Hollow, Ink: zone}, own)
				values.add(own.Y...)
			}
			if z.Baseline != nil {
				chart.Curves = append(chart.Curves, Curve{Series: Series{Name: "hollow: baseline"}, Style: Hollow, Ink: blackInk})
			}
			for _, limit := range nearby(values, slices.Concat(z.Lower[first:last], z.Upper[first:last])) {
				chart.Levels = append(chart.Levels, Level{"limit", limit})
			}
			panels = append(panels, chart)
		}
		g.Rows = slices.AppendSeq(g.Rows, slices.Chunk(panels, 3))
	}
	return g
}

// along is a zone's values by rising input.
func along(name string, input Input, values [][]float64, zone int) Series {
	order := make([]int, min(len(values), len(input.Values)))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(input.Values[a], input.Values[b]) })
	s := Series{Name: name}
	for _, i := range order {
		s.X, s.Y = append(s.X, input.Values[i]), append(s.Y, values[i][zone])
	}
	return s
}
