package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"
)

// legend is a list of named curves, broken into centred lines.
type legend [][]Curve

const (
	sampleWidth = 40
	entryGap    = 26
	longestName = 420
)

func entryWidth(c Curve) float64 {
	return sampleWidth + 8 + min(textWidth(c.Name, labelSize), longestName) + entryGap
}

func newLegend(row []Chart, width int) (l legend) {
	seen, used := map[string]bool{"": true}, 0.0
	for _, chart := range row {
		for _, curve := range chart.Curves {
			if seen[curve.Name] {
				continue
			}
			seen[curve.Name] = true
			if used += entryWidth(curve); l == nil || used > float64(width-margin) {
				l, used = append(l, nil), entryWidth(curve)
			}
			l[len(l)-1] = append(l[len(l)-1], curve)
		}
	}
	return l
}

func (l legend) height() int { return len(l) * lineStep }

func (l legend) same(other legend) bool {
	return slices.EqualFunc(slices.Concat(l...), slices.Concat(other...), func(a, b Curve) bool {
		return a.Name == b.Name && a.Style == b.Style && a.Ink == b.Ink
	})
}

func (p page) legend(l legend, top int) {
	for i, line := range l {
		x, y := float64(p.image.Rect.Dx()+entryGap)/2, float64(top+i*lineStep+lineStep/2)
		for _, curve := range line {
			x -= entryWidth(curve) / 2
		}
		for _, curve := range line {
			if curve.Style&(Line|Dashed|Steps) != 0 {
				p.canvas.StrokeLines(curve.line(), []vg.Point{p.point(x, y), p.point(x+sampleWidth, y)})
			}
			if curve.Style&(Markers|Hollow) != 0 {
				curve.mark(p.canvas, p.point(x+sampleWidth/2, y))
			}
			name, size := shorten(curve.Name, labelSize, longestName)
			p.write(name, size, x+sampleWidth+8, y+0.33*labelSize, 0, false)
			x += entryWidth(curve)
		}
	}
}
