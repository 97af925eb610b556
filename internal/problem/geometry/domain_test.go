package geometry

import (
	"math"
	"slices"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestMeasuresOfKnownDomains(t *testing.T) {
	const pi = math.Pi
	for _, c := range []struct {
		text                                  string
		area, inradius, eigenvalue, tolerance float64
	}{
		{"rect(0,2,5,6)", 2, 0.5, 1.25 * pi * pi, 1e-14},
		{"polygon(0,0, 3,4, -1,7, -4,3)", 25, 2.5, 2 * pi * pi / 25, 1e-14},
		{"disc(7,1,2)", 4 * pi, 2, 5.783185962946785 / 4, 1e-14},
		{lShape, 3, 2 - math.Sqrt2, 9.6397238, 0.02},
		{"polygon(0,0, 1,0, 0,1)", 0.5, 1 - math.Sqrt2/2, 5 * pi * pi, 0.01},
		{"polygon(0,0, 1,0, 1/2,sqrt(3)/2)", math.Sqrt(3) / 4, math.Sqrt(3) / 6, 16 * pi * pi / 3, 0.01},
		{"disc(0,0,1) - disc(0,0,0.5)", 0.75 * pi, 0.25, annulusEigenvalue(0.5), 0.01},
		{"disc(0,0,1) - disc(0,0,0.99)", 0.0199 * pi, 0.005, annulusEigenvalue(0.99), 0.01},
		{"disc(0,0,1) - disc(0,0,0.02)", 0.9996 * pi, 0.49, annulusEigenvalue(0.02), 0.06},
		{"disc(0,0,1) - disc(0,0,0.001)", 0.999999 * pi, 0.4995, annulusEigenvalue(0.001), 0.03},
		{"polygon(0,0, 800,600, 800,601, 0,1)", 800, 0.4, pi * pi * (1/0.64 + 1e-6), 0.01},
		// The largest disc is in the square room, but the lowest mode in the long one.
		{"polygon(0,0, 2,0, 2,.99, 3,.99, 3,.1, 13,.1, 13,1.9, 3,1.9, 3,1.01, 2,1.01, 2,2, 0,2)", 22.02, 1.00005, pi * pi * (1/3.24 + 0.01), 0.01},
		// The largest disc touches only corners.
		{"polygon(1,1, 1,3, -1,3, -1,1, -3,1, -3,-1, -1,-1, -1,-3, 1,-3, 1,-1, 3,-1, 3,1)", 20, math.Sqrt2, 0, 0},
	} {
		d := mustParse(t, c.text)
		checkConsistent(t, d)
		near(t, c.text+": area", d.Area(), c.area, 1e-12)
		near(t, c.text+": inradius", d.Inradius(), c.inradius, 1e-4)
		if c.eigenvalue > 0 {
			near(t, c.text+": λ₁", d.Eigenvalue(), c.eigenvalue, c.tolerance)
			if bound := d.EigenvalueBound(); bound > c.eigenvalue*(1+1e-14) {
				t.Errorf("%s: the bound %v is above λ₁ = %v", c.text, bound, c.eigenvalue)
			}
		}
	}
}

// annulusEigenvalue is k² for the first root of J₀(ka)Y₀(k) − J₀(k)Y₀(ka).
func annulusEigenvalue(a float64) float64 {
	low, high := besselZero, 1.1*math.Pi/(1-a)
	for range 60 {
		if k := (low + high) / 2; math.J0(k*a)*math.Y0(k) > math.J0(k)*math.Y0(k*a) {
			low = k
		} else {
			high = k
		}
	}
	return low * low
}

func TestCorners(t *testing.T) {
	corners := mustParse(t, lShape+" - rect(-.6,-.4,-.6,-.4)").Corners()
	reentrant := slices.DeleteFunc(slices.Clone(corners), func(c Corner) bool { return c.Angle < math.Pi })
	if want := (Corner{Point{0, 0}, 1.5 * math.Pi, math.Pi / 2}); len(corners) != 10 || len(reentrant) != 5 || reentrant[0] != want {
		t.Errorf("got the corners %v", corners)
	}
}

func TestContainsAndRectangle(t *testing.T) {
	d := mustParse(t, lShape+" - disc(-.5,-.5,.25)")
	for p, want := range map[Point]bool{
		{0, 0}: true, {0.5, 0}: true, {-1, 1}: true, {-0.5, 0}: true, {1 + 1e-12, -1}: true, {-0.25, -0.5}: true,
		{0.5, 0.5}: false, {-0.5, -0.5}: false, {1 + 1e-6, -1}: false, {-2, 0}: false, {math.NaN(), 0}: false,
	} {
		if d.Contains(p) != want {
			t.Errorf("Contains(%v) is %v", p, !want)
		}
	}
	for text, want := range map[string]bool{
		"polygon(1,1, 1,0, 0,0, 0,1)": true, lShape: false, "disc(0,0,1)": false,
		"polygon(0,1, 1,0, 2,1, 1,2)": false, "rect(0,1,0,1) - disc(.5,.5,.1)": false,
	} {
		if _, got := mustParse(t, text).Rectangle(); got != want {
			t.Errorf("%s: Rectangle is %v", text, got)
		}
	}
}

func TestCrossings(t *testing.T) {
	x1 := func(p Point) float64 { return p.X1 }
	for _, c := range []struct {
		domain string
		level  func(Point) float64
		want   []Point
	}{
		{"rect(-1,1,-1,1)", x1, []Point{{0, -1}, {0, 1}}},
		{"rect(-1,1,-1,1)", func(p Point) float64 { return p.X1 - 0.3137 }, []Point{{0.3137, -1}, {0.3137, 1}}},
		{"rect(-1,1,-1,1)", func(p Point) float64 { return p.X1 - p.X2 }, []Point{{1, 1}, {-1, -1}}},
		{"rect(-1,1,-1,1)", func(p Point) float64 { return p.Dot(p) - 1 }, nil},
		{"rect(0,1,0,1)", x1, nil},
		{lShape, x1, []Point{{0, -1}, {0, 0}, {0, 1}}},
		{"polygon(0,0, .3,.1, 0,1)", func(p Point) float64 { return p.X2 - p.X1/3 }, nil},
		{"disc(0,0,5) - disc(3,0,1)", func(p Point) float64 { return p.X1 - 3 }, []Point{{3, 4}, {3, -4}, {3, -1}, {3, 1}}},
	} {
		got := mustParse(t, c.domain).Crossings(c.level)
		if !slices.EqualFunc(got, c.want, func(p, q Point) bool { return p.Sub(q).Norm() < 1e-12 }) {
			t.Errorf("%s: got %v, want %v", c.domain, got, c.want)
		}
	}
}

func BenchmarkEigenvalue(b *testing.B) {
	for b.Loop() {
		mustParse(b, lShape+" - disc(-.5,-.5,.2)").Eigenvalue()
	}
}
