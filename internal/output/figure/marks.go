package figure

import (
	"cmp"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"pinnoc/internal/problem/geometry"
)

// A Mark is a named value at a point: a zone's control, or a sensor's misfit.
type Mark struct {
	Name  string
	At    geometry.Point
	Value float64
}

// A Zone is the part of its Box in which it Holds, or else some Arcs of the walls.
type Zone struct {
	Mark
	Box   geometry.Box
	Holds func(geometry.Point) bool
	Arcs  []geometry.Arc
}

// Of more than manySensors, the sketch labels the worstSensors.
const manySensors, worstSensors = 100, 15

func valuesOf(marks []Mark) (f Field) {
	for _, m := range marks {
		f.Values = append(f.Values, m.Value)
	}
	return f
}

// dots are marks in the colours of their values.
type dots struct {
	marks []Mark
	scale Scale
	most  float64 // radius
}

// Plot implements plot.Plotter. The largest values come last, and so lie on top.
func (d dots) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	radius := vg.Length(min(max(0.4*math.Sqrt(float64(c.Size().X*c.Size().Y)/float64(len(d.marks))), 2.5), d.most))
	for _, m := range slices.Backward(worstFirst(d.marks)) {
		at := vg.Point{X: x(m.At.X1), Y: y(m.At.X2)}
		if radius >= 5 {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: black, Radius: radius + 1, Shape: draw.CircleGlyph{}}, at)
		}
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: d.scale.colour(d.scale.share(m.Value)), Radius: radius, Shape: draw.CircleGlyph{}}, at)
	}
}

func worstFirst(marks []Mark) []Mark {
	return slices.SortedStableFunc(slices.Values(marks), func(a, b Mark) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
}

// labelled are the sensors that get a label, if there is room.
func (s *Sketch) labelled() []Mark {
	if len(s.Sensors) > manySensors {
		return worstFirst(s.Sensors)[:worstSensors]
	}
	return worstFirst(s.Sensors)
}

// A frame is the pixels on which a box is drawn.
type frame struct {
	image.Rectangle
	box geometry.Box
}

func (f frame) pixel(x geometry.Point) image.Point {
	at, size := x.Sub(f.box.Min), f.box.Size()
	return image.Pt(f.Min.X+int(at.X1/size.X1*float64(f.Dx())), f.Max.Y-1-int(at.X2/size.X2*float64(f.Dy())))
}

func (f frame) centre(at image.Point) geometry.Point {
	size := f.box.Size()
	return f.box.Min.Add(geometry.Point{X1: size.X1 * (float64(at.X-f.Min.X) + 0.5) / float64(f.Dx()), X2: size.X2 * (float64(f.Max.Y-at.Y) - 0.5) / float64(f.Dy())})
}

var zoneInk = color.RGBA{150, 60, 0, 255}

func around(at image.Point, radius int) image.Rectangle {
	return image.Rectangle{at, at}.Inset(-radius)
}

// zones shades each zone in the cells by its control and outlines it. It returns the labels of all zones.
func (p page) zones(zones []Zone, d *geometry.Domain, f frame) (labels []label) {
	largest := math.SmallestNonzeroFloat64
	for _, z := range zones {
		largest = max(largest, math.Abs(z.Value))
	}
	for _, z := range zones {
		l := label{name: z.Name, value: rounded(z.Value, 4), on: around(f.pixel(z.At), 3)}
		if z.Arcs != nil {
			arc := slices.MaxFunc(z.Arcs, func(a, b geometry.Arc) int { return cmp.Compare(a.Length(), b.Length()) })
			n := arc.Normal(0.5).Scale(1.3)
			l.on, l.inwards = around(f.pixel(arc.At(0.5)), 3), image.Pt(int(math.Round(n.X1)), -int(math.Round(n.X2)))
		}
		if z.Holds != nil {
			ink := inks[1]
			if z.Value < 0 {
				ink = inks[0]
			}
			l.on = p.zone(z, d, f, tint(ink, 0.6*min(math.Abs(z.Value)/largest, 1)))
		}
		labels = append(labels, l)
	}
	return labels
}

// zone returns the width and height of the zone, through the middle of its part at z.At.
func (p page) zone(z Zone, d *geometry.Domain, f frame, shade color.RGBA) image.Rectangle {
	low, high, at := f.pixel(z.Box.Min), f.pixel(z.Box.Max), f.pixel(z.At)
	mask := image.NewAlpha(image.Rect(low.X, high.Y, high.X, low.Y).Inset(-1).Intersect(f.Rectangle))
	pixel := func(k int) image.Point { return mask.Rect.Min.Add(image.Pt(k%mask.Stride, k/mask.Stride)) }
	outside := func(at image.Point) bool { return mask.AlphaAt(at.X, at.Y).A == 0 }
	for k := range mask.Pix {
		if x := f.centre(pixel(k)); z.Holds(x) && d.Contains(x) {
			mask.Pix[k] = 1
		}
	}
	steps := [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}
	for k := range mask.Pix {
		if at, ink := pixel(k), shade; !outside(at) {
			if slices.ContainsFunc(steps[:], func(step image.Point) bool { return outside(at.Add(step)) }) {
				ink = zoneInk
			}
			p.image.SetRGBA(at.X, at.Y, ink)
		}
	}
	if outside(at) { // it is smaller than a pixel
		imagedraw.Draw(p.image, around(at, 2), image.NewUniform(zoneInk), image.Point{}, imagedraw.Src)
	}
	var ends [len(steps)]image.Point
	for turn := range 2 * len(steps) {
		k := turn % len(steps)
		for ends[k] = at; !outside(ends[k].Add(steps[k])); {
			ends[k] = ends[k].Add(steps[k])
		}
		if k%2 == 1 {
			at = ends[k-1].Add(ends[k]).Div(2)
		}
	}
	return image.Rect(ends[0].X, ends[2].Y, ends[1].X+1, ends[3].Y+1)
}
