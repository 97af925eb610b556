package samples

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/problem/geometry"
)

type function func(x1, x2 float64) float64

// layout returns about n² points in (-1,1)², or in the unit disc if it is round.
type layout struct {
	name   string
	round  bool
	points func(n int) []geometry.Point
}

func lattice(n1, n2 int, place func(s, t float64) (x1, x2 float64)) (points []geometry.Point) {
	for i := range n1 {
		for j := range n2 {
			x1, x2 := place(2*float64(i)/float64(n1-1)-1, 2*float64(j)/float64(n2-1)-1)
			points = append(points, geometry.Point{X1: x1, X2: x2})
		}
	}
	return points
}

func even(n int) []geometry.Point {
	return lattice(n, n, func(s, t float64) (float64, float64) { return s, t })
}

func random(n int, seed uint64) []geometry.Point {
	rng := rand.New(rand.NewPCG(seed, 7))
	return lattice(n, n, func(_, _ float64) (float64, float64) { return 2*rng.Float64() - 1, 2*rng.Float64() - 1 })
}

func keep(points []geometry.Point, wanted func(geometry.Point) bool) (kept []geometry.Point) {
	for _, p := range points {
		if wanted(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func inDisc(p geometry.Point) bool { return p.Norm() <= 1 }

var layouts = []layout{
	{"grid", false, even},
	{"cell centres", false, func(n int) []geometry.Point {
		shrink := 1 - 1/float64(n)
		return lattice(n, n, func(s, t float64) (float64, float64) { return s * shrink, t * shrink })
	}},
	{"uneven rounded grid", false, func(n int) []geometry.Point {
		return lattice(n, n, func(s, t float64) (float64, float64) { return math.Sin(s * math.Pi / 2), math.Round(t*1e3) / 1e3 })
	}},
	{"grid in a disc", true, func(n int) []geometry.Point { return keep(even(n), inDisc) }},
	{"turned grid", true, func(n int) []geometry.Point {
		return lattice(n, n, func(s, t float64) (float64, float64) { return 0.8*s - 0.6*t, 0.6*s + 0.8*t })
	}},
	{"scan lines", true, func(n int) []geometry.Point {
		return lattice(5*n, n/2, func(s, t float64) (float64, float64) { return 0.8*s - 0.6*t, 0.6*s + 0.8*t })
	}},
	{"polar grid", true, func(n int) []geometry.Point {
		return lattice(n/2, 2*n, func(s, t float64) (float64, float64) {
			sin, cos := math.Sincos(t * math.Pi * (1 - 0.5/float64(n)))
			return (0.51 + 0.49*s) * cos, (0.51 + 0.49*s) * sin
		})
	}},
	{"random", false, func(n int) []geometry.Point { return random(n, 1) }},
}

func interpolate(t testing.TB, points []geometry.Point, f function) *Field {
	var d Data
	for _, p := range points {
		d.X1, d.X2, d.Values = append(d.X1, p.X1), append(d.X2, p.X2), append(d.Values, f(p.X1, p.X2))
	}
	field, err := New(&d)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func (l layout) probes() []geometry.Point {
	return keep(random(100, 99), func(p geometry.Point) bool { return !l.round || inDisc(p) })
}

func (l layout) errors(field *Field, f function) (rms, worst float64) {
	probes := l.probes()
	for _, p := range probes {
		e := math.Abs(field.At(p.X1, p.X2) - f(p.X1, p.X2))
		rms, worst = rms+e*e/float64(len(probes)), max(worst, e)
	}
	return math.Sqrt(rms), worst
}

func wave(x1, x2 float64) float64 { return math.Sin(3*x1+0.4) * math.Cos(2*x2+x1) }
