package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	leaves      = []string{"x1", "x2", "y", "x1", "x2", "2", "0.5", "3", "-1", "0", "1.7"}
	smoothForms = []string{"(%s+%s)", "(%s-%s)", "(%s*%s)", "(%s/%s)", "(%s)^%s", "atan2(%s,%s)", "(-%s)", "(%s)^2", "(%s)^3", "(%s)^-2",
		"(%s)^1.5", "sin(%s)", "cos(%s)", "tan(%s)", "exp(%s)", "log(%s)", "sqrt(%s)", "tanh(%s)"}
	allForms = append([]string{"abs(%s)", "min(%s,%s)", "max(%s,%s)", "(%s<%s)", "(%s>=%s)", "(%s==%s)", "(%s&&%s)", "(%s||%s)", "(!(%s))",
		"(%s<%s ? %s : %s)"}, smoothForms...)
)

func randomText(rng *rand.Rand, forms []string, depth int) string {
	if depth == 0 || rng.IntN(8) == 0 {
		return leaves[rng.IntN(len(leaves))]
	}
	form := forms[rng.IntN(len(forms))]
	args := make([]any, strings.Count(form, "%s"))
	for i := range args {
		args[i] = randomText(rng, forms, depth-1)
	}
	return fmt.Sprintf(form, args...)
}

func forRandomFormulas(t *testing.T, check func(e *Expr, rng *rand.Rand)) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		check(mustParse(t, randomText(rng, allForms, 1+rng.IntN(4))), rng)
	}
}

func coordinate(rng *rand.Rand) float64 { return 4*rng.Float64() - 2 }

func TestStringIsReadBackAsTheSameFormula(t *testing.T) {
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		again := mustParse(t, e.String())
		x1, x2, y := coordinate(rng), coordinate(rng), coordinate(rng)
		if a, b := e.Func()(x1, x2, y), again.Func()(x1, x2, y); again.String() != e.String() || a != b && !math.IsNaN(a) {
			t.Errorf("%s (%v) is read back as %s (%v)", e, a, again, b)
		}
	})
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	compared := 0
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		for range 2 { // the first derivative, then the second
			d := e.Derivative("x1")
			f, x1, x2, y := e.Func(), coordinate(rng), coordinate(rng), coordinate(rng)
			difference := func(h float64) float64 { return (f(x1+h, x2, y) - f(x1-h, x2, y)) / (2 * h) }
			want, got := difference(1e-5), d.Func()(x1, x2, y)
			scale := 1 + math.Abs(want) + math.Abs(f(x1, x2, y))
			// A NaN is 0·∞ in a part that is locally constant, such as sqrt(max(x1,0)).
			if math.Abs(difference(2e-5)-want) < 1e-7*scale && scale < 1e6 && !math.IsNaN(got) {
				if want != 0 {
					compared++
				}
				if math.Abs(got-want) > 1e-5*scale {
					t.Errorf("∂/∂x1 of %s at (%v, %v, %v) is %v, want %v", e, x1, x2, y, got, want)
				}
			}
			e = d
		}
	})
	if compared < 1000 {
		t.Errorf("only %d nonzero derivatives were compared", compared)
	}
}

func TestIntervalsEncloseValues(t *testing.T) {
	forRandomFormulas(t, func(e *Expr, rng *rand.Rand) {
		p := e.Compile("x1", "x2", "y")
		var box [3]Interval
		for i := range box { // on a lattice, so that ends fall on zeros and poles
			low := float64(rng.IntN(17)-8) / 4
			box[i] = Interval{Low: low, High: low + float64(rng.IntN(9))/4}
		}
		enclosure := p.Enclose(box[:]...)
		for range 30 {
			var at [3]float64
			for i, side := range box {
				at[i] = side.Low + (side.High-side.Low)*float64(rng.IntN(17))/16
			}
			v := p.At(at[:]...)
			if math.IsNaN(v) && enclosure.Undefined || enclosure.Holds(v) || enclosure.Holds(v*(1+1e-13)) || enclosure.Holds(v*(1-1e-13)) {
				continue
			}
			t.Errorf("%s is %v at %v, outside %v on %v", e, v, at, enclosure, box)
			return
		}
	})
}

func TestIntervalsAreTightWhereEachVariableOccursOnce(t *testing.T) {
	for text, want := range map[string]Interval{
		"x1^2-x2": {Low: -3, High: 3}, "sin(x2)": {Low: math.Sin(3), High: 1}, "abs(x1)/x2": {Low: 0, High: 2},
		"x2>0 ? x1 : 1/x1": {Low: -1, High: 2}, "x1<x2+2": {Low: 1, High: 1}, "sqrt(x1-1)": {Low: 0, High: 1, Undefined: true},
	} {
		if got := mustParse(t, text).Compile("x1", "x2").Enclose(Interval{Low: -1, High: 2}, Interval{Low: 1, High: 3}); got != want {
			t.Errorf("%s is enclosed by %v, want %v", text, got, want)
		}
	}
}

func TestDeepFormulasStaySmall(t *testing.T) {
	for _, form := range []string{"tanh(x1*y*%s)", "abs(x1-y*%s)", "sqrt(x2+y/%s)", "max(x1,x2+y*%s)"} {
		text := "y"
		for range MaxDepth - 1 {
			text = fmt.Sprintf(form, text)
		}
		e := mustParse(t, "("+text+"<0.5)+"+text)
		size := e.Compile("x1", "x2", "y").Len()
		if second := e.Derivative("y").Derivative("y").Compile("x1", "x2", "y").Len(); second > 20*size {
			t.Errorf("%s: %d steps have a second derivative of %d", form, size, second)
		}
		if n := len(e.Bind(map[string]float64{"y": 0.7}).Interfaces()); n > MaxDepth*maxBranches {
			t.Errorf("%s: %d interfaces", form, n)
		}
	}
}
