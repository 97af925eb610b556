package problem

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// The fuzzer itself fails an input that panics, or that gets no answer within ten seconds.

var namesItsSetting = regexp.MustCompile(`^PINN_[A-Z_]+((, | and )PINN_[A-Z_]+)*: [^\n]+$`)

// tryNew returns nil for a statement that is refused. It checks what holds for every statement.
func tryNew(t *testing.T, s Statement) *Problem {
	t.Helper()
	p, err := New(s)
	restored, restoreErr := Restore(s)
	if err != nil {
		if !namesItsSetting.MatchString(err.Error()) {
			t.Fatalf("the refusal is not one line that names its setting: %q", err)
		}
		return nil
	}
	if restoreErr != nil || understood(restored) != understood(p) {
		t.Fatalf("a saved model would not open as the same problem: %v", restoreErr)
	}
	in := p.At(p.Middle())
	if x := p.Domain.Incentre(); !finite(in.Target.at(x)) || !finite(in.BaseState()) || !(p.Equivalent.Gamma() > 0) || p.Describe() == nil {
		t.Fatalf("the target is %g, the base state %g, and γ's factor %g", in.Target.at(x), in.BaseState(), p.Equivalent.Gamma())
	}
	return p
}

// understood is all that a run's identity takes from a problem's formulas, but for the letter case of its zones.
func understood(p *Problem) string {
	text := fmt.Sprintln(p.Domain, p.inputs())
	for _, d := range Data() {
		text += fmt.Sprintln(d.Setting, strings.ToLower(d.Understood(p)))
	}
	return text
}

var smallLetter = regexp.MustCompile(`[a-z]`)

// respellings leave the meaning of a list of definitions, parameters, clauses or zones as it is.
var respellings = []func(list string) string{
	func(list string) string { return smallLetter.ReplaceAllStringFunc(list, strings.ToUpper) },
	func(list string) string {
		return strings.ReplaceAll(list, ";", "\u00a0; # a: u=1; top: target=2\r\n\t")
	},
	func(list string) string { return "\n;" + strings.ReplaceAll(list, "\n", "\r\n") + " ;\n" },
}

// checkList respells one list of the statement, and returns the problem or nil.
func checkList(t *testing.T, s *Statement, list *string, choice uint8) *Problem {
	t.Helper()
	p, typed := tryNew(t, *s), *list
	*list = respellings[int(choice)%len(respellings)](formula.Uncommented(typed))
	if again, err := New(*s); (err == nil) != (p != nil) || p != nil && understood(again) != understood(p) {
		t.Fatalf("%q is another problem than %q: %v", *list, typed, err)
	}
	*list = typed
	return p
}

// setting returns a stationary problem, one over time or a family, in a domain with one of three kinds of walls.
func setting(choice uint8) Statement {
	s := Statement{Gamma: "1e-3", Target: "1", Domain: [...]string{"rect(-1,1,-1,1)", "disc(0,0,1) - disc(0.5,0,0.2)", lShape}[choice/9%3]}
	switch choice / 3 % 3 {
	case 1:
		s.Duration, s.Initial = "2", "0"
	case 2:
		s.Params, s.Target = "a=1..2,b=0.5", "a*b"
	}
	return s
}

// Choices of a setting. Adding 1 or 2 chooses another respelling.
const inTime, inFamily, inRing, inL uint8 = 3, 6, 9, 18

func FuzzDefinitions(f *testing.F) {
	f.Add("k=167; d=0.005\ncore=disc(0,0,0.1), hot = core ? k*d : 0 # in K", "hot*x1", uint8(0))
	f.Add("T₁=20\nT₂ = T₁ +\n 5; loss=10*(y-T₂)", "t₂*polygon((0,0),(1,0),(0,1))", uint8(1))
	f.Add("on=mod(t,0.5)<0.2; ramp=min(20+t/10, 80); floor=3", "on*ramp + floor(floor*t)", inTime+2)
	f.Add("c=a*b; left=x1<c-1 or x2>0", "left ? c² : -c", inFamily+1)
	f.Add("k=m; m=1;; f(x)=u", "k", inL)
	f.Fuzz(func(t *testing.T, define, source string, choice uint8) {
		s := setting(choice)
		s.Define, s.Source = define, source
		p := checkList(t, &s, &s.Define, choice)
		if p == nil {
			return
		}
		s.Define, s.Source = "", p.Source.Formula.String()
		if strings.Count(s.Source, "(") >= formula.MaxDepth || len(s.Source) > formula.MaxLength {
			return
		}
		if written, err := New(s); err != nil || understood(written) != understood(p) {
			t.Fatalf("written out as %q, it is another problem: %v", s.Source, err)
		}
	})
}

