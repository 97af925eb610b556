package figure

import (
	"slices"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
)

var (
	fonts    = plotfont.NewCache(liberation.Collection())
	sans     = plotfont.Font{Typeface: "Liberation", Variant: "Sans"}
	typeface = fonts.Lookup(sans, 1).Face
)

// The font lacks many raised and lowered characters, and would drop the minus of
// 10⁻⁴ without a word. All of them are therefore set as small plain ones.
var (
	plain   = []rune("0123456789+−")
	raised  = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
	lowered = []rune("₀₁₂₃₄₅₆₇₈₉₊₋")
)

// letter is a character of the font, placed on a line that starts at (0, 0).
type letter struct {
	char          rune
	size, x, rise float64
}

// compose lays out one line. There is no markup, so users' text stays as it is,
// except that a character which the font lacks shows as a question mark.
func compose(text string, size float64) (letters []letter, width float64) {
	var buffer sfnt.Buffer
	em := fixed.Int26_6(typeface.UnitsPerEm())
	for _, char := range text {
		l := letter{char: char, size: size, x: width}
		if i := slices.Index(raised, char); i >= 0 {
			l.char, l.size, l.rise = plain[i], 0.72*size, 0.38*size
		} else if i := slices.Index(lowered, char); i >= 0 {
			l.char, l.size, l.rise = plain[i], 0.72*size, -0.16*size
		} else if unicode.IsSpace(char) {
			l.char = ' '
		}
		index, _ := typeface.GlyphIndex(&buffer, l.char) // 0 on any failure
		if index == 0 {
			l.char = '?'
			index, _ = typeface.GlyphIndex(&buffer, l.char)
		}
		advance, _ := typeface.GlyphAdvance(&buffer, index, em, font.HintingNone)
		letters, width = append(letters, l), width+l.size*float64(advance)/float64(em)
	}
	return letters, width
}

func textWidth(text string, size float64) float64 {
	_, width := compose(text, size)
	return width
}

// shorten makes text fit the room: first by smaller type, then by cutting its end.
func shorten(text string, size, room float64) (string, float64) {
	if width := textWidth(text, size); width > room {
		size = max(0.75*size, float64(int(size*room/width)))
	}
	letters, width := compose(text, size)
	if width <= room {
		return text, size
	}
	cut := slices.IndexFunc(letters, func(l letter) bool { return l.x > room-2*size })
	return string([]rune(text)[:max(cut, 0)]) + "…", size
}
