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
}

// Maps is a grid of maps of one domain, at its true shape and aspect.
type Maps struct {
	Title  string
	Raster Raster
	Rows   [][]Map
}

const (
	minCell    = 170 // the least width of a panel's place, for its title
	minBar     = 90  // the least height of a colour bar
	mapsWidth  = 1040
	mapsHeight = 330 // the greatest of one map
)

// Draw writes the figure as PNG.
func (m Maps) Draw(w io.Writer) error {
	columns := 1
	for _, row := range m.Rows {
		columns = max(columns, len(row))
	}
	width, height := fit(m.Raster.Domain, mapsWidth/columns, mapsHeight)
	width, height = max(width, 3), max(height, 3)
	cell := image.Pt(max(width, minCell), max(height, minBar))

	box := m.Raster.Domain.Bounds()
	x := axis{span: span{box.Min.X1, box.Max.X1}, name: "x₁"}
	y := axis{span: span{box.Min.X2, box.Max.X2}, name: "x₂"}
	x.ticks, y.ticks = levelTicks(x.span, width), linearTicks(y.span, float64(height)/50)
	if float64(width) < max(60, widestLabel(x.ticks)) {
		x = x.inWords()
	}
	if height < 40 {
		y = y.inWords()
	}

	lefts := []int{margin + y.room()}
	for column := range columns {
		bar := 0
		for _, row := range m.Rows {
			if column < len(row) && row[column].Values != nil {
				bar = max(bar, row[column].Scale.room(cell.Y))
			}
		}
		lefts = append(lefts, lefts[column]+cell.X+bar+margin+tickLength)
	}
	top, pitch := titleHeight(m.Title)+lineStep+4, cell.Y+lineStep+margin
	p := newPage(lefts[columns], top+len(m.Rows)*pitch-lineStep-margin+axisBelow+margin/2)
	p.title(m.Title)

	stencils := m.Raster.stencils(width, height)
	for i, row := range m.Rows {
		for j, one := range row {
			if one.Values == nil {
				continue
			}
			at := image.Pt(lefts[j], top+i*pitch)
			r := image.Rect(0, 0, width, height).Add(at).Add(cell.Sub(image.Pt(width, height)).Div(2))
			p.paint(r.Min, stencils, one)
			x, y := x, y
			if i+1 < len(m.Rows) && j < len(m.Rows[i+1]) && m.Rows[i+1][j].Values != nil {
				x = x.bare()
			}
			if j > 0 {
				y = y.bare()
			}
			p.plot(r, one.Name, x, y, boundary{m.Raster.Domain})
			bar := image.Rect(r.Max.X+barGap, at.Y, r.Max.X+barGap+barWidth, at.Y+cell.Y)
			p.colourBar(bar, one.Scale, spanOf(one.Field))
		}
	}
	return p.encode(w, mapPalette())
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
		radius := x(wall.Centre.X1+wall.Radius) - centre.X
		path.Move(centre.Add(vg.Point{X: radius}))
		path.Arc(centre, radius, 0, 2*math.Pi)
	}
	c.SetLineStyle(thinLine)
	c.Stroke(path)
}
