package figure

import (
	"image"
	"io"
	"slices"
)

// Charts is a grid of charts. A row's legend stands above it, clear of the data,
// unless the row before has the same.
type Charts struct {
	Title string
	Rows  [][]Chart
	// Width is the page's and Height one chart's, in pixels; 0 for the usual.
	Width, Height int
	// ShareX and ShareY give all charts one range on that axis.
	ShareX, ShareY bool
}

// Draw writes the figure as PNG.
func (g Charts) Draw(w io.Writer) error {
	if g.Width == 0 {
		g.Width = 1400
	}
	if g.Height == 0 {
		g.Height = 400
	}
	// All panels leave the same room for their axis, so that they line up.
	room := 0
	for _, chart := range slices.Concat(g.Rows...) {
		_, ys := g.spans(chart)
		room = max(room, chart.yAxis(ys, g.Height).room())
	}

	places, height := g.arrange()
	p := newPage(g.Width, height)
	p.title(g.Title)
	for i, row := range g.Rows {
		p.legend(places[i].legend, places[i].legendTop)
		for j, chart := range row {
			pitch := (g.Width - 2*margin) / len(row)
			left, top := margin+j*pitch, places[i].chartTop
			r := image.Rect(left+room, top, left+pitch-margin, top+g.Height)
			xs, ys := g.spans(chart)
			p.chart(r, chart, chart.xAxis(xs, r.Dx()), chart.yAxis(ys, g.Height))
		}
	}
	return p.encode(w, chartPalette())
}

// place is where a row goes.
type place struct {
	legend              legend
	legendTop, chartTop int
}

// arrange stacks the rows, and returns the page's height.
func (g Charts) arrange() (places []place, height int) {
	var shown legend
	y := titleHeight(g.Title)
	for _, row := range g.Rows {
		at := place{legendTop: y}
		if l := newLegend(row, g.Width); !l.same(shown) {
			at.legend, shown = l, l
		}
		y += at.legend.height() + 8
		if slices.ContainsFunc(row, func(c Chart) bool { return c.Title != "" }) {
			y += lineStep
		}
		at.chartTop = y
		y += g.Height + axisBelow
		if !slices.ContainsFunc(row, func(c Chart) bool { return c.XLabel != "" }) {
			y -= lineStep
		}
		places = append(places, at)
	}
	return places, y + margin/2
}

// spans returns the ranges that a chart's axes must hold.
func (g Charts) spans(c Chart) (xs, ys span) {
	xs, ys = emptySpan(), emptySpan()
	allX, allY := xs, ys
	c.extend(&xs, &ys)
	for _, other := range slices.Concat(g.Rows...) {
		other.extend(&allX, &allY)
	}
	if g.ShareX {
		xs = allX
	}
	if g.ShareY {
		ys = allY
	}
	return xs, ys
}
