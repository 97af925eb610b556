package figure

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Scale turns values into colours. Maps that are to be compared share one.
type Scale struct {
	span
	colours []color.RGBA
	named   []plot.Tick // in place of numbers
}

// ScaleOf covers the finite values of the fields. It is a SignedScale where both
// signs matter.
func ScaleOf(fields ...Field) Scale {
	s := spanOf(fields...)
	if min(-s.low, s.high) >= 0.15*max(-s.low, s.high) {
		return SignedScale(fields...)
	}
	return Scale{span: s.widened(), colours: sequential()}
}

// SignedScale covers the finite values of the fields, with zero in the middle.
func SignedScale(fields ...Field) Scale {
	s := spanOf(fields...)
	size := max(-s.low, s.high)
	return Scale{span: span{-size, size}.widened(), colours: diverging()}
}

// colour is the shade at a share of the scale; values beyond it take its ends'.
func (s Scale) colour(share float64) color.RGBA {
	switch {
	case !finite(share):
		return undefined
	case share <= 0:
		return s.colours[0]
	case share >= 1:
		return s.colours[len(s.colours)-1]
	}
	return s.colours[int(share*float64(len(s.colours)))]
}

func (s Scale) ticks(height int) []plot.Tick {
	if s.named != nil {
		return s.named
	}
	ticks := linearTicks(s.span, max(3, float64(height)/36))
	if len(ticks) < 2 { // a lone zero tells no size
		return linearTicks(s.span, 5)
	}
	return ticks
}

const barGap, barWidth = 12, 14

// room is the width that a colour bar of that height takes, to the right of its map.
func (s Scale) room(height int) int {
	return barGap + barWidth + tickLength + 4 + int(math.Ceil(widestLabel(s.ticks(height))))
}

// colourBar draws the scale in r, with a point at each end that the data pass.
func (p page) colourBar(r image.Rectangle, s Scale, data span) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		shade := s.colour((float64(r.Max.Y-y) - 0.5) / float64(r.Dy()))
		draw.Draw(p.image, image.Rect(r.Min.X, y, r.Max.X, y+1), image.NewUniform(shade), image.Point{}, draw.Src)
	}
	p.frame(r)
	left, right := float64(r.Min.X), float64(r.Max.X)
	for _, t := range s.ticks(r.Dy()) {
		y := math.Round(float64(r.Max.Y-1)-s.share(t.Value)*float64(r.Dy()-1)) + 0.5
		p.canvas.StrokeLines(thinLine, []vg.Point{p.point(right, y), p.point(right+tickLength-1, y)})
		p.write(t.Label, tickSize, right+tickLength+3, y+0.33*tickSize, 0, false)
	}
	point := func(y, length, share float64) {
		p.canvas.FillPolygon(s.colour(share), []vg.Point{p.point(left, y), p.point(right, y), p.point((left+right)/2, y+length)})
	}
	const unnoticed = 0.02
	if s.share(data.high) > 1+unnoticed {
		point(float64(r.Min.Y), -barWidth, 1)
	}
	if s.share(data.low) < -unnoticed {
		point(float64(r.Max.Y), barWidth, 0)
	}
}
