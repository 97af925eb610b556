package figure

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"pinnoc/internal/problem/geometry"
)

var keep = flag.String("keep", "", "a folder in which to keep the pictures, to look at them")

func render(t rapid.TB, name string, draw func(io.Writer) error) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := draw(&file); err != nil {
		t.Fatal(err)
	}
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, name+".png"), file.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func raster(t rapid.TB, domain string, pixels int) Raster {
	d, err := geometry.Parse(domain)
	if err != nil {
		t.Fatal(err)
	}
	return NewRaster(d, pixels)
}

// find returns how many pixels have the colour, and their bounds.
func find(img image.Image, want color.RGBA, within image.Rectangle) (count int, bounds image.Rectangle) {
	within = within.Intersect(img.Bounds())
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if color.RGBAModel.Convert(img.At(x, y)) == want {
				count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, bounds
}

func TestMapsKeepShapeAspectAndOrientation(t *testing.T) {
	for _, domain := range []string{"rect(0,4,0,1)", "disc(5,5,2) - disc(5.5,5,1)", "polygon(0,0, 1,0, 0,2)"} {
		r := raster(t, domain, 100)
		points, index := r.Inside()
		values := make([]float64, len(points))
		for i := range values {
			values[i] = math.NaN() // has a colour that the bar lacks
		}
		field := r.Field("", index, values)
		img := render(t, "shape", Maps{Raster: r, Rows: [][]Map{{{Field: field, Scale: ScaleOf(field)}}}}.Draw)
		count, _ := find(img, undefined, img.Bounds())
		size := r.Domain.Bounds().Size()
		pixel := max(size.X1/mapsWidth, size.X2/mapsHeight)
		outline := 0.0 // hides a strip up to about a pixel wide
		for _, wall := range r.Domain.Walls() {
			outline += 1.5 * wall.Length() * pixel
		}
		if area := float64(count) * pixel * pixel; area > r.Domain.Area() || area < r.Domain.Area()-outline {
			t.Errorf("%s: the map covers an area of %g, want %g", domain, area, r.Domain.Area())
		}
	}

	r := raster(t, "rect(0,2,0,1)", 100)
	points, index := r.Inside()
	values := make([]float64, len(points))
	for i, p := range points {
		if p.X1 < 0.5 && p.X2 > 0.5 {
			values[i] = 1
		}
	}
	field := r.Field("", index, values)
	img := render(t, "corner", Maps{Raster: r, Rows: [][]Map{{{Field: field, Scale: ScaleOf(field)}}}}.Draw)
	withoutBar := image.Rect(0, 0, img.Bounds().Dx()-ScaleOf(field).room(mapsHeight)-margin, img.Bounds().Dy())
	_, hot := find(img, sequential()[shades-1], withoutBar)
	_, all := find(img, sequential()[0], withoutBar)
	if hot.Min != all.Min || math.Abs(float64(hot.Dx())/float64(hot.Dy())-1) > 0.03 {
		t.Errorf("the top left square of %v is drawn at %v", all, hot)
	}
}

func TestCurvesLandWhereTheAxesSay(t *testing.T) {
	// Equal ratios are equal distances on a logarithmic axis.
	var dots []Curve
	for k, v := range []float64{1e-6, 1e-4, 1} {
		dots = append(dots, Curve{Series: Series{X: []float64{float64(k)}, Y: []float64{v}}, Style: Markers, Ink: []int{0, 1, 3}[k]})
	}
	img := render(t, "dots", Charts{Rows: [][]Chart{{{LogY: true, Curves: dots}}}}.Draw)
	var heights []float64
	for _, dot := range dots {
		_, at := find(img, dot.colour(), img.Bounds())
		heights = append(heights, float64(at.Min.Y+at.Max.Y)/2)
	}
	if share := (heights[0] - heights[1]) / (heights[0] - heights[2]); heights[2] >= heights[0] || math.Abs(share-1.0/3) > 0.01 {
		t.Errorf("1e-6, 1e-4 and 1 are drawn at the rows %v", heights)
	}
}

func exampleSolution(t rapid.TB, domain string) Solution {
	s := Solution{Title: "γ = 10⁻³ on " + domain, Raster: raster(t, domain, 200), Model: &Fields{}, Baseline: &Fields{}}
	points, _ := s.Raster.Inside()
	box := s.Raster.Domain.Bounds()
	for _, p := range points {
		a, b := (p.X1-box.Min.X1)/box.Size().X1, (p.X2-box.Min.X2)/box.Size().X2
		y, u := 293+3*math.Sin(3*a)*math.Sin(3*b), 40*math.Sin(6*a)*math.Sin(3*b)
		for f, noise := range map[*Fields]float64{s.Baseline: 0, s.Model: 1e-5 * math.Sin(30*a*b)} {
			f.State, f.Control, f.Adjoint = append(f.State, y+noise), append(f.Control, u+9*noise), append(f.Adjoint, (u+9*noise)/1000)
		}
		s.Target, s.Active = append(s.Target, 293+3*math.Round(a)), append(s.Active, int8(u/25))
	}
	return s
}

func exampleTraining(terms, records int) Training {
	series := func(name string, rate float64) Series {
		s := Series{Name: name}
		for i := range records {
			x := float64(i) / float64(records)
			s.X, s.Y = append(s.X, 1000*x), append(s.Y, math.Exp(-rate*x+0.3*math.Sin(float64(i*i))))
		}
		return s
	}
	t := Training{Title: "Training", XLabel: "epochs, then steps", NewtonFrom: 500, Tolerance: 1e-3,
		Errors: []Series{series("state", 9), series("control", 7)}}
	for k := range terms {
		name := []string{"state ", "adjoint "}[k%2] + strconv.Itoa(k/2)
		t.Losses, t.Weights = append(t.Losses, series(name, float64(15+k))), append(t.Weights, series(name, -float64(k)/9))
	}
	return t
}

func TestExamplesLeaveTheirEdgesBlank(t *testing.T) {
	gamma := []float64{1e-4, 1e-3, 1e-2, 0.1, 1}
	misfit, norm := []float64{1.5, 2, 2.7, 3.8, 4.2}, []float64{80, 36, 17, 4.5, 0.5}
	figures := map[string]func(io.Writer) error{
		"training": exampleTraining(2, 100).Draw, "terms": exampleTraining(40, 300).Draw, "architecture": Architecture,
		"tradeoff":          Tradeoff{gamma, misfit, norm, gamma, misfit, norm, "in the unit of y", 0, 0}.Draw,
		"baseline-tradeoff": Tradeoff{nil, nil, nil, gamma, misfit, norm, "in standard deviations σ", 1e-2, 2.7}.Draw,
		"errors":            Errors{[]Input{{"γ", gamma, true}, {"a", norm, false}, {"b", misfit, false}}, misfit, norm, 0, 100, []Series{{"", gamma, norm}}, []Series{{"", gamma, misfit}}}.Draw,
	}
	for i, domain := range []string{"rect(-1,1,-1,1)", "rect(0,0.003,0,0.001) - disc(0.001,0.0005,0.0002)",
		"polygon(100000,0, 100001,0, 100001,1, 100000.5,1, 100000.5,4, 100000,4)", "rect(0,500,0,1)", "rect(0,1,0,500)"} {
		s := exampleSolution(t, domain)
		if i == 3 {
			s.Model = nil
		}
		figures["solution"+strconv.Itoa(i)] = s.Draw
	}
	for name, draw := range figures {
		checkEdges(t, name, render(t, name, draw))
	}
}

func checkEdges(t *testing.T, name string, img image.Image) {
	b := img.Bounds()
	for _, edge := range []image.Rectangle{image.Rect(0, 0, b.Dx(), 1), image.Rect(0, 0, 1, b.Dy()),
		image.Rect(0, b.Dy()-1, b.Dx(), b.Dy()), image.Rect(b.Dx()-1, 0, b.Dx(), b.Dy())} {
		if white, _ := find(img, tint(black, 0), edge); white != edge.Dx()*edge.Dy() {
			t.Errorf("%s runs off the page at %v", name, edge)
		}
	}
}

func TestAnyNumbersGiveAPicture(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	r := raster(t, "disc(0,0,1)", 8)
	for _, v := range [][]float64{nil, {0}, {0, 0, 0}, {5, 5, 5}, {nan, nan}, {1, nan, 2, inf, -inf}, {-1, -2},
		{1e-320, 2e-320}, {1e-299, 1e299}, {-math.MaxFloat64, math.MaxFloat64}, {1, 1 + 1e-15}, {1, 1 + 1e-11}} {
		series, fields := []Series{{"a", v, v}, {"b", []float64{1, 2, 3}, v}}, &Fields{v, v, nil}
		render(t, "odd-training", Training{Losses: series, Weights: series, Errors: series, NewtonFrom: nan}.Draw)
		render(t, "odd-tradeoff", Tradeoff{v, v, v, v, nil, v, "", 5, nan}.Draw)
		render(t, "odd-errors", Errors{Inputs: []Input{{"γ", v, true}}, State: v, Control: v, Tolerance: inf}.Draw)
		render(t, "odd-solution", Solution{Raster: r, Target: v, Model: fields, Baseline: fields}.Draw)
	}
	render(t, "nothing", Solution{Raster: r}.Draw)
}

func BenchmarkRunPlots(b *testing.B) {
	for name, draw := range map[string]func(io.Writer) error{
		"solution": exampleSolution(b, "rect(-1,1,-1,1)").Draw,
		"training": exampleTraining(2, 100).Draw,
		"long":     exampleTraining(40, 300).Draw,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := draw(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestEachPhaseCountsFromItsOwnStart(t *testing.T) {
	history := []Series{{"loss", []float64{0, 100, 101, 102}, []float64{4, 3, 2, 1}}}
	for from, want := range map[float64][][]float64{-1: {{0, 100, 101, 102}}, 0: {{0, 100, 101, 102}}, 100: {{0, 100}, {0, 1, 2}}} {
		var got [][]float64
		for _, p := range (Training{NewtonFrom: from}).phases() {
			got = append(got, p.cut(history)[0].X)
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("with Gauss–Newton from %g the panels show %v, want %v", from, got, want)
		}
	}
}