func FuzzWalls(f *testing.F) {
	f.Add("all: flux=0; left: y=100; top, right: flux=-25*(y-20); bottom where x1<0.5: flux=u; top: target=60", uint8(0))
	f.Add("Top : Flux = x1>0 ? -5.67e-8*(y^4-300^4) : 0, target=2 # hot\nleft,right:\n y=abs(x2)", uint8(1))
	f.Add("left: flux=u*(t<0.3); top: y=(x1>=0)*mod(t,0.5); right: flux=-y*sin(pi*t)", inTime+2)
	f.Add("outer where x2>b: flux=a*(u-y); holes: y=a", inRing+inFamily+1)
	f.Add("rim where disc(1,0,0.5) || x2<-0.5: flux=1-y; hole1: flux=0, target=t", inRing+inTime)
	f.Add("side1, side4: flux=u; side2 where x2: y=0,5", inL+2)
	f.Fuzz(func(t *testing.T, walls string, choice uint8) {
		s := setting(choice)
		s.Walls = walls
		p := checkList(t, &s, &s.Walls, choice)
		if p == nil {
			return
		}
		if length := geometry.Length(p.Arcs(func(Condition) bool { return true })); math.Abs(length-p.Domain.Perimeter()) > 1e-9 {
			t.Errorf("the stretches are %g long, and the walls %g", length, p.Domain.Perimeter())
		}
		for _, c := range p.Conditions {
			if (c.Value.Formula == nil) == (c.Flux.Formula == nil) {
				t.Errorf("%s has the value %v and the flux %v", c.Name, c.Value.Formula, c.Flux.Formula)
			}
		}
	})
}

func FuzzZones(f *testing.F) {
	f.Add("west: x1<0; east: x1>0.5 ? 1 : 0", "", false, uint8(0))
	f.Add("a b: rect(-1,0,0,1) # long\nc: rect(0.5,1,0,1)", "x1<0 ? 4 : 6", false, uint8(1))
	f.Add("ring: disc(0,0,0.2) && !disc(0,0,0.1)", "a", false, inRing+inFamily+2)
	f.Add("a: x1<0; b: x1>=0", "x1<-0.5 && 0.1<t<0.2 ? 0 : 6", true, inTime+1)
	f.Add("a: x1<0; A: x1<1;; :", "1", true, inL)
	f.Fuzz(func(t *testing.T, zones, upper string, onWalls bool, choice uint8) {
		s := setting(choice)
		if s.Zones, s.Upper = zones, upper; onWalls {
			s.Walls = "outer: flux=u-y"
		}
		p := checkList(t, &s, &s.Zones, choice)
		if p == nil {
			return
		}
		for _, z := range p.Zones {
			if function(p.OnWalls(z.Where)).at(z.Inside) != 1 || !p.Domain.Contains(z.Inside) {
				t.Errorf("the zone %q does not hold its own point %v", z.Name, z.Inside)
			}
			if !(z.Rule().Size() > 0) {
				t.Errorf("the zone %q has the size %g", z.Name, z.Rule().Size())
			}
		}
	})
}

func FuzzNew(f *testing.F) {
	f.Add("1e-4..1", "mu=1..2", "mu*(x1>0)", "abs(x1)", "y^3", inL)
	f.Add("1", "", "exp(-x1^2/1e-5)/(2+x2)", "x1>=1", "y>1 ? y-1 : 0", inL)
	f.Add("1", "a=0..1; b=2 # in s", "a*(mod(t,0.5)<0.2)", "t<a ? x1 : b", "y*sin(t)", inTime+1)
	f.Fuzz(func(t *testing.T, gamma, params, target, boundary, reaction string, choice uint8) {
		s := setting(choice)
		s.Gamma, s.Params, s.Target, s.Boundary, s.Reaction = gamma, params, target, boundary, reaction
		if p := checkList(t, &s, &s.Params, choice); p != nil {
			in := p.At(p.Middle())
			for _, spot := range in.Spots() {
				if !p.Domain.Contains(spot.Centre) || !(spot.Radius > 0) {
					t.Errorf("there is a spot %v", spot)
				}
			}
		}
	})
}
