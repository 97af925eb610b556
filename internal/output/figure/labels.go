package figure

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"pinnoc/internal/problem/geometry"
)

// A label is a name and a value for what covers some pixels. It stands in them if it fits, and else beside them.
type label struct {
	name, value string
	on          image.Rectangle
	inwards     image.Point // the side of a wall on which it should stand
}

// A lettering is a way to set labels.
type lettering struct {
	size                     int
	stacked, turned, unnamed bool
}

// letterings come by preference.
var letterings = []lettering{{size: 17, stacked: true}, {size: 14, stacked: true}, {size: 14}, {size: 12, stacked: true}, {size: 14, turned: true},
	{size: 11}, {size: 11, turned: true}, {size: 12, unnamed: true}}

func (s lettering) lines(l label) []string {
	const longest = 9 // in units of the size
	name, _ := shorten(l.name, float64(s.size), float64(longest*s.size))
	switch {
	case name == "" || s.unnamed:
		return []string{l.value}
	case s.stacked:
		return []string{name, l.value}
	}
	return []string{name + ": " + l.value}
}

// place finds each label a box within r, clear of all others. It is empty for those that have no room.
// A label counts in the score, and a little more if it stands in its zone or right at its wall.
func (s lettering) place(labels []label, r image.Rectangle) (boxes []image.Rectangle, score int) {
	for i, l := range labels {
		var size image.Point
		for _, line := range s.lines(l) {
			size = image.Pt(max(size.X, int(textWidth(line, float64(s.size)))+4), size.Y+s.size+s.size/7-1)
		}
		if s.turned {
			size = image.Pt(size.Y, size.X)
		}
		middle, reach := image.Rectangle{Max: size}.Add(l.on.Min.Add(l.on.Max).Sub(size).Div(2)), l.on.Size().Add(size).Div(2).Add(image.Pt(2, 2))
		boxes = append(boxes, image.Rectangle{})
		for _, side := range [...]image.Point{{0, 0}, l.inwards, l.inwards.Mul(3), l.inwards.Mul(4), {0, -1}, {0, 1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}} {
			box := middle.Add(image.Pt(side.X*reach.X, side.Y*reach.Y))
			covers := func(other label) bool { return box.Overlaps(other.on) && !l.on.In(other.on) } // a sensor's label may lie on its zone
			if box.In(r) && (side != image.Point{} || box.In(l.on.Inset(-1))) && !slices.ContainsFunc(boxes, box.Overlaps) && !slices.ContainsFunc(labels, covers) {
				if boxes[i], score = box, score+100; side == l.inwards {
					score += 3
				}
				break
			}
		}
	}
	return boxes, score
}

// label writes as many labels as any lettering has room for, and returns their boxes.
func (p page) label(labels []label, r image.Rectangle) (boxes []image.Rectangle) {
	best, most := letterings[0], 0
	for rank, s := range letterings {
		all, score := s.place(labels, r)
		if s.unnamed {
			score -= score / 10
		}
		if score -= rank; score > most {
			best, boxes, most = s, all, score
		}
	}
	for i, box := range boxes {
		if box.Empty() {
			continue
		}
		p.leader(box, labels[i].on.Min.Add(labels[i].on.Max).Div(2))
		imagedraw.Draw(p.image, box, image.NewUniform(color.NRGBA{255, 255, 255, 190}), image.Point{}, imagedraw.Over)
		size, centre := float64(best.size), box.Min.Add(box.Max).Div(2)
		for k, line := range best.lines(labels[i]) {
			if best.turned {
				p.write(line, size, float64(centre.X)+0.36*size, float64(centre.Y), 0.5, true)
			} else {
				p.write(line, size, float64(centre.X), float64(box.Min.Y)+size*(0.9+1.07*float64(k)), 0.5, false)
			}
		}
	}
	return boxes
}

// leader joins a label to its place if they are apart, as it may then lie on a neighbour.
func (p page) leader(box image.Rectangle, to image.Point) {
	const apart = 9
	x, y := float64(min(max(to.X, box.Min.X), box.Max.X)), float64(min(max(to.Y, box.Min.Y), box.Max.Y))
	if end := p.point(float64(to.X), float64(to.Y)); math.Hypot(x-float64(to.X), y-float64(to.Y)) > apart {
		p.canvas.StrokeLines(draw.LineStyle{Color: black, Width: 1}, []vg.Point{p.point(x, y), end})
		p.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: black, Radius: 2.5, Shape: draw.CircleGlyph{}}, end)
	}
}

// nameWalls writes each name in the domain beside its wall, and leaves out those that would cover a wall or another name.
func (p page) nameWalls(names []NamedArc, d *geometry.Domain, r image.Rectangle, taken []image.Rectangle) {
	const size, height, gap = 15, 16, 10
	box := d.Bounds()
	pixel := box.Side() / float64(max(r.Dx(), r.Dy()))
	for _, wall := range names {
		half := geometry.Point{X1: textWidth(wall.Name, size)/2 + 2, X2: height / 2}
		for _, along := range []float64{0.5, 0.75, 0.25, 0} {
			n := wall.Normal(along)
			centre := wall.At(along).Add(n.Scale(pixel * (gap + math.Abs(n.X1)*half.X1 + math.Abs(n.X2)*half.X2)))
			at := centre.Sub(box.Min).Scale(1 / pixel)
			label := image.Rect(int(at.X1-half.X1), -int(at.X2+half.X2), int(at.X1+half.X1), -int(at.X2-half.X2)).Add(image.Pt(r.Min.X, r.Max.Y))
			cramped := slices.ContainsFunc(taken, label.Overlaps)
			for k := range 9 { // the corners and the middles must clear the walls' lines
				x := centre.Add(geometry.Point{X1: float64(k%3-1) * half.X1, X2: float64(k/3-1) * half.X2}.Scale(pixel))
				cramped = cramped || !d.Contains(x) || d.Distance(x) < wallRoom*pixel
			}
			if cramped {
				continue
			}
			p.write(wall.Name, size, float64(label.Min.X+2), float64(label.Max.Y-3), 0, false)
			taken = append(taken, label)
			break
		}
	}
}
