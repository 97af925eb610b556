package problem

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func instance(t testing.TB, s Statement) *Instance {
	t.Helper()
	p := mustNew(t, s)
	return p.At(p.Middle())
}

func TestCasesOfAFamily(t *testing.T) {
	p := mustNew(t, stated("Gamma=3e-5..0.3; Params=a=0.1..0.7,fixed=2,b=-1..1; Target=a*x1+fixed*b*gamma"))
	if !p.Family() || p.NumVarying() != 3 || !p.Linear() || p.Bounded() || mustNew(t, Paper()).Family() {
		t.Fatalf("misread: %+v", p)
	}
	if c := p.CaseAt([]float64{0, 1, 0}); c.Gamma != 3e-5 || !slices.Equal(c.Params, []float64{0.7, 2, -1}) {
		t.Errorf("got %v", c)
	}
	c := p.CaseAt([]float64{1, 0, 1})
	if c.Gamma != 0.3 || !slices.Equal(c.Params, []float64{0.1, 2, 1}) || math.Abs(p.At(c).Target(1, 0)-0.7) > 1e-15 {
		t.Errorf("got %v", c)
	}
	if c := p.Middle(); math.Abs(c.Gamma-3e-3) > 1e-17 || c.Params[2] != 0 {
		t.Errorf("the middle is %v", c)
	}
}

func TestControlLaw(t *testing.T) {
	in := instance(t, stated("Gamma=0.5; Reaction=(2+x1)*y^3; Lower=x2; Upper=4"))
	if got := []float64{in.Control(0, -1, -9), in.Control(0, -1, 1), in.Control(0, -1, 9)}; !slices.Equal(got, []float64{-1, 2, 4}) {
		t.Errorf("the controls are %v", got)
	}
	if in := instance(t, Paper()); in.Lower != nil || in.Upper != nil {
		t.Error("the paper's problem has a bound")
	}
}

func TestOnlyInterfacesThatCrossTheDomainAreKept(t *testing.T) {
	for changes, want := range map[string]int{
		"": 1, "Target=x1>2": 0, "Target=x1>=-1": 0, "Source=x1<0; Upper=9+abs(x2); Reaction=y*(x2>0.5)": 3,
		"Target=abs(x1-0.3)<1e-6": 2, "Target=(x1-0.31)^2+(x2+0.2)^2<1e-10": 1, "Boundary=abs(x2)": 1,
		"Target=x1+x2>1; Domain=" + lShape:                 0,
		"Target=x2>=x1/3; Domain=polygon(0,0, .3,.1, 0,1)": 0,
		"Target=x1^2+x2^2<=1; Domain=disc(0,0,1)":          0,
	} {
		if got := len(instance(t, stated(changes)).Interfaces); got != want {
			t.Errorf("%s: %d interfaces, want %d", changes, got, want)
		}
	}
}

func TestBaseState(t *testing.T) {
	for changes, want := range map[string]float64{
		"Boundary=293.15": 293.15, "Boundary=x1^2": 2.0 / 3, "Boundary=x1>0.3137": (2 + 2*0.6863) / 8, "Boundary=x1>=1": 0.25,
		"Boundary=x1^2; Domain=disc(0,0,2) - disc(0,0,1)": 1.5,
	} {
		if got := instance(t, stated(changes)).BaseState(); math.Abs(got-want) > 1e-10 {
			t.Errorf("%s: the mean is %v, want %v", changes, got, want)
		}
	}
}

func TestBoundaryBreaks(t *testing.T) {
	for changes, want := range map[string][][2]float64{
		"Boundary=sin(x1)":                                 nil,
		"Boundary=abs(x1-0.3)":                             {{0.3, -1}, {0.3, 1}},
		"Boundary=293+max(x1,0)^2":                         {{0, -1}, {0, 1}},
		"Boundary=x1>=1":                                   {{1, -1}, {1, 1}},
		"Boundary=abs(x1)":                                 {{0, -1}, {0, 1}},
		"Boundary=x1>=0":                                   {{0, -1}, {0, 1}},
		"Boundary=max(x1-0.3,0)^2":                         {{0.3, -1}, {0.3, 1}},
		"Boundary=abs(x1)<0.5 && x2>0":                     {{0.5, 1}, {-0.5, 1}},
		"Boundary=abs(x1-0.3)<1e-5 && x2>0":                {{0.30001, 1}, {0.29999, 1}},
		"Boundary=atan2(x2,x1); Domain=disc(0,0,1)":        {{-1, 0}},
		"Boundary=sin(3*atan2(x2,x1)); Domain=disc(0,0,1)": nil,
	} {
		got := instance(t, stated(changes)).BoundaryBreaks()
		missing := func(q [2]float64) bool {
			return !slices.ContainsFunc(got, func(p geometry.Point) bool { return p.Sub(place(q[:])).Norm() < 1e-9 })
		}
		if len(got) != len(want) || slices.ContainsFunc(want, missing) {
			t.Errorf("%s: got %v, want %v", changes, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	p := mustNew(t, stated("Gamma=1e-3..1; Reaction=y^3; Upper=top; Params=top=1..5"))
	got := strings.Join(p.Describe(), "\n")
	for _, want := range []string{"−Δy + c = u in Ω", "u ≤ u_b", "y_d = 3*(x1>=0)", "c   = y^3", "top = 1..5", "γλ₁² = 0.024..24"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func TestListsOfSeveralLinesKeepTheirSeparators(t *testing.T) {
	s := Paper()
	s.Define, s.Params = "k=2 # a comment\nh=3", "a=1..2 # one, two\nb=2..3"
	s.Walls, s.Zones = "all: flux=0\n top: flux=-h*(y-a)", "left: x1<0\n right: x1>0"
	s.Target = "k*b"
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(p.Describe(), "\n")
	for _, want := range []string{"k=2; h=3", "all: flux=0; top: flux=-h*(y-a)", "left: x1<0; right: x1>0"} {
		if !strings.Contains(got, want) {
			t.Errorf("the summary lacks %q:\n%s", want, got)
		}
	}
	if want := "a=1..2,b=2..3"; p.Statement.Params != want {
		t.Errorf("a model would save its parameters as %q, want %q", p.Statement.Params, want)
	}
}
