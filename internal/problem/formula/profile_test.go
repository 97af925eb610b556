package formula

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAFormulaIsTheShapeOfItsQuantity(t *testing.T) {
	compared := 0
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		p := profiler{number: numbering(), known: map[*Expr]Profile{}}
		part := p.profile(e)
		x1, x2, y := coordinate(rng), coordinate(rng), coordinate(rng)
		if part.Of == nil || part.Shape == quantity {
			return
		}
		want, got := e.Func()(x1, x2, y), part.Shape.Func()(part.Of.Func()(x1, x2, y), 0, 0)
		if compared++; math.Abs(got-want) > 1e-7*(1+math.Abs(want)) && math.Abs(want) < 1e6 {
			t.Errorf("%s is %v, but %s of %s is %v", e, want, part.Shape, part.Of, got)
		}
	})
	if compared < 1000 {
		t.Errorf("only %d formulas were compared", compared)
	}
}

func TestPanelsFindANarrowPeak(t *testing.T) {
	e, integral := mustParse(t, "1 + 1e6*exp(-((x1-0.3137)/1e-6)^2) + (x1>0.9)"), 0.0
	f := e.Func()
	for _, p := range e.Panels(0, 1, 1e-6, 100) {
		for k := 0.5; k < 100; k++ {
			integral += f(p.From+k/100*(p.To-p.From), 0, 0) * (p.To - p.From) / 100
		}
	}
	if want := 1.1 + math.Sqrt(math.Pi); math.Abs(integral-want) > 1e-5 {
		t.Errorf("the integral is %.7f, want %.7f", integral, want)
	}
}
