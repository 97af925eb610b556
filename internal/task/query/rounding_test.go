package query

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

func domainOf(t *testing.T, text string) *geometry.Domain {
	d, err := geometry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestPrintedPointsOfAWallReturnToIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{"disc(0,0,1)", "disc(100,50,1)", "disc(0,0,1e-3)", "polygon(0,0,pi,1/3,1/7,2)-disc(1,0.8,0.2)"} {
		d := domainOf(t, text)
		for range 2000 {
			x, digits, single := d.Walls()[rng.IntN(len(d.Walls()))].At(rng.Float64()), 5+rng.IntN(13), rng.IntN(2) == 0
			printed := func(v float64) float64 {
				if single {
					v = float64(float32(v))
				}
				v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
				return v
			}
			given := geometry.Point{X1: printed(x.X1), X2: printed(x.X2)}
			if got, ok := intoDomain(given, d); !ok || !d.Contains(got) || got.Sub(x).Norm() > 1e-4*x.Norm() {
				t.Fatalf("%s: %v, printed as %v, became %v, %v", text, x, given, got, ok)
			}
		}
	}
}

func TestPointsBeyondTheirRoundingStayOutside(t *testing.T) {
	d := domainOf(t, "disc(0,0,1)")
	for _, x := range []geometry.Point{{X1: 1.00001}, {X1: 1.001}, {X1: 0.70712, X2: 0.70712}, {X1: 1, X2: 0.1}, {X1: 1, X2: 1}, {X1: 1e308, X2: 1e308}} {
		if _, ok := intoDomain(x, d); ok {
			t.Errorf("%v counts as on the wall", x)
		}
	}
}

func TestRoundedEndsOfARange(t *testing.T) {
	r := problem.Range{Low: 1.0 / 3, High: math.Pi}
	for v, want := range map[float64]bool{0.33333: true, 0.3333: true, 3.1416: true, 3.142: true, 0.33332: false, 0.3: false, 3.1417: false, 3.2: false, 0: false} {
		if got, ok := IntoRange(v, r); ok != want || got != r.Low && got != r.High {
			t.Errorf("%v became %v, %v", v, got, ok)
		}
	}
}
