package harmonic

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/compute/parallel"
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

func valuesOf(f func(geometry.Point) float64, marks ...Mark) Data {
	return Data{Marks: marks, Values: func(at, _ []geometry.Point) [][]float64 {
		values := make([]float64, len(at))
		for i, p := range at {
			values[i] = f(p)
		}
		return [][]float64{values}
	}}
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
	f := Fit(parallel.NewPool(1), parse(t, "rect(-1,1,-1,1)"), valuesOf(func(p geometry.Point) float64 { return p.Dot(p) / 4 }))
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
		f := Fit(parallel.NewPool(1), d, valuesOf(g))
		worst := 0.0
		for _, w := range d.Walls() {
			for range 20 {
				p := w.At(math.Pow(rng.Float64(), 4))
				worst = max(worst, math.Abs(jet(f, p)[0]-g(p)))
			}
		}
		if worst > 1e-7 || f.Error > 1e-8 {
			t.Errorf("%s: error %.1e, estimate %.1e", text, worst, f.Error)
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
	f := Fit(parallel.NewPool(1), parse(t, "disc(0,0,1)"), valuesOf(func(p geometry.Point) float64 { return math.Copysign(1, p.X2) }, marks...))
	p := geometry.Point{X1: 0.9, X2: 0.2}
	if got, want := jet(f, p)[0], 2/math.Pi*math.Atan2(2*p.X2, 1-p.Dot(p)); math.Abs(got-want) > 1e-7 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAJumpLiesBetweenItsSides(t *testing.T) {
	for _, text := range []string{"rect(0,1,0,1)", "polygon(0.1,0, 3,0.2, 0.5,1)", "polygon(5,5, 6,5.1, 6,6, 4,6, 4,4, 5.1,4)"} {
		d := parse(t, text)
		w, corner := d.Walls()[0], d.Corners()[0]
		f := Fit(parallel.NewPool(1), d, valuesOf(func(p geometry.Point) float64 {
			i, _ := d.NearestWall(p)
			return float64(1 - min(i, 1))
		}, Mark{w.From, true}, Mark{w.To, true}))
		for _, r := range []float64{0, 1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-10, 1e-8} {
			for _, share := range []float64{0, 0.25, 1} {
				got := jet(f, corner.At.Add(geometry.Heading(corner.Direction+share*corner.Angle).Scale(r)))[0]
				if !(math.Abs(got-0.5) < 0.5+1e-5) || r >= 1e-12 && math.Abs(got-1+share) > 1e-3 {
					t.Errorf("%s: %v at a distance of %g, %v of the way round", text, got, r, share)
				}
			}
		}
	}
}

// No affordable fit follows cos 4000θ, whose extension r⁴⁰⁰⁰ cos 4000θ has the mean square 1/8002.
func TestNeglectedDetailsCountAsTheirSizeInside(t *testing.T) {
	d := parse(t, "disc(0,0,1)")
	var data Data
	for k := 0.0; k < 6000; k++ {
		data.Details = append(data.Details, Detail{geometry.Span{From: k / 6000, To: (k + 1) / 6000}, 1})
	}
	_, neglected := newLayout(d, data)
	if size := 1 / math.Sqrt(2*4001); neglected < size/3 || neglected > 3*size {
		t.Errorf("the neglected details count for %v, and their size is %v", neglected, size)
	}
}

func TestHolesCloseToAWallAreFittedAtOnce(t *testing.T) {
	text := "rect(0,6,0,2)"
	for k := range 12 {
		text += fmt.Sprintf("-rect(%[1]d.3,%[1]d.7,%[2]d.3,%[2]d.7)", k/2, k%2)
	}
	d, g := parse(t, text), func(p geometry.Point) float64 { return p.Dot(p) }
	f := Fit(parallel.NewPool(1), d, valuesOf(g))
	for _, w := range d.Walls() {
		if p := w.At(0.31); math.Abs(jet(f, p)[0]-g(p)) > 1e-4 {
			t.Errorf("%v at %v, want %v", jet(f, p)[0], p, g(p))
		}
	}
}

// Im √z vanishes on the positive axis, and has no flux through the negative one.
func TestFreeWallsTakeTheNormalDerivative(t *testing.T) {
	d := parse(t, "rect(-1,1,0,1) - disc(0.4,0.5,0.2)")
	root := func(p geometry.Point) complex128 { return cmplx.Sqrt(complex(p.X1, p.X2)) }
	f := Fit(parallel.NewPool(1), d, Data{
		Free: []geometry.Arc{d.Arc(geometry.Span{To: 0.5}), d.Arc(geometry.Span{Wall: 3, To: 1}), d.Arc(geometry.Span{Wall: 4, To: 1})},
		Values: func(at, normals []geometry.Point) [][]float64 {
			values := make([]float64, len(at))
			for i, p := range at {
				if values[i] = imag(root(p)); normals[i] != (geometry.Point{}) {
					values[i] = imag(complex(normals[i].X1, normals[i].X2) / (2 * root(p)))
				}
			}
			return [][]float64{values}
		}})
	for _, p := range []geometry.Point{{X1: -1e-4}, {X1: -1, X2: 0.3}, {X1: 0.4, X2: 0.7}, {X1: 0.1, X2: 0.1}} {
		if got, want := jet(f, p)[0], imag(root(p)); math.Abs(got-want) > 1e-6 {
			t.Errorf("at %v: %v, want %v", p, got, want)
		}
	}
}

// Training mends a flux, so neither its steps nor their number may have a model refused.
func TestErrorLeavesOutTheFluxes(t *testing.T) {
	d := parse(t, "disc(0,0,1) - disc(0,0,0.5)")
	hole := geometry.Arc{Curve: d.Walls()[1], To: 1}
	data := Data{Free: []geometry.Arc{hole}, Aim: 100, Values: func(at, normals []geometry.Point) [][]float64 {
		values := make([]float64, len(at))
		for i, p := range at {
			values[i] = normals[i].Norm() * math.Copysign(1, math.Sin(200*math.Atan2(p.X2, p.X1)))
		}
		return [][]float64{values}
	}}
	for k := range 400 {
		data.Marks = append(data.Marks, Mark{At: hole.At(float64(k) / 400)})
	}
	if f := Fit(parallel.NewPool(1), d, data); !(f.Error < 1e-3) {
		t.Errorf("the error is %.1e", f.Error)
	}
}
