package geometry

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const lShape = "polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)"

func mustParse(t testing.TB, text string) *Domain {
	t.Helper()
	d, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return d
}

func polygonText(vertices []Point) string {
	var numbers []string
	for _, p := range vertices {
		numbers = append(numbers, fmt.Sprintf("%v,%v", p.X1, p.X2))
	}
	return "polygon(" + strings.Join(numbers, ", ") + ")"
}

func regular(n int) []Point {
	var vertices []Point
	for i := range n {
		vertices = append(vertices, Heading(2*math.Pi*float64(i)/float64(n)))
	}
	return vertices
}

func TestSpellingsOfOneDomain(t *testing.T) {
	for want, texts := range map[string][]string{
		"rect(-1,1,-1,1)": {
			" RECT ( −1, 2/2, -1, sin(pi/2) ) ", "polygon(-1,-1, 1,-1, 1,1, -1,1)", "polygon(-1,-1, -1,1, 1,1, 1,-1)",
			"polygon(-1,-1, 1,-1, 1,1, -1,1, -1,-1)", "polygon(-1,-1, 0,-1, 1,-1, 1,-1, 1,1, -1,1, -1,0)",
			"polygon((-1,-1), (1,-1), ((1),min(1,2)), (-1,1))", "rect((1-2)*(3-2),1,-1,1)",
		},
		"disc(0,0,2) - rect(0.5,1,-0.5,0) - disc(-1,0,0.5)": {"disk(0,0,2)-rect(.5,1,-.5,0)−circle(-1,0,1/2)"},
	} {
		for _, text := range texts {
			if got := mustParse(t, text).String(); got != want {
				t.Errorf("%s is read as %s, want %s", text, got, want)
			}
		}
	}
}

func TestWrongDomainsAreRefused(t *testing.T) {
	const square = "rect(-1,1,-1,1)"
	for text, want := range map[string]string{
		"":                                    "rect(x1min",
		"square(1)":                           "unknown shape",
		"rect(0,1,0,1":                        "not one shape",
		"rect(0,1,0,1) + disc(0,0,1)":         "not one shape",
		square + " -":                         "hole 1",
		"rect(0,1,0)":                         "4 numbers, not 3",
		"rect(0,0,1,1)":                       "x1min = 0 is not below",
		"rect(0,1,1,0)":                       "x2min = 1 is not below",
		"rect(0,1,0,1e-9)":                    "ratio",
		"rect(0,1,0,1/0)":                     "number 4",
		"rect(0,a,0,1)":                       "unknown name a",
		"rect(-1e308,1e308,0,1)":              "unit of length",
		"disc(0,0,-1)":                        "positive",
		"disc(1e12,0,1)":                      "origin",
		"disc(0,0,1e-40)":                     "unit of length",
		"polygon(0,0, 1,0, 1)":                "not 5 numbers",
		"polygon(0,0, 1,1, 2,2)":              "no area",
		"polygon(1,1, 1,1, 1,1)":              "no area",
		"polygon(0,0, 1,1, 1,0, 0,1)":         "itself at (0.5, 0.5)",
		"polygon(0,0, 2,0, 1,0, 1,1)":         "itself",
		"polygon(0,0, 2,0, 2,2, 1,0, 0,2)":    "itself at (1, 0)",
		square + " - disc(0.9,0,0.2)":         "hole 1 touches or leaves",
		square + " - disc(0,0,1)":             "hole 1 touches or leaves",
		square + " - rect(0,1,0,1)":           "notch",
		square + " - disc(5,5,1)":             "outside",
		square + " - disc(0,0,9)":             "outside",
		square + " - disc(0,0,1e-8)":          "enlarge",
		"disc(0,0,1) - disc(0.5,0,0.5)":       "touches",
		"disc(0,0,1) - rect(0,0.8,0,0.8)":     "touches or leaves",
		polygonText(regular(MaxVertices + 1)): "more than 200 vertices",

		square + " - disc(0,0,.3) - disc(.5,0,.3)":                "holes 1 and 2 touch",
		square + " - rect(-.5,.5,-.1,.1) - rect(-.1,.1,-.5,.5)":   "holes 1 and 2 touch",
		square + " - disc(0,0,.1) - disc(0,0,.5)":                 "inside the other",
		lShape + " - polygon(-.5,-.5, .9,-.1, -.1,.9)":            "touches or leaves",
		square + strings.Repeat(" - disc(0,0,.1)", MaxHoles+1):    "limit is 32",
		"polygon(" + strings.Repeat("0,", MaxLength) + "0,0,0,0)": "limit is 20000",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s: got %v, want %q", text, err, want)
		}
	}
	mustParse(t, polygonText(append(regular(MaxVertices), Point{1, 0})))
}

