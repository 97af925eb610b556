package figure

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg/draw"
)

// inks are Okabe and Ito's colours, which the colour-blind can tell apart, less
// their yellow, which is faint on white.
var inks = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

const blackInk = 6

var (
	black     = color.RGBA{A: 255}
	undefined = color.RGBA{102, 102, 102, 255} // a value that is not finite
	thinLine  = draw.LineStyle{Color: black, Width: 1}
)

// A PNG palette has room for two colour maps of this many shades, and the greys
// of text. It is odd, so that zero has a shade of its own.
const (
	shades = 119
	greys  = 16
)

// sequential runs through viridis's colours, evenly in lightness.
var sequential = sync.OnceValue(func() []color.RGBA {
	viridis, err := moreland.NewLuminance([]color.Color{
		color.RGBA{68, 1, 84, 255}, color.RGBA{71, 45, 123, 255}, color.RGBA{59, 82, 139, 255},
		color.RGBA{44, 114, 142, 255}, color.RGBA{33, 145, 140, 255}, color.RGBA{40, 174, 128, 255},
		color.RGBA{94, 201, 98, 255}, color.RGBA{173, 220, 48, 255}, color.RGBA{253, 231, 37, 255},
	})
	if err != nil {
		panic(err) // the colours above rise in lightness
	}
	return sample(viridis)
})

// diverging runs from blue through light grey to red.
var diverging = sync.OnceValue(func() []color.RGBA { return sample(moreland.SmoothBlueRed()) })

func sample(m palette.ColorMap) []color.RGBA {
	m.SetMin(0)
	m.SetMax(1)
	m.SetAlpha(1)
	var ramp []color.RGBA
	for _, c := range m.Palette(shades).Colors() {
		ramp = append(ramp, color.RGBAModel.Convert(c).(color.RGBA))
	}
	return ramp
}

// tint mixes a share of ink into white.
func tint(ink color.RGBA, share float64) color.RGBA {
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - share*float64(255-v))) }
	return color.RGBA{mix(ink.R), mix(ink.G), mix(ink.B), 255}
}

func tints(ink color.RGBA, n int) (p color.Palette) {
	for i := range n {
		p = append(p, tint(ink, float64(i)/float64(n-1)))
	}
	return p
}

func mapPalette() color.Palette {
	p := tints(black, greys)
	for _, c := range slices.Concat(sequential(), diverging()) {
		p = append(p, c)
	}
	return p
}

func chartPalette() (p color.Palette) {
	for _, ink := range inks {
		p = append(p, tints(ink, 256/len(inks))...)
	}
	return p
}

// quantize gives each pixel of an opaque image its nearest colour in the palette.
// A plot has few colours, so a small cache spares nearly all searches.
func quantize(src *image.RGBA, p color.Palette) *image.Paletted {
	const cacheBits = 14
	var cache [1 << cacheBits]struct {
		pixel uint32
		index uint8
	}
	dst := image.NewPaletted(src.Rect, p)
	for i := range dst.Pix {
		pixel := binary.LittleEndian.Uint32(src.Pix[4*i:])
		entry := &cache[pixel*2654435761>>(32-cacheBits)]
		if entry.pixel != pixel {
			entry.pixel = pixel
			entry.index = uint8(p.Index(color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 255}))
		}
		dst.Pix[i] = entry.index
	}
	return dst
}

// Ramps returns the maps' two series of colours, for others who draw maps. They must not be changed.
func Ramps() (oneSign, bothSigns []color.RGBA) { return sequential(), diverging() }
