package figure

import (
	"math"
	"sort"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// sans has Greek, mathematical signs, and the raised digits and minus of 10⁻⁴.
var sans = font.Font{Typeface: "DejaVu", Variant: "Sans"}

var typeface = sync.OnceValue(func() *opentype.Font {
	face, err := opentype.Parse(dejavusanscondensed.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return face
})

// handler knows no markup, so users' text stays text.
var handler = sync.OnceValue(func() text.Handler {
	return text.Plain{Fonts: font.NewCache(font.Collection{{Font: sans, Face: typeface()}})}
})

func style(size float64, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: black, Font: font.From(sans, vg.Length(size)), XAlign: x, YAlign: y, Handler: handler()}
}

// printable makes one line, with a question mark for each character that the font lacks and would drop.
func printable(line string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsSpace(char) {
			return ' '
		}
		if index, _ := typeface().GlyphIndex(nil, char); index == 0 {
			return '?'
		}
		return char
	}, line)
}

func textWidth(line string, size float64) float64 {
	return float64(style(size, 0, 0).Width(printable(line)))
}

// shorten makes a line fit the room: first by smaller type, then by cutting its end.
func shorten(line string, size, room float64) (string, float64) {
	if width := textWidth(line, size); width > room {
		size = max(0.75*size, math.Floor(size*room/width))
	}
	if textWidth(line, size) <= room {
		return line, size
	}
	chars := []rune(line)
	fit := sort.Search(len(chars), func(n int) bool { return textWidth(string(chars[:n+1])+"…", size) > room })
	return string(chars[:fit]) + "…", size
}

// write sets a line whose baseline passes through the pixel (x, y), with the share
// `before` of its length before that point. A turned line reads upwards.
func (p page) write(line string, size, x, y, before float64, turned bool) {
	s := style(size, text.XAlignment(-before), text.YBottom)
	s.YAlign = text.YAlignment((s.FontExtents().Ascent - s.Font.Size) / s.Height(" "))
	if turned {
		s.Rotation = math.Pi / 2
	}
	p.canvas.FillText(s, p.point(math.Round(x), math.Round(y)), printable(line))
}

// centred writes a line about x, shortened to the room.
func (p page) centred(line string, size, x, y, room float64) {
	line, size = shorten(line, size, room)
	p.write(line, size, x, y, 0.5, false)
}
