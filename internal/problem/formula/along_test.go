package formula

import (
	"math"
	"math/rand/v2"
	"testing"
)

// On this line the coordinates of the chosen points are exact, so the formula as written is its own truth.
func TestAlongKeepsTheValuesOnTheCurve(t *testing.T) {
	near := func(v float64) Interval { return Interval{Low: v - 1e-15, High: v + 1e-15} }
	curve := Curve{}
	for k := range 9 {
		x1 := 4*math.Mod(float64(k+1)*math.Sqrt2, 1) - 2
		curve["x1"], curve["x2"] = append(curve["x1"], near(x1)), append(curve["x2"], near(0.5-x1))
	}
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		e = e.Bind(map[string]float64{"y": 1.25})
		along, _ := e.Along(curve)
		x1 := float64(float32(coordinate(rng)))
		want, got := e.Func()(x1, 0.5-x1, 0), along.Func()(x1, 0.5-x1, 0)
		finite := !e.has(func(n *Expr) bool { return !(math.Abs(n.Func()(x1, 0.5-x1, 0)) < 1e6) })
		if finite && !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
			t.Errorf("%s is %v at x1 = %v, and %s is %v", e, want, x1, along, got)
		}
	})
}

func TestAPolynomialFollowsAFormulaWhereItIsTame(t *testing.T) {
	const degree = 24
	proved := 0
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		p, centre, reach, x2 := e.Compile("x1", "x2", "y"), coordinate(rng), rng.Float64(), coordinate(rng)
		values, tame := p.Tame(spanning(centre-reach, centre+reach), spanning(x2, x2), spanning(1.25, 1.25))
		if !tame || values.Undefined || values.unbounded() {
			return
		}
		proved++
		for range 10 {
			x, above, below := 2*rng.Float64()-1, 0.0, 0.0
			for k := range degree + 1 {
				sin, node := math.Sincos(math.Pi * (float64(k) + 0.5) / (degree + 1))
				weight := float64(1-2*(k%2)) * sin / (x - node)
				above, below = above+weight*p.At(centre+reach*node, x2, 1.25), below+weight
			}
			if want := p.At(centre+reach*x, x2, 1.25); !(math.Abs(above/below-want) <= 1e-4*values.width()+1e-12*math.Abs(want)) {
				t.Errorf("%s is %v at %v, and its interpolant %v", e, want, centre+reach*x, above/below)
				return
			}
		}
	})
	if proved < 2000 {
		t.Errorf("only %d formulas were proved tame", proved)
	}
}