// checkConsistent checks that walls, normals, corners, area and the inside test describe the same set.
func checkConsistent(t *testing.T, d *Domain) {
	t.Helper()
	if again := mustParse(t, d.String()); !reflect.DeepEqual(again.Walls(), d.Walls()) {
		t.Fatalf("%s is read back as %s", d, again)
	}
	flux, step := 0.0, 1e-7*d.Bounds().Side()+d.Allowance()
	for _, w := range d.Walls() {
		for _, at := range []float64{0.25, 0.75} {
			p, normal := w.At(at), w.Normal(at)
			flux -= p.Sub(d.Bounds().Min).Dot(normal) * w.Length() / 2
			if !d.Contains(p) || w.At(at+0.01).Sub(p).Cross(normal) <= 0 {
				t.Fatalf("%s: the wall %v is outside, or has its normal to the right", d, w)
			}
			if math.Abs(d.Distance(p.Add(normal.Scale(step)))) > 0.9*step && d.Distance(p.Add(normal.Scale(step))) < 0 {
				t.Fatalf("%s: the normal at %v points outwards", d, p)
			}
		}
	}
	if math.Abs(flux-2*d.Area()) > 1e3*d.Allowance()*d.Perimeter() { // the divergence theorem for x
		t.Fatalf("%s: the area is %v, and by the divergence theorem %v", d, d.Area(), flux/2)
	}
	for _, c := range d.Corners() {
		if !d.Contains(c.At.Add(Heading(c.Direction + c.Angle/2).Scale(step))) {
			t.Fatalf("%s: the corner %v opens outwards", d, c)
		}
	}
}

// A star-shaped polygon is valid in any orientation, place and unit, and its measures follow the motion.
func TestRandomDomainsMoveRigidly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		vertices := regular(5 + rng.IntN(12))
		for i := range vertices {
			vertices[i] = vertices[i].Scale(0.5 + rng.Float64())
		}
		scale, turn := math.Pow(10, 12*rng.Float64()-6), Heading(7*rng.Float64())
		move := func(p Point) Point {
			return turn.Scale(p.X1).Add(turn.Left().Scale(p.X2)).Add(Point{1000, -300}).Scale(scale)
		}
		var moved []Point
		for _, p := range slices.Backward(vertices) {
			moved = append(moved, move(p))
		}
		centre := move(Point{0.1, 0})
		d := mustParse(t, polygonText(vertices)+" - disc(0.1,0,0.15)")
		e := mustParse(t, fmt.Sprintf("%s - disc(%v,%v,%v)", polygonText(moved), centre.X1, centre.X2, 0.15*scale))
		checkConsistent(t, d)
		checkConsistent(t, e)
		near(t, "area", e.Area()/scale/scale, d.Area(), 1e-9)
		near(t, "inradius", e.Inradius()/scale, d.Inradius(), 1e-2)
		near(t, "λ₁", e.Eigenvalue()*scale*scale, d.Eigenvalue(), 1e-2)
		for range 50 {
			p := Point{3*rng.Float64() - 1.5, 3*rng.Float64() - 1.5}
			near(t, "distance", e.Distance(move(p))/scale, d.Distance(p), 1e-6)
			near(t, "distance to the nearest point", d.Nearest(p).Sub(p).Norm(), math.Abs(d.Distance(p)), 1e-9)
			if d.Distance(p) > 1.01*d.Inradius() {
				t.Errorf("%s: %v is deeper than the inradius %v", d, p, d.Inradius())
			}
		}
	}
}

// Vertices on a coarse lattice touch, repeat and line up in every way.
func TestRandomLatticePolygonsAreRefusedOrConsistent(t *testing.T) {
	rng, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for range 3000 {
		vertices := make([]Point, 3+rng.IntN(4))
		for i := range vertices {
			vertices[i] = Point{float64(rng.IntN(4)) / 10, float64(rng.IntN(4)) / 10}
		}
		if d, err := Parse(polygonText(vertices)); err == nil {
			accepted++
			checkConsistent(t, d)
		}
	}
	if accepted < 500 {
		t.Errorf("only %d were accepted", accepted)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{lShape, "rect(0,pi/2,0,1) - disc(.5,.5,.1)", "disc(0,0,3) - polygon((0,0),(1,0),(0,1))"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := Parse(text); err == nil {
			checkConsistent(t, d)
			if radius, eigenvalue := d.Inradius(), d.Eigenvalue(); !(radius > 0 && eigenvalue > 0) || math.IsInf(eigenvalue, 0) {
				t.Errorf("%s has the inradius %v and λ₁ = %v", d, radius, eigenvalue)
			}
		}
	})
}
