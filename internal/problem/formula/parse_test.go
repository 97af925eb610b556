package formula

import (
	"math"
	"strings"
	"testing"
)

func mustParse(t testing.TB, text string) *Expr {
	t.Helper()
	e, err := Parse(text, "x1", "x2", "y", "mu")
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

func TestFormulasReadAsOnPaper(t *testing.T) {
	const x1, x2 = 0.25, -3.0
	for text, want := range map[string]float64{
		"-x2^2": -9, "-x2**2": -9, "2^-1": 0.5, "2^3^2": 512, "2^-x2^2*512": 1, "2^-1*3": 1.5, "-2^2": -4,
		"1/2": 0.5, "1/2*x2": -1.5, "1/2/4": 0.125, "1-2-3": -4, "2*-x2": 6, "--x2": -3, "+x1": x1, "x2^3": -27,
		"0<x1<0.5": 1, "0<x1<0.2": 0, "0.3<x1<0.5": 0, "1>x1>=0.25>x2": 1, "x2<-1": 1, "x1==0.25": 1, "x1!=0.25": 0,
		"3*(x1>=0)": 3, "(x1>0)+(x2<0)": 2, "-(x1>0)": -1, "1+x1>1": 1, "(0.3<x1)<0.5": 1,
		"x1>0 && x2>0": 0, "x1>0 || x2>0 && x1<0": 1, "x1>0 and x2<0": 1, "!(x1>0)": 0, "2 && 3": 1,
		"x1>0 ? 1 : 2": 1, "x1<0?.5:.75": 0.75, "x1<0 ? 1 : x2<0 ? 2 : 3": 2, "x2>0 ? log(x2) : 7": 7, "x2>0 && log(x2)<1": 0,
		".5": 0.5, "5.": 5, "1./4": 0.25, "1e-3": 1e-3, "1E+2": 100, "1_000": 1000, "0b11": 3, "1e05": 1e5, "00.5": 0.5, "2.5e1*x1": 6.25,
		"X1+SIN(Pi/2)": 1.25, "−x1": -x1, "2×x2²": 18, "x₁ ≤ π": 1, "\tx1\u00a0+\n1 ": 1.25,
		"2²³": 1 << 23, "x1⁻¹": 4, "10⁻³": 1e-3, "x2⁴": 81, "-x2²": -9, "2^x2²": 512, "1e3²": 1e6, "2²⁺¹": 8, "x1²/2": 1.0 / 32, "(x2²)^3": 729,
		"!(x1>0)+2": 2, "3*!(x1<0)": 3, "(!(x1<0))*3": 3, "not (x1>0) or x2<0": 1, "(x1>0) != (x2>0)": 1, "(x1>0)*(x2>0) or x1>1": 0,
		"x1>0 ? x2>0 ? 1 : 2 : 3": 2, "x1<0 ? 1 : 2+3": 5,
		"min(x1,x2)": x2, "max(x2,x1,0)": x1, "abs(x2)": 3, "sqrt(x1)": 0.5, "x1^0.5": 0.5, "x1^-1.5": 8,
		"exp(log(x1))": x1, "tan(pi*x1)": 1, "cos(4*pi*x1)": -1, "tanh(x2)": math.Tanh(x2), "atan2(x1,-x1)": 0.75 * math.Pi,
	} {
		if got := mustParse(t, text).Func()(x1, x2, 0); !(math.Abs(got-want) <= 1e-15*math.Abs(want)) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestUndefinedValuesAreNotHiddenByComparisons(t *testing.T) {
	for _, text := range []string{"sqrt(x1)<1", "log(x1)==0", "sqrt(x1)>1 ? 1 : 2", "max(sqrt(x1),0)", "!(sqrt(x1)<1)"} {
		if got := mustParse(t, text).Func()(-1, 0, 0); !math.IsNaN(got) {
			t.Errorf("%s = %v at x1 = -1, want NaN", text, got)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	nestedChains := strings.Repeat("0<(", 60) + "x1" + strings.Repeat(")<1", 60)
	for _, c := range []struct{ text, position, advice string }{
		{"1+2x1", "position 3 ", "2*x1"},
		{"0.5x1", "position 1 ", "2*x1"},
		{"10x1", "position 1 ", "2*x1"},
		{"0x1", "position 1 ", "with *"},
		{"2 x1", "position 3 ", "operator"},
		{"2(x1+1)", "position 2 ", "operator"},
		{"(x1)(x2)", "position 5 ", "operator"},
		{"x1(1-x1)", "position 1 ", "x1*(…)"},
		{"sin(x)", "position 5 ", "coordinates are x1 and x2"},
		{"x1+y", "position 4 ", "coordinates are x1 and x2"},
		{"π*π*gama", "position 5 ", "did you mean gamma"},
		{"sqr(x1)", "position 1 ", "did you mean sqrt"},
		{"ln(x1)", "position 1 ", "log(a)"},
		{"e^x1", "position 1 ", "exp(a)"},
		{"1+sin", "position 3 ", "sin(…)"},
		{"1+sin(x1,x2)", "position 3 ", "1 argument, not 2"},
		{"abs()", "position 1 ", "1 argument, not 0"},
		{"min(x1)", "position 1 ", "2 or more"},
		{"atan2(x1)", "position 1 ", "2 arguments"},
		{"0,5", "position 2 ", "decimals"},
		{"x1=0", "position 3 ", "=="},
		{"|x1|", "position 1 ", "abs"},
		{"1+|x1|", "position 3 ", "abs"},
		{"x1>0 & x2>0", "position 6 ", "&&"},
		{"(x1>0) | (x2>0)", "position 8 ", "|| for or"},
		{"x1>0 | max(x1,x2)>0", "position 6 ", "|| for or"},
		{"(x1>0) & (x2>0)", "position 8 ", "&&"},
		{"x1>0 != x2>0", "position 6 ", "either (x1>0) != (x2>0) or x1>0 && 0 != x2 && x2>0"},
		{"x1>0 + x2>0", "position 6 ", "either (x1>0)+(x2>0) or x1>(0 + x2)>0"},
		{"0<x1 * -1<x2", "position 6 ", "either (0<x1)*(-1<x2) or"},
		{"2*(x1>0 == x2>0)", "position 9 ", "either (x1>0) == (x2>0) or"},
		{"x1==x2==0", "position 7 ", "either (x1==x2) == 0 or x1==x2 && x2==0"},
		{"max(0, x1<x2>0.5)", "position 13 ", "either (x1<x2) > 0.5 or x1<x2 && x2>0.5"},
		{"!(x1>0)*3", "position 1 ", "either (!(x1>0))*3 or !((x1>0)*3)"},
		{"not x1>0", "position 1 ", "either (not x1)>0 or not(x1>0)"},
		{"x2>0 && !x1>0", "position 9 ", "two ways"},
		{"not (x1>0)+1", "position 1 ", "two ways"},
		{"x1>0 and 5 or 2", "position 6 ", "c ? a : b"},
		{"x1²^3", "position 4 ", "(a²)^3"},
		{"x1² ³", "position 5 ", "(a²)^3"},
		{"x1²3", "position 4 ", "operator"},
		{"sin²(x1)", "position 5 ", "operator"},
		{"2₁", "position 1 ", "subscript"},
		{"010", "position 1 ", "octal"},
		{"min(x1, 1,000)", "position 11 ", "thousands"},
		{"1/2 x1", "position 5 ", "operator"},
		{"1/2π", "position 4 ", "operator"},
		{"3!", "position 2 ", "factorial"},
		{"x1//2", "position 3 ", "single /"},
		{"x1.^2", "position 3 ", "with ^"},
		{"x1%2", "position 3 ", "mod(a, b)"},
		{"sin(x1", "position 4 ", "never closed"},
		{"x1)", "position 3 ", "closes nothing"},
		{"x1+", "position 4 ", "ends too early"},
		{"x1>0?1", "position 7 ", "c ? a : b"},
		{"x1+*2", "position 4 ", "missing"},
		{"x1 @ 2", "position 4 ", "character"},
		{"2*1e999", "position 3 ", "1e308"},
		{"np.sin(x1)", "position ", "not part of a formula"},
		{"x1?:1", "position ", "not part of a formula"},
		{" ", "", "nothing is given"},
		{strings.Repeat("x1+", MaxLength), "", "limit is 10000"},
		{strings.Repeat("(", 101) + "1" + strings.Repeat(")", 101), "position 101 ", "100 deep"},
		{nestedChains, "", "more than 10000"},
	} {
		_, err := Parse(c.text, "x1", "x2", "gamma")
		if err == nil || !strings.Contains(err.Error(), c.position) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%.40s: got %v; want %q and %q", c.text, err, c.position, c.advice)
		}
	}
}

func TestBindFolds(t *testing.T) {
	e := mustParse(t, "mu>1 ? mu^2*x1 : x2")
	if got := e.Bind(map[string]float64{"mu": 3}).String(); got != "9*x1" || !e.Uses("mu") {
		t.Errorf("bound to %s, leaving %s", got, e)
	}
	if v, ok := e.Bind(map[string]float64{"mu": 0, "x2": 5}).Constant(); !ok || v != 5 {
		t.Errorf("got %v, %v; want the constant 5", v, ok)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"3*(x1>=0)", "-x1^2", "0<x1<.5 ? sin(π*x2) : y³", "max(abs(x1),abs(x2))<sqrt(x1/x2)", "2x1", "1/0", "mod(x1,2)-ceil(x2)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text, "x1", "x2", "y")
		if err != nil {
			return
		}
		e.Derivative("y").Derivative("y").Func()(0.3, -0.7, 2)
		e.Interfaces()
		if len(text) < MaxDepth { // printing may add brackets
			if again := mustParse(t, e.String()); again.String() != e.String() {
				t.Errorf("%s is read back as %s", e, again)
			}
		}
	})
}

func BenchmarkFunc(b *testing.B) {
	f := mustParse(b, "3*((x1-0.2)^2+x2^2<0.25)").Func()
	for b.Loop() {
		f(0.3, 0.1, 0)
	}
}
