package figure

import (
	"image"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestSketchPutsWallsAndMaterialsInTheirPlaces(t *testing.T) {
	for _, domain := range []string{"rect(0,2,0,1)", "rect(0,1,0,1e-4)", "rect(0,1e-4,0,1)"} {
		s := exampleSolution(t, domain)
		d := s.Raster.Domain
		upperHalf := func(x geometry.Point) int { return int(2 * x.X2 / d.Bounds().Max.X2) }
		s.Sketch = &Sketch{Materials: []string{"", ""}, Material: upperHalf,
			Walls: []WallGroup{{Heated, "heated", []geometry.Arc{d.Arc(geometry.Span{Wall: 0, To: 0.5})}}}}
		img := render(t, "sketch", s.Draw)
		if domain != "rect(0,2,0,1)" { // it is enough that they can be drawn
			continue
		}
		_, upper := find(img, s.Sketch.material(1)(image.Point{}, black), img.Bounds())
		_, wall := find(img, wallInks[Heated][0], image.Rect(0, 0, upper.Max.X, img.Bounds().Dy()))
		want := image.Rect(0, 0, upper.Dx()/2, 0).Add(image.Pt(upper.Min.X, upper.Max.Y+upper.Dy())).Inset(-4)
		if upper.Dx() != 4*upper.Dy() || !wall.In(want) || wall.Dx() < upper.Dx()/2 {
			t.Errorf("the upper material is at %v, and the left half of the bottom at %v", upper, wall)
		}
	}
}
