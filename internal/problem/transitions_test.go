package problem

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func family(t *testing.T, params, target string) *Problem {
	t.Helper()
	s := Paper()
	s.Domain, s.Params, s.Target = "rect(0,1,0,1)", params, target
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func transitionsOf(t *testing.T, p *Problem) []Transition {
	t.Helper()
	found, err := p.Transitions(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// Each shape lies at C and is W wide. One of the cases across it must show it, at the place (0.3, 0.6).
func TestNarrowFeaturesAreCrossedHoweverTheyAreWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []string{
		"exp(-((mu-C)/W)^2)", "2^(-(mu-C)*(mu-C)/W^2)", "exp(-(mu*mu-2*C*mu+C*C)/W^2)", "W^2/(W^2+(mu-C)^2)", "W/(abs(mu-C)+W)",
		"1-tanh((mu-C)/W)^2", "(tanh((mu-C+W)*9/W)-tanh((mu-C-W)*9/W))/2", "1/(1+exp((abs(mu-C)-W)*9/W))", "((1+cos(mu-C))/2)^(1/W^2)",
		"abs(mu-C)<W", "mu>C-W && mu<C+W", "(mu>C-W)-(mu>C+W)", "(mu-C)^2<W^2 ? 1 : 0", "mu==C", "!(mu!=C)", "mu-C ? 0 : 1",
		"max(0,1-abs(mu-C)/W)", "(abs(mu-C-W)+abs(mu-C+W)-2*abs(mu-C))/(2*W)",
		"(sqrt((mu-C-W)^2+1e-14)+sqrt((mu-C+W)^2+1e-14)-2*sqrt((mu-C)^2+1e-14))/(2*W)",
		"exp(-((mu-C)^2+(x1-0.3)^2+(x2-0.6)^2)/W^2)", "(mu-C)^2+(x1-0.3)^2<W^2", "abs(x1-0.3-mu+C)<W && abs(x1-0.3)<W",
		"exp(-((mu-C)*(x1-0.8)/W)^2)", "exp(-((mu-C)^2+(b-C)^2)/W^2)", "abs(mu+b-1-C)<W", "(abs(mu-C)<W)*(abs(b-C)<W)", "mu==C && b==C",
	} {
		c, w := 0.1+0.8*rng.Float64(), math.Pow(10, -2.5-2*rng.Float64())
		shape = strings.NewReplacer("C", fmt.Sprintf("%.4f", c), "W", fmt.Sprintf("%.6f", w)).Replace(shape)
		p, alone := family(t, "mu=0..1,b=0..1", "1000*sin(3*mu*x1+b)+0.01*("+shape+")"), family(t, "mu=0..1,b=0..1", "1e-30*(mu+b)+("+shape+")")
		if !slices.ContainsFunc(transitionsOf(t, p), func(f Transition) bool {
			return slices.ContainsFunc(f.Cases[:], func(c Case) bool { return alone.At(c).Target(0.3, 0.6) > 0.5 })
		}) {
			t.Errorf("no case shows %s", shape)
		}
	}
}

func TestWhatMovesOrIsSmoothIsNoTransition(t *testing.T) {
	for _, target := range []string{
		"(x1>a)*(x2>b)", "exp(-((x1-a)^2+(x2-b)^2)/1e-4)", "(x1-0.5)^2+(x2-b)^2<(0.1+0.3*a)^2", "a*(x1>0.5)+b",
		"a*sin(3*b*x1+a)*exp(b*x2)+a/(1+b+x1)", "tanh((x1-a)/0.01)+abs(x2-b)", "x2<0.5 ? (x1<0.3 ? a : (x1<0.6 ? b : 0.36)) : 1",
		"(1+3*a)*exp(-((x1-0.5)^2+(x2-0.25-b/2)^2)/0.01)",
	} {
		if found := transitionsOf(t, family(t, "a=0..1,b=0..1", target)); len(found) > 0 {
			t.Errorf("%s: %+v", target, found[0])
		}
	}
}

func TestEveryDatumIsSearchedAlongGammaToo(t *testing.T) {
	for setting, change := range map[string]func(*Statement){
		"PINN_TARGET":   func(s *Statement) { s.Target = "1+(gamma>0.003)" },
		"PINN_SOURCE":   func(s *Statement) { s.Source = "(x1-0.5)*(gamma-0.003)>0" },
		"PINN_BOUNDARY": func(s *Statement) { s.Boundary = "gamma<=0.003 ? x1 : x2" },
		"PINN_LOWER":    func(s *Statement) { s.Lower = "gamma>=0.003" },
		"PINN_UPPER":    func(s *Statement) { s.Upper = "2+(gamma>0.003)" },
		"PINN_REACTION": func(s *Statement) { s.Reaction = "y^3*(gamma>0.003)" },
	} {
		s := Paper()
		s.Gamma = "1e-8..1"
		change(&s)
		p, err := New(s)
		if err != nil {
			t.Fatal(err)
		}
		if found := transitionsOf(t, p); len(found) == 0 || found[0].Setting != setting || !found[0].Jump() || found[0].Place() != 0.003 {
			t.Errorf("%s: %+v", setting, found)
		}
	}
}

func TestCasesAcrossAJumpHaveOtherParametersThatShowIt(t *testing.T) {
	straight := transitionsOf(t, family(t, "a=0..1,b=-1..1", "1+max(b-0.6,0)*(a>0.7)"))[0]
	if straight.Cases[2].Params[1] < 0.7 || straight.Oblique {
		t.Errorf("%+v", straight)
	}
	for _, f := range transitionsOf(t, family(t, "a=0..1,b=0..1", "1+(a+b>1.7)")) {
		if !f.Oblique {
			t.Errorf("%+v is not oblique", f)
		}
	}
}

func TestSplitRangesCoverAllButTheJumpsAndHoldNothingAbrupt(t *testing.T) {
	abrupt := func(f Transition) bool { return f.Step < 1.0/400 && f.Bend > 1e-3 }
	for target, jumps := range map[string]int{"1+(mu>0.475)": 1, "1+(mu==0)+(3*mu>1)": 2, "1/(abs(mu-0.3)+1e-5)": 0, "1+exp(-((mu-0.3)/1e-4)^2)": 0} {
		p := family(t, "mu=-1..2", target)
		pieces, err := p.Split(t.Context(), p.Params[0], abrupt)
		if err != nil || len(pieces) < 2 || pieces[0].Low != -1 || pieces[len(pieces)-1].High != 2 {
			t.Fatalf("%s: %v, %v", target, pieces, err)
		}
		for i, piece := range pieces {
			if slices.ContainsFunc(transitionsOf(t, family(t, fmt.Sprintf("mu=%v..%v", piece.Low, piece.High), target)), abrupt) {
				t.Errorf("%s is abrupt in %v", target, piece)
			}
			if i > 0 && piece.Low != pieces[i-1].High {
				if jumps--; piece.Low-pieces[i-1].High > 1e-7 {
					t.Errorf("%s: a gap in %v", target, pieces)
				}
			}
		}
		if jumps != 0 {
			t.Errorf("%s: %v", target, pieces)
		}
	}
	p := family(t, "mu=0..1", "2+sin(1e6*mu)")
	if pieces, err := p.Split(t.Context(), p.Params[0], abrupt); pieces != nil || err != nil {
		t.Errorf("a fast oscillation was split into %v, %v", pieces, err)
	}
}

func TestTheSearchForTransitionsStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := family(t, "mu=0..1", "mu>0.5").Transitions(ctx); err == nil {
		t.Error("no error")
	}
}

func TestAGuardIsNoPartThatTheSolutionFollows(t *testing.T) {
	for _, target := range []string{"a>0 ? a*x1 : 0", "(a==0.3 ? 1 : sin(a-0.3)/(a-0.3))*x1", "abs(a-0.3)<1e-6 ? x1 : x1*sin(a-0.3)/(a-0.3)"} {
		for _, found := range transitionsOf(t, family(t, "a=0..1", target)) {
			if found.Part != nil && found.Values == (Range{0, 1}) && !strings.Contains(found.Part.String(), "?") {
				t.Errorf("%s: %s would be an input", target, found.Part)
			}
		}
	}
}

func TestOnePeakSplitsARangeInThree(t *testing.T) {
	p := family(t, "a=0..1", "x1*exp(-((a-0.37)/0.0005)^2)")
	pieces, err := p.Split(t.Context(), p.Params[0], func(u Transition) bool { return u.Bend > 1e-2 })
	if err != nil || len(pieces) != 3 || !pieces[1].Contains(0.369) || !pieces[1].Contains(0.371) {
		t.Errorf("%v, %v", pieces, err)
	}
}
