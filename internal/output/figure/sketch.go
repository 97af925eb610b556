package figure

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"pinnoc/internal/problem/geometry"
)

// A Sketch shows how a problem was understood: its walls, materials and regions, with a key beside it.
type Sketch struct {
	Walls []WallGroup
	// Names are written beside their walls, as far as there is room.
	Names []NamedArc
	Seams []geometry.Arc
	// Materials are the key's lines, by rising conductivity. Material is the line of a point.
	Materials         []string
	Material          func(geometry.Point) int
	Control, Observed Region
	Final             Region // where the final target counts
	// Zones have their controls, and ZoneValue says what those are.
	Zones     []Zone
	ZoneValue string
	// Sensors have their misfits, and Misfit says what those are.
	Sensors []Mark
	Misfit  string
	// Notes are further lines of the key.
	Notes []string
}

// WallKind sets a wall's looks.
type WallKind int

// The kinds. A wall that is Tracked has another kind too.
const (
	Fixed WallKind = iota
	Insulated
	Heated
	Exchanging
	Controlled
	Tracked
)

// A WallGroup is the walls that share a line of the key.
type WallGroup struct {
	Kind WallKind
	Text string
	Arcs []geometry.Arc
}

// A NamedArc is a wall with its name.
type NamedArc struct {
	geometry.Arc
	Name string
}

// A Region is hatched as strongly as its weight is. One without a weight has only its line in the key.
type Region struct {
	Text   string
	Weight func(geometry.Point) float64
}

var (
	materialInk = color.RGBA{190, 165, 110, 255}
	// These are of the control, of the target and of the final target.
	regionInks, regionSlants = [...]color.RGBA{inks[1], inks[2], inks[0]}, [...]int{1, -1, 0}
	// Groups of one kind take its shades in turn.
	wallInks = [...][]color.RGBA{
		Fixed:      {black, {125, 85, 40, 255}, {85, 85, 120, 255}},
		Insulated:  {tint(black, 0.35)},
		Heated:     {inks[3], {130, 40, 130, 255}, {240, 190, 225, 255}},
		Exchanging: {inks[0], {130, 205, 245, 255}, {20, 40, 130, 255}},
		Controlled: {inks[1], {245, 180, 40, 255}, {150, 20, 20, 255}},
		Tracked:    {inks[2], {130, 200, 60, 255}, {0, 80, 60, 255}},
	}
)

func (s *Sketch) wallLine(group int) draw.LineStyle {
	kind, turn := s.Walls[group].Kind, 0
	for _, w := range s.Walls[:group] {
		if w.Kind == kind {
			turn++
		}
	}
	style := draw.LineStyle{Color: wallInks[kind][turn%len(wallInks[kind])], Width: 5}
	if kind == Tracked {
		style.Width, style.Dashes = 3, []vg.Length{7, 5}
	} else if kind == Controlled && s.Zones != nil { // on which the zones stand out
		style.Color = tint(inks[1], 0.35)
	}
	return style
}

// A swatch paints a pixel over what is there.
type swatch func(at image.Point, under color.RGBA) color.RGBA

func (s *Sketch) material(index int) swatch {
	shade := tint(materialInk, 0.35+0.65*float64(index)/float64(max(1, len(s.Materials)-1)))
	return func(image.Point, color.RGBA) color.RGBA { return shade }
}

// hatch rises to the right for a slant of 1, falls for −1, and is upright for 0.
func hatch(ink color.RGBA, slant int) swatch {
	return func(at image.Point, under color.RGBA) color.RGBA {
		if (at.X+slant*at.Y)%11 == 0 {
			return ink
		}
		return under
	}
}

// A keyLine explains a line, a swatch or a dot, or none.
type keyLine struct {
	text string
	line *draw.LineStyle
	fill swatch
	dot  bool
}

