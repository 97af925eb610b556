package figure

import (
	"image"
	"math"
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
		for _, corner := range [...]image.Point{{gap, -gap - height}, {-gap - width, gap}, {2 * gap, -height / 2}, {0, 2 * gap}, {-width, -2*gap - height}, {-2*gap - width, -height / 2}} { // clear of a falling curve
			box := image.Rect(0, 0, width, height).Add(at).Add(corner)
			nearer := func(other image.Point) bool { return 1.2*distance(other, box) < distance(at, box) } // it would seem that one's
			if box.In(r) && !slices.ContainsFunc(taken, box.Overlaps) && !slices.ContainsFunc(points, nearer) {
				p.write(texts[i], tickSize, float64(box.Min.X), float64(box.Max.Y-3), 0, false)
				taken = append(taken, box)
				break
			}
		}
	}
}

func distance(at image.Point, box image.Rectangle) float64 {
	return math.Hypot(float64(max(box.Min.X-at.X, at.X-box.Max.X, 0)), float64(max(box.Min.Y-at.Y, at.Y-box.Max.Y, 0)))
}
