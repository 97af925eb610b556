package figure

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// typesetter writes black text straight into an image, and is gonum's text.Handler
// for that image. It rasterises each glyph once, which gonum's canvas does anew
// for every use.
type typesetter struct {
	image  *image.RGBA
	glyphs map[glyph]*image.Alpha
}

// glyph is a character at a size, and at one of a few offsets within a pixel.
type glyph struct {
	char  rune
	size  float64
	phase int
}

const (
	phases          = 3
	ascent, descent = 0.9, 0.2 // of the type size
)

func newTypesetter(img *image.RGBA) *typesetter {
	return &typesetter{img, map[glyph]*image.Alpha{}}
}

func (t *typesetter) mask(g glyph) *image.Alpha {
	if t.glyphs[g] == nil {
		face := fonts.Lookup(sans, vg.Length(g.size))
		dot := fixed.Point26_6{X: fixed.Int26_6(64 * g.phase / phases)}
		bounds, coverage, origin, _, _ := face.FontFace(72).Glyph(dot, g.char)
		t.glyphs[g] = image.NewAlpha(bounds)
		draw.Draw(t.glyphs[g], bounds, coverage, origin, draw.Src)
	}
	return t.glyphs[g]
}

// write sets a line whose baseline passes through the pixel (x, y), with the share
// `before` of its length before that point. A turned line reads upwards.
func (t *typesetter) write(line string, size, x, y, before float64, turned bool) {
	letters, width := compose(line, size)
	for _, l := range letters {
		along := int(math.Floor((l.x - before*width) * phases))
		phase := (along%phases + phases) % phases
		mask := t.mask(glyph{l.char, l.size, phase})
		for v := mask.Rect.Min.Y; v < mask.Rect.Max.Y; v++ {
			for u := mask.Rect.Min.X; u < mask.Rect.Max.X; u++ {
				right, down := u+(along-phase)/phases, v-int(math.Round(l.rise))
				if turned {
					right, down = down, -right
				}
				t.darken(int(math.Round(x))+right, int(math.Round(y))+down, mask.AlphaAt(u, v).A)
			}
		}
	}
}

func (t *typesetter) darken(x, y int, coverage uint8) {
	if coverage == 0 || !image.Pt(x, y).In(t.image.Rect) {
		return
	}
	rgb := t.image.Pix[t.image.PixOffset(x, y):][:3]
	for i, v := range rgb {
		rgb[i] = uint8(int(v) * int(255-coverage) / 255)
	}
}

// centred writes a line about x, shortened to the room.
func (t *typesetter) centred(line string, size, x, y, room float64) {
	line, size = shorten(line, size, room)
	t.write(line, size, x, y, 0.5, false)
}

func (t *typesetter) style(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Font: plotfont.From(sans, size), XAlign: x, YAlign: y, Handler: t}
}

// Cache implements text.Handler.
func (*typesetter) Cache() *plotfont.Cache { return fonts }

// Lines implements text.Handler.
func (*typesetter) Lines(line string) []string { return []string{line} }

// Extents implements text.Handler.
func (*typesetter) Extents(f plotfont.Font) plotfont.Extents {
	return plotfont.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: (ascent + descent) * f.Size}
}

// Box implements text.Handler.
func (*typesetter) Box(line string, f plotfont.Font) (width, height, depth vg.Length) {
	return vg.Length(textWidth(line, float64(f.Size))), ascent * f.Size, descent * f.Size
}

// Draw implements text.Handler, for level text.
func (t *typesetter) Draw(_ vg.Canvas, line string, s text.Style, at vg.Point) {
	size := float64(s.Font.Size)
	baseline := float64(at.Y) + float64(s.YAlign)*(ascent+descent)*size
	t.write(line, size, float64(at.X), float64(t.image.Rect.Dy())-baseline, -float64(s.XAlign), false)
}
