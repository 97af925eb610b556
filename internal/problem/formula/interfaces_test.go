package formula

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestInterfaces(t *testing.T) {
	for _, c := range []struct {
		text         string
		jumps, kinks []string
	}{
		{text: "sin(x1)*exp(x2)+(mu>1)+abs(y-x1)"},
		{text: "3*(x1>=0)", jumps: []string{"x1"}},
		{text: "(x1>0.5)+(0.5>=x1)+(2*x1<1)+abs(x1-0.5)", jumps: []string{"x1-0.5"}},
		{text: "abs(x1)<0.5", jumps: []string{"x1-0.5", "x1+0.5"}},
		{text: "sqrt(x1^2)<0.5", jumps: []string{"x1-0.5", "x1+0.5"}},
		{text: "0.3<x1<0.30001", jumps: []string{"x1-0.3", "x1-0.30001"}},
		{text: "(x1-1)^2<0.25", jumps: []string{"x1-1.5", "x1-0.5"}},
		{text: "max(x1,x2)<mu", jumps: []string{"x1-mu", "x2-mu"}},
		{text: "abs(x1)+abs(x2)<1", jumps: []string{"x1+x2-1", "x1-x2-1", "x2-x1-1", "x1+x2+1"}},
		{text: "sqrt(x1^2+x2^2)<0.5", jumps: []string{"x1^2+x2^2-0.25"}},
		{text: "(x1^2+x2^2)^0.5<mu", jumps: []string{"x1^2+x2^2-mu^2"}},
		{text: "abs(sqrt(x1^2+x2^2)-0.5)<0.25", jumps: []string{"x1^2+x2^2-0.5625", "x1^2+x2^2-0.0625"}},
		{text: "exp(-x1^2-x2^2)>0.5", jumps: []string{"x1^2+x2^2-log(2)"}},
		{text: "x1*x2>0", jumps: []string{"x1", "x2"}},
		{text: "x2/x1>2", jumps: []string{"x2-2*x1", "x1"}},
		{text: "x1>0 ? abs(x2) : min(x1,x2)", jumps: []string{"x1"}, kinks: []string{"x2", "x1-x2"}},
		{text: "max(0,1-2*sqrt(x1^2+x2^2))", kinks: []string{"x1^2+x2^2-0.25"}},
		{text: "atan2(x2,x1)", jumps: []string{"x2"}},
	} {
		found := mustParse(t, c.text).Interfaces()
		if len(found) != len(c.jumps)+len(c.kinks) {
			t.Errorf("%s has the interfaces %v", c.text, found)
		}
		for i, want := range slices.Concat(c.jumps, c.kinks) {
			if !slices.ContainsFunc(found, func(f Interface) bool {
				return f.Jump == (i < len(c.jumps)) && proportional(f.Level, mustParse(t, want))
			}) {
				t.Errorf("%s lacks the level %s among %v", c.text, want, found)
			}
		}
	}
}

func proportional(a, b *Expr) bool {
	ratio := func(at ...float64) float64 {
		return a.Compile("x1", "x2", "mu").At(at...) / b.Compile("x1", "x2", "mu").At(at...)
	}
	first := ratio(0.13, 0.71, 0.4)
	return math.Abs(ratio(-1.9, 0.23, 1.1)/first-1) < 1e-12 && math.Abs(ratio(0.83, -0.37, 0.9)/first-1) < 1e-12
}

// Wherever one of these indicators changes, a level must change sign too; and
// each level must be smooth enough to have finite derivatives at the origin and
// on the axes, where the formulas have their roots and poles.
func TestSmoothLevelsCoverEveryJump(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, text := range []string{
		"sqrt(x1^2+x2^2)+sqrt((x1-1)^2+x2^2)<2", "x1/sqrt(x1^2+x2^2)>0.5", "(sqrt(x1^2+x2^2)-1)^2<0.1", "x2<sqrt(abs(x1))",
		"1/x1+1/x2<1", "abs(atan2(x2,x1))<1", "log(x1^2+x2^2)<0", "max(abs(x1),abs(x2))<1", "abs(abs(x1)-1)<x2",
		"(x1>0 ? x2 : -x2)>0.5", "abs(x1)^1.5<1", "tan(x1)<2", "sqrt(max(0,x1))>0", "max(0,x1-x2)^2>0", "x1^-2<x2", "sqrt(x1^2+x2^2)<1+x1/2",
	} {
		e := mustParse(t, text)
		var levels []func(x1, x2, y float64) float64
		for _, found := range e.Interfaces() {
			levels = append(levels, found.Level.Func())
			curvature := found.Level.Derivative("x1").Derivative("x1").Compile("x1", "x2")
			kinked := found.Level.has(func(n *Expr) bool { return n.Op == Abs || n.Op == Min || n.Op == Max || n.Op == Cond })
			if v := curvature.Enclose(Interval{Low: -2, High: 2}, Interval{Low: -2, High: 2}); kinked || v.Undefined || v.unbounded() {
				t.Errorf("%s has the rough level %s", text, found.Level)
			}
		}
		f, jumps := e.Func(), 0
		for range 300 {
			a, b, x2 := coordinate(rng), coordinate(rng), coordinate(rng)
			slope := coordinate(rng)
			along := func(g func(x1, x2, y float64) float64, x1 float64) float64 { return g(x1, x2+slope*x1, 0) }
			if along(f, a) == along(f, b) {
				continue
			}
			for range 25 {
				if middle := (a + b) / 2; along(f, middle) == along(f, a) {
					a = middle
				} else {
					b = middle
				}
			}
			jumps++
			if !slices.ContainsFunc(levels, func(g func(x1, x2, y float64) float64) bool { return along(g, a)*along(g, b) <= 0 }) {
				t.Fatalf("%s jumps at (%v, %v), where none of %v changes sign", text, a, x2+slope*a, e.Interfaces())
			}
		}
		if jumps == 0 {
			t.Errorf("%s was never seen to jump", text)
		}
	}
}
