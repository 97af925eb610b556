package harmonic

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/geometry"
	"pinnoc/internal/parallel"
)

func parse(t *testing.T, text string) *geometry.Domain {
	t.Helper()
	d, err := geometry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func valuesOf(f func(geometry.Point) float64) Values {
	return func(at []geometry.Point) [][]float64 {
		values := make([]float64, len(at))
		for i, p := range at {
			values[i] = f(p)
		}
		return [][]float64{values}
	}
}

// jet is the first function's value and gradient.
func jet(f *Functions, p geometry.Point) [3]float64 {
	var x1, x2 [block]float64
	x1[0], x2[0] = p.X1, p.X2
	dst := make([]float64, 3*f.Count()*block)
	f.Evaluator().Jets(dst, x1[:], x2[:], true)
	return [3]float64{dst[0], dst[f.Count()*block], dst[2*f.Count()*block]}
}

func TestTorsionFunctionOfTheSquare(t *testing.T) {
	f, _ := Fit(parallel.NewPool(1), parse(t, "rect(-1,1,-1,1)"), nil, valuesOf(func(p geometry.Point) float64 { return p.Dot(p) / 4 }))
	want := 0.5 // the classical series for T(0), where −ΔT = 1
	for n := 1.0; n < 40; n += 2 {
		want -= 16 / (math.Pi * math.Pi * math.Pi * n * n * n) * math.Sin(n*math.Pi/2) / math.Cosh(n*math.Pi/2)
	}
	if got := jet(f, geometry.Point{})[0]; math.Abs(got-want) > 1e-9 {
		t.Errorf("T(0) = %.12f, want %.12f", got, want)
	}
}

func TestFitsHoldAlongTheWholeBoundary(t *testing.T) {
	for _, text := range []string{
		"disc(1000,-3,0.001)",
		"rect(0,20,0,1)",
		"polygon(0,0, 3,0.2, 0.5,1)",
		"polygon(-1,-1, 1,-1, 1,0, 0,0, 0,1, -1,1)",
		"polygon(0,0, 3,0, 3,2, 2,2, 2,0.7, 1.4,0.7, 1,2, 0,2)",
		"rect(0,2,0,1) - disc(0.4,0.3,0.2) - rect(1.2,1.6,0.4,0.7)",
	} {
		d, rng := parse(t, text), rand.New(rand.NewPCG(1, 1))
		centre, size := d.Bounds().Centre(), d.Bounds().Size().Norm()
		g := func(p geometry.Point) float64 { return math.Pow(2*p.Sub(centre).Norm()/size, 2) }
		f, reported := Fit(parallel.NewPool(1), d, nil, valuesOf(g))
		worst := 0.0
		for _, w := range d.Walls() {
			for range 20 {
				p := w.At(math.Pow(rng.Float64(), 4))
				worst = max(worst, math.Abs(jet(f, p)[0]-g(p)))
			}
		}
		t.Logf("%s: %d terms, error %.1e, reported %.1e", text, f.terms(), worst, reported)
		if worst > 1e-7 || worst > 10*reported+1e-12 {
			t.Errorf("%s: error %.1e, reported %.1e", text, worst, reported)
		}

		wall, h := d.Walls()[0], 1e-5*size
		p := wall.At(0.4).Add(wall.Normal(0.4).Scale(d.Inradius() / 2))
		for axis, step := range []geometry.Point{{X1: h}, {X2: h}} {
			want := (jet(f, p.Add(step))[0] - jet(f, p.Sub(step))[0]) / (2 * h)
			if got := jet(f, p)[1+axis]; math.Abs(got-want)*size > 1e-4 {
				t.Errorf("%s: ∂%d = %v, want %v", text, axis+1, got, want)
			}
		}
	}
}

func TestBoundaryValuesMayJump(t *testing.T) {
	marks := []Mark{{geometry.Point{X1: 1}, true}, {geometry.Point{X1: -1}, true}}
	f, _ := Fit(parallel.NewPool(1), parse(t, "disc(0,0,1)"), marks, valuesOf(func(p geometry.Point) float64 { return math.Copysign(1, p.X2) }))
	p := geometry.Point{X1: 0.9, X2: 0.2}
	if got, want := jet(f, p)[0], 2/math.Pi*math.Atan2(2*p.X2, 1-p.Dot(p)); math.Abs(got-want) > 1e-7 {
		t.Errorf("got %v, want %v", got, want)
	}
}
