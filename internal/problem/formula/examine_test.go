package formula

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
)

// segment is the patch centre + ξ·half, for ξ in [−1, 1].
func segment(centre, half [2]float64) (x [2]Centred) {
	for k := range x {
		x[k] = Centred{spanning(centre[k]-half[k], centre[k]+half[k]), centre[k], [2]Interval{Exactly(half[k])}}
	}
	return x
}

func TestFindingsHoldOnRandomSegments(t *testing.T) {
	integrated := 0
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		e = e.Bind(map[string]float64{"y": 0.3})
		length := math.Pow(10, -2*rng.Float64())
		centre, half := [2]float64{coordinate(rng), coordinate(rng)}, [2]float64{length * coordinate(rng), length * coordinate(rng)}
		x, examiner, program := segment(centre, half), NewRegularity(e).Examiner(), e.Compile("x1", "x2")
		examiner.Examine(&x)
		found := examiner.Finding(0)
		f := func(xi float64) float64 { return program.At(centre[0]+xi*half[0], centre[1]+xi*half[1]) }
		slack, fine := 1e-9*(1+found.Magnitude()), 0.0
		for k := range 200 {
			v := f(float64(k)/100 - 0.995)
			if math.IsNaN(v) {
				return
			}
			if v < found.Low-slack || v > found.High+slack {
				t.Fatalf("%s from %v along %v takes the value %v, outside %v", e, centre, half, v, found.Interval)
			}
		}
		if len(examiner.Cuts) > 0 || found.Width() == 0 || found.unbounded() {
			return
		}
		for k := range 50 {
			fine += quad.Fixed(f, float64(k)/25-1, float64(k+1)/25-1, 5, nil, 0)
		}
		if miss := math.Abs(quad.Fixed(f, -1, 1, 5, nil, 0)-fine) / 2; miss > 3*found.Remainder+1e-6*found.Width()+slack {
			t.Errorf("%s from %v along %v: Gauss's rule misses %.1e, and the remainder is %.1e", e, centre, half, miss, found.Remainder)
		}
		if found.Remainder < 1e-3*found.Width() {
			integrated++
		}
	})
	if integrated < 1000 {
		t.Errorf("only %d formulas were found smooth", integrated)
	}
}

func TestCutsAreTheSwitchesThatMatter(t *testing.T) {
	for text, want := range map[string]int{
		"x1>0.5": 1, "x1>2": 0, "(x1>0.5) + 2*(x1<=0.5)": 1, "x1>0.5 && x2>0.5": 2, "x1>0.5 && x2>2": 0,
		"x2>2 ? abs(x1-0.5) : 1": 0, "abs(x1-0.5)<3": 0, "max(x1,x2)*sin(x1)": 1, "atan2(x2-0.5,-x1)": 1,
	} {
		x, examiner := segment([2]float64{0.5, 0.5}, [2]float64{0.1, -0.05}), NewRegularity(mustParse(t, text)).Examiner()
		if examiner.Examine(&x); len(examiner.Cuts) != want || examiner.Finding(0).Remainder > 1e-6 {
			t.Errorf("%s: %d cuts and the remainder %.1e, want %d", text, len(examiner.Cuts), examiner.Finding(0).Remainder, want)
		}
	}
}

func TestOneCircleInTwoSpellingsIsNoTangle(t *testing.T) {
	for text, tangled := range map[string]bool{
		"((x1-0.3)^2+x2^2<0.25) + (x1^2-0.6*x1+x2^2<0.16)": false, "((x1-0.3)^2+x2^2<0.25) + ((x1-1.3)^2+x2^2<0.25)": true,
	} {
		r, x := NewRegularity(mustParse(t, text)), Square(0.8, 0, 0.01)
		r.Relate(spanning(0, 1), spanning(0, 1))
		examiner := r.Examiner()
		if examiner.Examine(&x); examiner.Finding(0).Remainder > 0 != tangled {
			t.Errorf("%s: the remainder is %g", text, examiner.Finding(0).Remainder)
		}
	}
}

func TestPolynomialsOfHighDegreeAreNotTakenForSmooth(t *testing.T) {
	chebyshev := "x1"
	for range 7 {
		chebyshev = "(2*" + chebyshev + "^2-1)"
	}
	for _, text := range []string{chebyshev, "(1-(x1-0.4)^2)^5000", "sin(3*x1)^2000"} {
		x, examiner := segment([2]float64{0.5, 0.5}, [2]float64{0.2, 0}), NewRegularity(mustParse(t, text)).Examiner()
		if examiner.Examine(&x); !(examiner.Finding(0).Remainder > 0.5) {
			t.Errorf("%s: the remainder is %g", text, examiner.Finding(0).Remainder)
		}
	}
}
