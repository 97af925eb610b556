package samples

import (
	"math"
	"math/rand/v2"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func TestQuadraticsAreExact(t *testing.T) {
	quadratic := func(x1, x2 float64) float64 { return 293 + x1 - 2*x2 + 3*x1*x1 - x1*x2 + 0.5*x2*x2 }
	for _, l := range layouts {
		if _, worst := l.errors(interpolate(t, l.points(20), quadratic), quadratic); !(worst < 1e-9) {
			t.Errorf("%s: error %g", l.name, worst)
		}
	}
}

func TestFewSamplesGiveAPlane(t *testing.T) {
	plane := func(x1, x2 float64) float64 { return 1 + x1 - 2*x2 }
	for _, points := range [][]geometry.Point{even(2), even(2)[:3], even(3), append(even(2), geometry.Point{}), random(3, 1)} {
		if got := interpolate(t, points, plane).At(-0.3, 0.1); !(math.Abs(got-plane(-0.3, 0.1)) < 1e-12) {
			t.Errorf("%d samples: got %g", len(points), got)
		}
	}
}

func TestSmoothDataConvergeAtThirdOrder(t *testing.T) {
	for _, l := range layouts {
		coarse, _ := l.errors(interpolate(t, l.points(30), wave), wave)
		fine, worst := l.errors(interpolate(t, l.points(90), wave), wave)
		order := math.Log(coarse/fine) / math.Log(3)
		t.Logf("%s: rms %.1e and %.1e (worst %.1e), order %.1f", l.name, coarse, fine, worst, order)
		if !(order > 3 && fine < 1e-4) {
			t.Errorf("%s: order %.2f, error %g", l.name, order, fine)
		}
	}
}

func TestStepsAndSpikesHardlyRing(t *testing.T) {
	for _, l := range layouts {
		points := l.points(40)
		hot := points[len(points)*2/5+13]
		for name, inside := range map[string]func(p geometry.Point) bool{
			"step":  func(p geometry.Point) bool { return p.X1+0.3*p.X2 > 0.1 },
			"disc":  func(p geometry.Point) bool { return p.Norm() < 0.4 },
			"spike": func(p geometry.Point) bool { return p == hot },
		} {
			f := func(x1, x2 float64) float64 {
				if inside(geometry.Point{X1: x1, X2: x2}) {
					return 1
				}
				return 0
			}
			field := interpolate(t, points, f)
			_, worst := l.errors(field, func(_, _ float64) float64 { return 0.5 })
			t.Logf("%s, %s: overshoot %.3f", l.name, name, worst-0.5)
			if !(worst < 0.6) {
				t.Errorf("%s, %s: overshoot %.3f", l.name, name, worst-0.5)
			}
			for _, p := range points {
				if got := field.At(p.X1, p.X2); math.Abs(got-f(p.X1, p.X2)) > 1e-12 {
					t.Fatalf("%s, %s: %g at the sample %v", l.name, name, got, p)
				}
			}
		}
	}
}

func TestNoiseIsNotAmplifiedMuch(t *testing.T) {
	const amplitude = 0.01
	plane := func(x1, x2 float64) float64 { return x1 + 2*x2 }
	for _, l := range layouts {
		rng := rand.New(rand.NewPCG(3, 4))
		field := interpolate(t, l.points(30), func(x1, x2 float64) float64 { return plane(x1, x2) + amplitude*(2*rng.Float64()-1) })
		if rms, worst := l.errors(field, plane); !(rms < amplitude && worst < 10*amplitude) {
			t.Errorf("%s: rms %g, worst %g", l.name, rms, worst)
		}
	}
}

// Second differences along a line shrink as h² if the slope is continuous, but only as h at a kink.
func TestSlopeIsContinuous(t *testing.T) {
	for _, l := range layouts {
		field := interpolate(t, l.points(12), wave)
		along := func(s float64) float64 { return field.At(s, 0.3*s+0.11) }
		largest := func(h float64) (worst float64) {
			for s := -0.8; s < 0.8; s += h {
				worst = max(worst, math.Abs(along(s-h)-2*along(s)+along(s+h)))
			}
			return worst
		}
		if ratio := largest(1e-3) / largest(1e-4); !(ratio > 70) {
			t.Errorf("%s: second differences shrink by %.0f, not 100", l.name, ratio)
		}
	}
}

func TestUnitsAreImmaterial(t *testing.T) {
	rough := func(x1, x2 float64) float64 { return wave(x1, x2) + math.Floor(x1+x2+0.123) }
	for _, l := range layouts {
		for _, scale := range []float64{1e-9, 1e3} {
			points := l.points(20)
			plain, values := interpolate(t, points, rough), map[geometry.Point]float64{}
			for i, p := range points {
				points[i] = p.Add(geometry.Point{X1: 7, X2: -3}).Scale(scale)
				values[points[i]] = (293 + rough(p.X1, p.X2)) / scale
			}
			moved := interpolate(t, points, func(x1, x2 float64) float64 { return values[geometry.Point{X1: x1, X2: x2}] })
			_, worst := l.errors(plain, func(x1, x2 float64) float64 { return moved.At((x1+7)*scale, (x2-3)*scale)*scale - 293 })
			if !(worst < 1e-9) || math.Abs(moved.Spacing()/scale/plain.Spacing()-1) > 1e-9 {
				t.Errorf("%s at scale %g: differs by %g, spacing %g", l.name, scale, worst, moved.Spacing())
			}
		}
	}
}

func TestFiniteFarAway(t *testing.T) {
	for _, l := range layouts {
		field := interpolate(t, l.points(10), wave)
		for _, x := range []float64{-1e300, -3, 50, 1e200} {
			if v := field.At(x, -x); !(math.Abs(v) < 1e3) {
				t.Errorf("%s: %g at x1 = %g", l.name, v, x)
			}
		}
	}
}

func BenchmarkMillionSamples(b *testing.B) {
	for name, points := range map[string][]geometry.Point{"grid": even(1000), "disc": keep(even(1128), inDisc), "random": random(1000, 1)} {
		var field *Field
		b.Run(name+"/new", func(b *testing.B) {
			for b.Loop() {
				field = interpolate(b, points, wave)
			}
		})
		b.Run(name+"/at", func(b *testing.B) {
			for s := 0.0; b.Loop(); s += 1e-3 {
				field.At(0.7*math.Sin(s), 0.7*math.Cos(1.3*s))
			}
		})
	}
}
