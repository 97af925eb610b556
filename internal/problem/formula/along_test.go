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
