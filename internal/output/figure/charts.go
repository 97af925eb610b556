package figure

import (
	"cmp"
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
	// Columns, if given, keeps the charts of a short row as narrow as those of a full one.
	Columns int
	// ShareY gives all charts one vertical range, and ShareRowY those of each row.
	ShareY, ShareRowY bool
	// OneLegend stands above the first row, for all of them.
	OneLegend bool
}

// Draw writes the figure as PNG.
func (g Charts) Draw(w io.Writer) error {
	g.Width, g.Height = cmp.Or(g.Width, 1400), cmp.Or(g.Height, 400)
	_, height := g.arrange()
	p := newPage(g.Width, height)
	p.title(g.Title)
	p.charts(g, 0)
	return p.encode(w, chartPalette())
}

// charts draws the rows, so far down the page.
func (p page) charts(g Charts, down int) {
	// All panels leave the same room for their axis, so that they line up.
	room := 0
	for _, row := range g.Rows {
		for _, chart := range row {
			_, ys := g.spans(chart, row)
			room = max(room, chart.yAxis(ys, g.Height).room())
		}
	}

	places, _ := g.arrange()
	for i, row := range g.Rows {
		p.legend(places[i].legend, down+places[i].legendTop)
		left, top, breadth := margin, down+places[i].chartTop, 0.0
		for _, chart := range row {
			breadth += cmp.Or(chart.Breadth, 1)
		}
		for _, chart := range row {
			pitch := int(float64(g.Width-2*margin) * cmp.Or(chart.Breadth, 1) / max(breadth, float64(g.Columns)))
			r := image.Rect(left+room, top, left+pitch-margin, top+g.Height)
			xs, ys := g.spans(chart, row)
			p.chart(r, chart, chart.xAxis(xs, r.Dx()), chart.yAxis(ys, g.Height))
			left += pitch
		}
	}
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
		explained := row
		if g.OneLegend {
			explained = slices.Concat(g.Rows...)
		}
		if l := newLegend(explained, g.Width); !l.same(shown) {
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

// spans returns the ranges that the axes of a row's chart must hold.
func (g Charts) spans(c Chart, row []Chart) (xs, ys span) {
	xs, ys = emptySpan(), emptySpan()
	peers := []Chart{c}
	if g.ShareY {
		peers = slices.Concat(g.Rows...)
	} else if g.ShareRowY {
		peers = row
	}
	for _, peer := range peers {
		peer.extend(new(span), &ys)
	}
	c.extend(&xs, new(span))
	return xs, ys
}
