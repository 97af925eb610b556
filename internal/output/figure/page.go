// Package figure draws every plot, as PNG, from numbers that it is given. There
// are two kinds of figure, Maps of fields over a domain and Charts of curves; a
// run's plots are arrangements of those. Data that is empty, constant or not
// finite gives a plain picture, never an error.
package figure

import (
	"image"
	"image/color"
	"image/png"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Lengths are in pixels. Figures are up to about 1500 wide, so that this text
// stays legible at the width of a README.
const (
	margin    = 18
	tickSize  = 17
	labelSize = 19
	titleSize = 23
	lineStep  = 28 // from one line of text to the next
)

// page is a picture being drawn. Its own methods count pixels from the top left,
// as images do; gonum's canvas counts them from the bottom left.
type page struct {
	canvas draw.Canvas
	image  *image.RGBA
}

func newPage(width, height int) page {
	const pixelPerPoint = 72
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(width), vg.Length(height)), vgimg.UseDPI(pixelPerPoint))
	return page{draw.New(c), c.Image().(*image.RGBA)}
}

func (p page) point(x, y float64) vg.Point {
	return vg.Point{X: vg.Length(x), Y: p.canvas.Max.Y - vg.Length(y)}
}

// area is the canvas on which lines along the edges cover the outermost pixels of r.
func (p page) area(r image.Rectangle) draw.Canvas {
	return draw.Canvas{Canvas: p.canvas.Canvas, Rectangle: vg.Rectangle{
		Min: p.point(float64(r.Min.X)+0.5, float64(r.Max.Y)-0.5),
		Max: p.point(float64(r.Max.X)-0.5, float64(r.Min.Y)+0.5),
	}}
}

// frame outlines r.
func (p page) frame(r image.Rectangle) {
	c := p.area(r)
	c.SetLineStyle(thinLine)
	c.Stroke(c.Path())
}

// titleHeight is the room that title takes at the top of a page.
func titleHeight(title string) int {
	if title == "" {
		return margin / 2
	}
	return margin + lineStep + 4
}

func (p page) title(title string) {
	width := float64(p.image.Rect.Dx())
	p.centred(title, titleSize, width/2, margin+titleSize-4, width-2*margin)
}

// encode writes the page with a palette, which is several times as fast as full
// colour, and as many times as small. Without one it has full colour.
func (p page) encode(w io.Writer, palette color.Palette) error {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if palette == nil {
		return encoder.Encode(w, p.image)
	}
	return encoder.Encode(w, quantize(p.image, palette))
}
