package figure

import (
	"image"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"pinnoc/internal/problem/geometry"
)

// Map is one field in colour. A Map without values leaves its place empty.
type Map struct {
	Field
	Scale Scale
	// Partial leaves a place blank where the field has no value.
	Partial bool
	// Marks, if given, are drawn in place of a field. Its Values are then theirs.
	Marks []Mark
}

// Maps is a grid of maps of one domain, at its true shape and aspect.
type Maps struct {
	Title  string
	Raster Raster
	Rows   [][]Map
	// Labels, if given, stand before the rows, each in its lines. Maps that are side by side then have one scale, and share its bar.
	Labels [][]string
	// A Sketch stands above the maps, and a row of Charts below.
	Sketch *Sketch
	Charts []Chart
}

const (
	minCell    = 170 // the least width of a panel's place, for its title
	minBar     = 90  // the least height of a colour bar
	mapsWidth  = 1040
	mapsHeight = 330 // the greatest of one map
	// thinnestInSeries is the least across a map in a labelled row. Those are small, so that a rod would be a mere line.
	thinnestInSeries = 44

	leastPage   = 1200 // the width that a sketch or charts need
	chartHeight = 210
)

// Draw writes the figure as PNG.
func (m Maps) Draw(w io.Writer) error {
	columns := 1
	for _, row := range m.Rows {
		columns = max(columns, len(row))
	}
	width, height := fit(m.Raster.Domain, mapsWidth/columns, mapsHeight)
	if m.Labels != nil && min(width, height) < thinnestInSeries {
		width, height, m.Title = max(width, thinnestInSeries), max(height, thinnestInSeries), m.Title+"; the maps are not to scale"
	}
	width, height = max(width, 3), max(height, 3)
	cell := image.Pt(max(width, minCell), max(height, minBar))

	x, y := axesOf(m.Raster.Domain.Bounds(), image.Pt(width, height), 0)
	lefts := []int{margin + m.labelRoom() + y.room()}
	for column := range columns {
		bar := 0
		for _, row := range m.Rows {
			if column < len(row) && row[column].Values != nil && (m.Labels == nil || column == columns-1) {
				bar = max(bar, row[column].Scale.room(cell.Y))
			}
		}
		lefts = append(lefts, lefts[column]+cell.X+bar+margin+tickLength)
	}
	top, pitch := titleHeight(m.Title)+m.Sketch.height(m.Raster.Domain)+lineStep+4, cell.Y+lineStep+margin
	bottom := top + len(m.Rows)*pitch - lineStep - margin + axisBelow + margin/2
	charts, below, palette := Charts{Width: lefts[columns], Height: chartHeight}, 0, mapPalette()
	if m.Sketch != nil || m.Charts != nil {
		charts.Width, palette = max(charts.Width, leastPage), nil // no palette holds their inks too
	}
	if m.Sketch.crowded() {
		charts.Width = max(charts.Width, 1500)
	}
	if m.Charts != nil {
		charts.Rows = [][]Chart{m.Charts}
		_, below = charts.arrange()
	}
	p, indent := newPage(charts.Width, bottom+below), (charts.Width-lefts[columns])/2
	p.title(m.Title)
	if m.Sketch != nil {
		p.sketch(m.Sketch, m.Raster.Domain, titleHeight(m.Title))
	}
	p.charts(charts, bottom)

	stencils := m.Raster.stencils(width, height)
	for i, row := range m.Rows {
		if m.Labels != nil {
			for k, line := range m.Labels[i] {
				p.write(line, labelSize, float64(indent+margin), float64(top+i*pitch+(cell.Y+(2*k+1-len(m.Labels[i]))*lineStep)/2)+0.33*labelSize, 0, false)
			}
		}
		for j, one := range row {
			if one.Values == nil {
				continue
			}
			at := image.Pt(indent+lefts[j], top+i*pitch)
			r := image.Rect(0, 0, width, height).Add(at).Add(cell.Sub(image.Pt(width, height)).Div(2))
			if one.Marks == nil {
				p.paint(r.Min, stencils, one)
			}
			x, y := x, y
			if m.has(i+1, j) || m.Labels != nil && (i+1 < len(m.Rows) || j%2 == 1) { // neighbours' numbers would run together
				x = x.bare()
			}
			if j > 0 {
				y = y.bare()
			}
			p.plot(r, one.Name, x, y, boundary{m.Raster.Domain}, dots{one.Marks, one.Scale, 6})
			if m.Labels == nil || !m.has(i, j+1) {
				p.colourBar(image.Rect(r.Max.X+barGap, at.Y, r.Max.X+barGap+barWidth, at.Y+cell.Y), one.Scale, m.barred(i, j))
			}
		}
	}
	return p.encode(w, palette)
}