func (s *Sketch) key() (lines []keyLine) {
	for i, w := range s.Walls {
		lines = append(lines, keyLine{text: w.Text, line: new(s.wallLine(i))})
	}
	for i, text := range s.Materials {
		if text != "" {
			lines = append(lines, keyLine{text: text, fill: s.material(i)})
		}
	}
	for i, r := range []Region{s.Control, s.Observed, s.Final} {
		if r.Weight != nil {
			lines = append(lines, keyLine{text: r.Text, fill: hatch(regionInks[i], regionSlants[i])})
		} else if r.Text != "" {
			lines = append(lines, keyLine{text: r.Text})
		}
	}
	if s.Zones != nil {
		lines = append(lines, keyLine{text: "a zone, with " + s.ZoneValue + " (see zones.png)", line: &draw.LineStyle{Color: zoneInk, Width: 3}})
	}
	if len(s.Sensors) > manySensors {
		lines = append(lines, keyLine{text: fmt.Sprintf("the worst of %d sensors, with %s", len(s.Sensors), s.Misfit), dot: true})
	} else if s.Sensors != nil {
		lines = append(lines, keyLine{text: "a sensor, with " + s.Misfit, dot: true})
	}
	for _, note := range s.Notes {
		lines = append(lines, keyLine{text: note})
	}
	return lines
}

const (
	sketchWidth, sketchHeight = 520, 290 // at most
	// sketchLeast is the least across a thin domain, whose walls would else cover it.
	sketchLeast = 64
	// wallRoom is what a thick wall takes beyond the domain.
	wallRoom = 8
)

// size is larger where there is much to label.
func (s *Sketch) size(d *geometry.Domain) (size image.Point, toScale bool) {
	width, height := fit(d, sketchWidth, sketchHeight)
	if s.crowded() {
		width, height = fit(d, 832, 640)
	}
	least := sketchLeast
	if s.Zones != nil || s.Sensors != nil {
		least *= 2
	}
	return image.Pt(max(width, least), max(height, least)), min(width, height) >= least
}

func (s *Sketch) crowded() bool { return s != nil && len(s.Zones)+len(s.Sensors) > 8 }

// height is the room that the sketch takes on a page.
func (s *Sketch) height(d *geometry.Domain) int {
	if s == nil {
		return 0
	}
	size, _ := s.size(d)
	return max(lineStep+max(size.Y, minBar)+2*wallRoom+axisBelow, len(s.key())*lineStep+margin) + margin
}

// sketch draws s and its key in the middle of a band across the page.
func (p page) sketch(s *Sketch, d *geometry.Domain, top int) {
	size, toScale := s.size(d)
	key, keyWidth := s.key(), 0.0
	// The axes stand off, so that they do not hide in the walls.
	x, y := axesOf(d.Bounds(), size, wallRoom)
	cell := image.Pt(max(size.X, minCell+2*margin), size.Y).Add(image.Pt(2*wallRoom, 2*wallRoom))
	beside := y.room() + cell.X + 3*margin + sampleWidth + 10
	for _, line := range key {
		keyWidth = min(max(keyWidth, textWidth(line.text, labelSize)), float64(p.image.Rect.Dx()-2*margin-beside))
	}
	left, middle := (p.image.Rect.Dx()-beside-int(keyWidth))/2, top+s.height(d)/2
	r := image.Rectangle{Max: size}.Add(image.Pt(left+y.room()+(cell.X-size.X)/2, middle-(size.Y+axisBelow-lineStep)/2))
	labels, title, misfits := p.fill(s, d, r), "the problem as understood", SignedScale(valuesOf(s.Sensors))
	if !toScale {
		title = "the problem, not to scale"
	}
	content := []plot.Plotter{s, dots{s.labelled(), misfits, 6}}
	if len(s.Sensors) > manySensors {
		content = slices.Insert(content, 1, plot.Plotter(dots{s.Sensors, Scale{span: misfits.span, colours: []color.RGBA{tint(black, 0.55)}}, 1.5}))
	}
	p.plot(r.Inset(-wallRoom), title, x, y, content...)
	for _, m := range s.labelled() {
		labels = append(labels, label{name: m.Name, value: rounded(m.Value, 2), on: around(frame{r, d.Bounds()}.pixel(m.At), 7)})
	}
	taken := p.label(labels, r.Inset(-wallRoom))
	for _, l := range labels {
		taken = append(taken, l.on)
	}
	if toScale {
		p.nameWalls(s.Names, d, r, taken)
	}

	left += beside - sampleWidth - 10
	for i, line := range key {
		y := middle + (2*i+1-len(key))*lineStep/2
		if line.line != nil {
			p.canvas.StrokeLines(*line.line, []vg.Point{p.point(float64(left), float64(y)), p.point(float64(left+sampleWidth), float64(y))})
		} else if line.dot {
			p.canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: black, Radius: 7, Shape: draw.RingGlyph{}}, p.point(float64(left+sampleWidth/2), float64(y)))
		} else if box := image.Rect(left, y-10, left+sampleWidth, y+10); line.fill != nil {
			for k := range box.Dx() * box.Dy() {
				p.swatch(box.Min.Add(image.Pt(k%box.Dx(), k/box.Dx())), line.fill)
			}
			p.frame(box)
		}
		text, size := shorten(line.text, labelSize, keyWidth)
		p.write(text, size, float64(left+sampleWidth+10), float64(y)+0.33*labelSize, 0, false)
	}
}

