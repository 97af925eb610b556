package figure

import (
	"image"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg/draw"
)

const (
	tickLength = 6
	// axisBelow is the room for a horizontal axis's tick labels and name.
	axisBelow = 60
)

// axis is linear. A logarithmic one is given logarithms, and ticks to suit.
type axis struct {
	span
	name  string
	ticks []plot.Tick
}

// levelTicks are linear ticks whose labels fit side by side in that many pixels.
func levelTicks(s span, pixels int) []plot.Tick {
	gap := max(62, widestLabel(linearTicks(s, float64(pixels)/62))+24)
	return linearTicks(s, float64(pixels)/gap)
}

// room is the width that a vertical axis takes, to the left of the data.
func (a axis) room() int {
	room := int(math.Ceil(widestLabel(a.ticks))) + tickLength + 6
	if a.name != "" {
		room += lineStep + 2
	}
	return room
}

// bare is the axis without its words, for a panel that shares its neighbour's.
func (a axis) bare() axis {
	bare := axis{span: a.span}
	for _, t := range a.ticks {
		if !t.IsMinor() {
			bare.ticks = append(bare.ticks, plot.Tick{Value: t.Value, Label: " "})
		}
	}
	return bare
}

// inWords is the axis with its range in its name, for a side too short for ticks.
func (a axis) inWords() axis {
	return axis{span: a.span, name: a.name + ": " + Number(a.low) + " to " + Number(a.high)}
}

// plot draws a titled panel whose data fill exactly the pixels r, so that a domain
// keeps its aspect and neighbouring panels line up.
func (p page) plot(r image.Rectangle, title string, x, y axis, content ...plot.Plotter) {
	panel := plot.New()
	panel.BackgroundColor, panel.TextHandler = nil, handler()
	p.configure(&panel.X, x, style(tickSize, text.XCenter, text.YTop))
	p.configure(&panel.Y, y, style(tickSize, text.XRight, text.YCenter))

	// gonum fits the data inside the axes' labels. Here the labels go round the data.
	want := p.area(r)
	outer := draw.Crop(want, -100, 0, -100, 0)
	for range 3 {
		got := panel.DataCanvas(outer)
		outer.Min, outer.Max = outer.Min.Add(want.Min.Sub(got.Min)), outer.Max.Add(want.Max.Sub(got.Max))
	}
	panel.Draw(outer)
	for _, c := range content {
		c.Plot(want, panel)
	}

	centreX, centreY := float64(r.Min.X+r.Max.X)/2, float64(r.Min.Y+r.Max.Y)/2
	room := float64(max(r.Dx(), minCell) + 2*margin)
	p.centred(title, labelSize, centreX, float64(r.Min.Y-10), room)
	p.centred(x.name, labelSize, centreX, float64(r.Max.Y+axisBelow-10), room)
	p.write(y.name, labelSize, float64(r.Min.X-y.room()+labelSize), centreY, 0.5, true)
}

func (page) configure(a *plot.Axis, from axis, labels text.Style) {
	a.Min, a.Max, a.Padding = from.low, from.high, -0.5 // the line lies on the data's edge
	a.LineStyle, a.Tick.LineStyle, a.Tick.Length = thinLine, thinLine, tickLength
	a.Label.TextStyle, a.Tick.Label, a.Tick.Marker = labels, labels, plot.ConstantTicks(from.ticks)
}
