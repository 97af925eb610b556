package quadrature

import (
	"math"
	"math/rand/v2"
	"testing"
)

func apply(r *Rule, f func(point) float64) (sum float64) {
	for i, p := range r.Points {
		sum += r.Weights[i] * f(p)
	}
	return sum
}

func level(f func(point) float64) Level { return Level{At: f, Depth: 6} }

func cutBy(levels ...Level) []Patch { return []Patch{{Whole, 1, levels}} }

// within is 1 where all levels are negative.
func within(levels ...Level) func(point) float64 {
	return func(p point) float64 {
		for _, l := range levels {
			if l.At(p) >= 0 {
				return 0
			}
		}
		return 1
	}
}

func TestGaussRuleHasItsDegree(t *testing.T) {
	for n := 2; n <= 10; n++ {
		for i, j := 0.0, float64(2*n-1); j >= 0; i, j = i+1, j-1 {
			got := apply(NewBuilder(n).Gauss(), func(p point) float64 { return math.Pow(p.X1, i) * math.Pow(p.X2, j) })
			if want := math.Gamma(i+1) * math.Gamma(j+1) / math.Gamma(i+j+3); math.Abs(got/want-1) > 1e-12 {
				t.Errorf("n = %d: x^%g y^%g gives %g, want %g", n, i, j, got, want)
			}
		}
	}
}

func TestCutRulesMeasureDiscsAndSectors(t *testing.T) {
	rng, b := rand.New(rand.NewPCG(3, 4)), NewBuilder(6)
	for range 200 {
		centre, radius := point{X1: 0.25 + 0.08*rng.Float64(), X2: 0.25 + 0.08*rng.Float64()}, 0.08+0.15*rng.Float64()
		disc := level(func(p point) float64 { return p.Sub(centre).Dot(p.Sub(centre)) - radius*radius })
		halfPlane := func(angle float64) Level {
			return level(func(p point) float64 { return p.Sub(centre).Cross(point{X1: math.Cos(angle), X2: math.Sin(angle)}) })
		}
		from, opening := 7*rng.Float64(), 0.1+3*rng.Float64()
		for share, levels := range map[float64][]Level{
			math.Pi:     {disc},
			opening / 2: {disc, halfPlane(from), halfPlane(from + opening + math.Pi)},
		} {
			rule := b.Rule(cutBy(levels...), nil)
			if got, want := apply(rule, within(levels...)), share*radius*radius; math.Abs(got-want) > 1e-9 {
				t.Fatalf("%d levels: area %.12f, want %.12f", len(levels), got, want)
			}
			if total := apply(rule, within()); math.Abs(total-0.5) > 1e-9 {
				t.Fatalf("the weights sum to %.12f", total)
			}
		}
	}
}

func TestJumpAlongASideNeedsNoCut(t *testing.T) {
	b := NewBuilder(4)
	if b.Rule(cutBy(level(func(p point) float64 { return p.X1 - 1e-14 })), nil) != b.Gauss() {
		t.Error("got a rule of its own")
	}
}

func TestRoughIntegrandIsResolved(t *testing.T) {
	const k = 150
	wave := func(p point) float64 { return math.Cos(k * p.X1) }
	got := apply(NewBuilder(5).Rule(cutBy(), &Roughness{Probe: wave, Tolerance: 1e-9, MinArea: 1e-6}), wave)
	if want := (1 - math.Cos(k)) / (k * k); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %g, want %g", got, want)
	}
}