func (p page) swatch(at image.Point, s swatch) {
	p.image.SetRGBA(at.X, at.Y, s(at, p.image.RGBAAt(at.X, at.Y)))
}

// fill shades the materials and zones, and hatches and outlines the regions. It returns the zones' labels.
func (p page) fill(s *Sketch, d *geometry.Domain, r image.Rectangle) []label {
	pixels := Raster{d, r.Dx(), r.Dy()}
	points, index := pixels.Inside()
	place := func(cell int) image.Point { return image.Pt(r.Min.X+cell%r.Dx(), r.Max.Y-1-cell/r.Dx()) }
	for i, x := range points {
		p.swatch(place(index[i]), s.material(s.Material(x)))
	}
	labels := p.zones(s.Zones, d, frame{r, d.Bounds()})
	for k, region := range []Region{s.Control, s.Observed, s.Final} {
		if region.Weight == nil {
			continue
		}
		weights := make([]float64, len(points))
		for i, x := range points {
			weights[i] = region.Weight(x)
		}
		field := pixels.Field("", index, weights)
		most := spanOf(field).high
		for i, cell := range index {
			outside := func(step image.Point) bool {
				at := image.Pt(cell%r.Dx(), cell/r.Dx()).Add(step)
				return at.In(r.Sub(r.Min)) && field.Values[at.Y*r.Dx()+at.X] == 0
			}
			switch at := place(cell); {
			case !(weights[i] > 0):
			case slices.ContainsFunc([]image.Point{{2, 0}, {-2, 0}, {0, 2}, {0, -2}}, outside):
				p.image.SetRGBA(at.X, at.Y, regionInks[k])
			default:
				p.swatch(at, hatch(tint(regionInks[k], 0.2+0.8*weights[i]/most), regionSlants[k]))
			}
		}
	}
	return labels
}

// Plot implements plot.Plotter.
func (s *Sketch) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	// stroke draws an arc so many pixels to its left.
	stroke := func(style draw.LineStyle, a geometry.Arc, inwards vg.Length) {
		steps := 1.0
		if a.Curve.Radius > 0 {
			steps += math.Ceil(96 * (a.To - a.From))
		}
		var line []vg.Point
		for k := 0.0; k <= steps; k++ {
			x, n := a.At(k/steps), a.Normal(k/steps)
			line = append(line, vg.Point{X: toX(x.X1), Y: toY(x.X2)}.Add(vg.Point{X: vg.Length(n.X1), Y: vg.Length(n.X2)}.Scale(inwards)))
		}
		c.StrokeLines(style, line)
	}
	for _, seam := range s.Seams {
		stroke(thinLine, seam, 0)
	}
	for i, w := range s.Walls {
		style := s.wallLine(i)
		for _, arc := range w.Arcs {
			if w.Kind == Tracked {
				stroke(style, arc, 6)
				continue
			}
			stroke(style, arc, 0)
			for _, end := range []geometry.Point{arc.At(0), arc.At(1)} { // which fills the corners
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: style.Color, Radius: style.Width / 2, Shape: draw.CircleGlyph{}}, vg.Point{X: toX(end.X1), Y: toY(end.X2)})
			}
		}
	}
	for _, z := range s.Zones { // on walls, between two ticks
		for _, arc := range z.Arcs {
			stroke(draw.LineStyle{Color: zoneInk, Width: 5}, arc, 0)
			for _, end := range []float64{0, 1} {
				x, n := arc.At(end), arc.Normal(end)
				at, tick := vg.Point{X: toX(x.X1), Y: toY(x.X2)}, vg.Point{X: vg.Length(n.X1), Y: vg.Length(n.X2)}.Scale(wallRoom)
				c.StrokeLines(draw.LineStyle{Color: black, Width: 1.5}, []vg.Point{at.Sub(tick), at.Add(tick)})
			}
		}
	}
}
