package figure

import (
	"image"
	"slices"
)

// Note is a text beside a point of a chart.
type Note struct {
	Text string
	X, Y float64
}

// notes writes each text at a corner of its point, and leaves out those that would cover another text or point, or the frame.
func (p page) notes(r image.Rectangle, c Chart, column, row func(float64) int) {
	const gap, height = 8, 18
	var points []image.Point
	var texts []string
	var taken []image.Rectangle
	for _, note := range c.Notes {
		if x, y := position(note.X, c.LogX), position(note.Y, c.LogY); finite(x) && finite(y) {
			at := image.Pt(column(x), row(y))
			points, texts, taken = append(points, at), append(texts, note.Text), append(taken, image.Rectangle{at, at}.Inset(1-gap))
		}
	}
	for i, at := range points {
		width := int(textWidth(texts[i], tickSize)) + gap
		for _, corner := range [...]image.Point{{gap, -gap - height}, {-gap - width, gap}, {0, 2 * gap}, {2 * gap, -height / 2}, {-width, -2*gap - height}, {-2*gap - width, -height / 2}} { // clear of a falling curve
			if box := image.Rect(0, 0, width, height).Add(at).Add(corner); box.In(r) && !slices.ContainsFunc(taken, box.Overlaps) {
				p.write(texts[i], tickSize, float64(box.Min.X), float64(box.Max.Y-3), 0, false)
				taken = append(taken, box)
				break
			}
		}
	}
}
