package mesh

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func parse(t *testing.T, text string) *geometry.Domain {
	t.Helper()
	d, err := geometry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func generate(t *testing.T, d *geometry.Domain, share float64) *Mesh {
	t.Helper()
	m, err := Generate(d, share*d.Bounds().Size().Norm())
	if err != nil {
		t.Fatalf("%v: %v", d, err)
	}
	return m
}

// randomDomain draws a star-shaped polygon or a disc, with holes, anywhere and of any size.
func randomDomain(rng *rand.Rand) *geometry.Domain {
	for {
		scale := math.Pow(10, 6*rng.Float64()-3)
		shift := scale * math.Pow(10, 3*rng.Float64())
		shape := func(x, y, radius float64) string {
			if rng.IntN(3) == 0 {
				return fmt.Sprintf("disc(%v,%v,%v)", shift+scale*x, scale*y, scale*radius)
			}
			var numbers []string
			for i, n := 0, 3+rng.IntN(10); i < n; i++ {
				sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.95*rng.Float64()) / float64(n))
				r := radius * (0.15 + 0.85*rng.Float64())
				numbers = append(numbers, fmt.Sprintf("%v,%v", shift+scale*(x+r*cos), scale*(y+r*sin)))
			}
			return "polygon(" + strings.Join(numbers, ",") + ")"
		}
		text := shape(0, 0, 1)
		for range rng.IntN(3) {
			text += " - " + shape(rng.Float64()-0.5, rng.Float64()-0.5, 0.01+0.4*rng.Float64())
		}
		if d, err := geometry.Parse(text); err == nil {
			return d
		}
	}
}

// checkCover verifies that m tiles d: no triangle is inverted, the areas add up,
// boundary edges lie on walls, and Euler's formula holds.
func checkCover(t *testing.T, d *geometry.Domain, m *Mesh) {
	t.Helper()
	area := 0.0
	for i := range m.Triangles {
		shape := m.Shape(i)
		area += shape.Area()
		for side, middle := range [3]point{{X1: 0.5, X2: 0.5}, {X2: 0.5}, {X1: 0.5}} {
			// In a cusp the Jacobian vanishes at the corner itself.
			for _, r := range []point{middle, whole[side].Scale(0.999).Add(middle.Scale(0.001))} {
				if u, v := shape.Jacobian(r); !(u.Cross(v) > 0) {
					t.Fatalf("%v: triangle %d is inverted", d, i)
				}
			}
			if m.Boundary[m.Sides[i][side]] && math.Abs(d.Distance(shape.At(middle))) > 1e-6*shape.Diameter() {
				t.Fatalf("%v: side %d of triangle %d is on no wall", d, side, i)
			}
		}
	}
	if math.Abs(area/d.Area()-1) > 1e-9 {
		t.Fatalf("%v: the triangles cover %g of %g", d, area, d.Area())
	}
	if got := len(m.Vertices) - len(m.Boundary) + len(m.Triangles); got != 2-len(d.Loops) {
		t.Fatalf("%v: Euler characteristic %d", d, got)
	}
}

var whole = referenceCorners

func smallestAngle(m *Mesh) float64 {
	least := math.Pi
	for t := range m.Triangles {
		_, angle := m.sharpest(t)
		least = min(least, angle)
	}
	return least
}

func TestRandomDomainsAreTiledRefinedAndSearched(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range domains {
		d := randomDomain(rng)
		m := generate(t, d, 0.1+rng.Float64())
		checkCover(t, d, m)
		sharpest := 22 * math.Pi / 180
		for _, c := range d.Corners() {
			if c.Angle < math.Pi/3 {
				sharpest = min(sharpest, c.Angle/3)
			}
		}
		if got := smallestAngle(m); got < sharpest {
			t.Errorf("%v: an angle of %.3f, under %.3f", d, got, sharpest)
		}
		times := make([]int, len(m.Triangles))
		for i := range times {
			times[i] = rng.IntN(4) * rng.IntN(2)
		}
		m = m.Refine(times)
		checkCover(t, d, m)
		for _, w := range d.Walls() {
			s := rng.Float64()
			for _, p := range []point{w.At(s), w.From, w.At(s).Add(w.Normal(s).Scale(rng.Float64() * w.Length() / 10))} {
				if !d.Contains(p) {
					continue
				}
				i, r, ok := m.Locate(p)
				if l := Barycentric(r); !ok || slices.Min(l[:]) < -1e-6 || m.At(i, r).Sub(p).Norm() > 1e-9*w.Length() {
					t.Fatalf("%v: %v located at %v of triangle %d", d, p, r, i)
				}
			}
		}
	}
}

const domains = 200

func TestAwkwardDomains(t *testing.T) {
	for _, text := range []string{
		"polygon(0,0, 1,0, 1,0.005)",
		"polygon(0,0, 2,0, 2,2, 1.001,2, 1,0.5, 0.999,2, 0,2)",
		"disc(0,0,1) - disc(0,0,0.99)",
		"disc(0,0,1) - disc(0.49,0.1,0.4998)",
		"disc(0,0,1) - disc(0.97,0.19,0.005)",
		"rect(0,1,0,1) - disc(0.5,0.5,1e-4)",
		"rect(0,1,0,1) - disc(0.5,0.5,0.4999)",
		"rect(0,100,0,1) - rect(1,99,0.4,0.6)",
	} {
		d := parse(t, text)
		checkCover(t, d, generate(t, d, 0.2))
	}
}

func TestRectangleHasTheCellsAskedFor(t *testing.T) {
	d := parse(t, "rect(1,4,-1,0)")
	box, _ := d.Rectangle()
	m := Rectangle(box, 9)
	checkCover(t, d, m)
	if len(m.Vertices) != 10*4 {
		t.Errorf("%d vertices, want 40", len(m.Vertices))
	}
}

func TestSlantedSliverIsRefinedToTheLimitAndSearched(t *testing.T) {
	const limit = 30_000
	d := parse(t, "polygon(0,0, 1,1, 1.00001,0.99999)")
	m := generate(t, d, 0.25).RefineTo(func(point, float64) float64 { return 1e-9 }, limit)
	if n := len(m.Triangles); n < limit || n > limit*5/4 {
		t.Fatalf("%d triangles for a limit of %d", n, limit)
	}
	for want := 0; want < limit; want += 997 {
		if got, _, ok := m.Locate(m.At(want, point{X1: 0.3, X2: 0.3})); !ok || got != want {
			t.Errorf("a point of triangle %d was found in %d (%t)", want, got, ok)
		}
	}
	if n := len(m.locator().nodes); n > 2*len(m.Triangles) {
		t.Errorf("the locator has %d nodes", n)
	}
}
