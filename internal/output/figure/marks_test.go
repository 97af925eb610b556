package figure

import (
	"image"
	"math"
	"slices"
	"strconv"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestSixtyFourLabelsFindRoom(t *testing.T) {
	r := image.Rect(0, 0, 640, 640)
	var cells, wall []label
	for i := range 64 {
		l := label{name: "heater " + strconv.Itoa(i), value: "−1234", on: image.Rect(0, 0, 80, 80).Add(image.Pt(i%8, i/8).Mul(80))}
		cells = append(cells, l)
		l.on, l.inwards = around(image.Pt(5+10*i, 639), 3), image.Pt(0, -1)
		wall = append(wall, l)
	}
	for _, labels := range [][]label{cells, wall} {
		boxes := newPage(640, 640).label(labels, r.Inset(-wallRoom))
		for i, box := range boxes {
			if box.Empty() || slices.ContainsFunc(boxes[:i], box.Overlaps) || box.Max.X < labels[i].on.Min.X || box.Min.X > labels[i].on.Max.X {
				t.Fatalf("the label of %v is at %v", labels[i].on, box)
			}
		}
	}
}

func TestZonesAndSensorsAreDrawnInTheirPlaces(t *testing.T) {
	s := exampleSolution(t, "rect(0,2,0,1)")
	at := geometry.Point{X1: 1.5, X2: 0.25}
	s.Readings = []Mark{{At: at, Value: 294}}
	s.Sketch = &Sketch{Materials: []string{""}, Material: func(geometry.Point) int { return 0 }, Sensors: []Mark{{"$a$", at, -1}},
		Zones: []Zone{{Mark{"<b>", geometry.Point{X1: 0.1, X2: 0.9}, 5}, s.Raster.Domain.Bounds(), func(x geometry.Point) bool { return x.X1 < 1 && x.X2 > 0.5 }, nil}}}
	img := render(t, "marks", s.Draw)
	_, all := find(img, s.Sketch.material(0)(image.Point{}, black), img.Bounds())
	_, zone := find(img, tint(inks[1], 0.6), all)
	_, dot := find(img, diverging()[0], all)
	if off := func(a, b image.Point) bool { return !a.In(around(b, 5)) }; off(zone.Min, all.Min) || off(zone.Size(), all.Size().Div(2)) ||
		off(dot.Min.Add(dot.Max).Div(2), all.Min.Add(all.Size().Mul(3).Div(4))) {
		t.Errorf("in %v the top left quarter is at %v, and the middle of the bottom right one at %v", all, zone, dot)
	}
	peaked := Field{Values: make([]float64, 1000)}
	for i := range peaked.Values {
		peaked.Values[i] = -math.Log(float64(i)/1000 + 1e-5)
	}
	if shown := spanOf(s.withoutPeaks(2, peaked)); shown.high > 6 || shown.high < 4 {
		t.Errorf("a logarithm gets the scale %v", shown)
	}
}

func TestBarsAreAsLongAsTheZonesValues(t *testing.T) {
	nan := math.NaN()
	z := Zones{Names: []string{"a", "b"}, Values: [][]float64{{4, 1}}, Lower: []float64{0, nan}, Upper: []float64{4, 1e9}}
	img := render(t, "zones", z.Draw)
	_, both := find(img, inks[0], image.Rect(0, titleHeight("title")+lineStep, runWidth, 1000))
	_, second := find(img, inks[0], image.Rect(0, both.Max.Y-5, runWidth, both.Max.Y))
	if math.Abs(float64(both.Dx())/float64(second.Dx())-4) > 0.1 || z.note(0) != "4, at its upper limit" {
		t.Errorf("4 and 1 are drawn as %v and %v, with the note %q", both, second, z.note(0))
	}
	for _, v := range []float64{0, nan, math.Inf(1), -1e300} {
		z.Values, z.Baseline, z.Inputs = [][]float64{{v, v}}, [][]float64{{v, 0}}, nil
		render(t, "odd-zones", z.Draw)
		z.Inputs = []Input{{"γ", []float64{1}, true}}
		render(t, "odd-zones", z.Draw)
	}
}