func (m Maps) has(row, column int) bool {
	return row < len(m.Rows) && 0 <= column && column < len(m.Rows[row]) && m.Rows[row][column].Values != nil
}

// barred is the range of the maps that the bar beside one of them serves.
func (m Maps) barred(row, column int) span {
	s := spanOf(m.Rows[row][column].Field)
	for column--; m.Labels != nil && m.has(row, column); column-- {
		s.add(m.Rows[row][column].Values...)
	}
	return s
}

func (m Maps) labelRoom() (room int) {
	for _, line := range slices.Concat(m.Labels...) {
		room = max(room, int(textWidth(line, labelSize))+margin)
	}
	return room
}

// axesOf returns the axes of a box that is drawn at a size, with so many pixels to spare all round.
func axesOf(box geometry.Box, size image.Point, spare float64) (x, y axis) {
	x = axis{span: span{box.Min.X1, box.Max.X1}, name: "x₁"}
	y = axis{span: span{box.Min.X2, box.Max.X2}, name: "x₂"}
	x.ticks, y.ticks = levelTicks(x.span, size.X), linearTicks(y.span, float64(size.Y)/50)
	if len(y.ticks) < 2 { // a lone one tells no size
		y.ticks = linearTicks(y.span, 2.5)
	}
	if float64(size.X) < max(60, widestLabel(x.ticks)) {
		x = x.inWords()
	}
	if size.Y < 40 {
		y = y.inWords()
	}
	across, up := spare*box.Size().X1/float64(size.X), spare*box.Size().X2/float64(size.Y)
	x.span, y.span = span{x.low - across, x.high + across}, span{y.low - up, y.high + up}
	return x, y
}

// paint colours a map's pixels straight into the page.
func (p page) paint(origin image.Point, stencils []stencil, m Map) {
	shares := make([]float32, len(m.Values))
	for i, v := range m.Values {
		shares[i] = float32(m.Scale.share(v))
	}
	for i := range stencils {
		s := &stencils[i]
		share := s.weights[0]*shares[s.cells[0]] + s.weights[1]*shares[s.cells[1]] +
			s.weights[2]*shares[s.cells[2]] + s.weights[3]*shares[s.cells[3]]
		if m.Scale.named != nil { // nothing lies between two names
			share = shares[s.cells[slices.Index(s.weights[:], slices.Max(s.weights[:]))]]
		}
		if m.Partial && math.IsNaN(float64(share)) {
			continue
		}
		p.image.SetRGBA(origin.X+int(s.x), origin.Y+int(s.y), m.Scale.colour(float64(share)))
	}
}

// boundary draws a domain's boundary.
type boundary struct{ domain *geometry.Domain }

// Plot implements plot.Plotter.
func (b boundary) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var path vg.Path
	for _, wall := range b.domain.Walls() {
		if wall.Radius == 0 {
			path.Move(vg.Point{X: x(wall.From.X1), Y: y(wall.From.X2)})
			path.Line(vg.Point{X: x(wall.To.X1), Y: y(wall.To.X2)})
			continue
		}
		centre := vg.Point{X: x(wall.Centre.X1), Y: y(wall.Centre.X2)}
		across, up := x(wall.Centre.X1+wall.Radius)-centre.X, y(wall.Centre.X2+wall.Radius)-centre.Y
		path.Move(centre.Add(vg.Point{X: across}))
		for k, sides := 1.0, 8*math.Ceil(math.Sqrt(float64(max(across, up)))); k <= sides; k++ {
			sin, cos := math.Sincos(2 * math.Pi * k / sides)
			path.Line(centre.Add(vg.Point{X: across * vg.Length(cos), Y: up * vg.Length(sin)}))
		}
	}
	c.SetLineStyle(thinLine)
	c.Stroke(path)
}
