package problem

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func evolving(change func(*Statement)) Statement {
	s := Statement{Domain: "rect(0,1,0,1)", Gamma: "1e-3", Target: "x1>0.5", Duration: "2", Initial: "0"}
	change(&s)
	return s
}

func TestTimeIsRefusedByName(t *testing.T) {
	for want, change := range map[string]func(*Statement){
		"PINN_TARGET: it uses the time t":           func(s *Statement) { s.Duration, s.Initial, s.Target = "", "", "t*x1" },
		"PINN_DEFINE: it uses the time t":           func(s *Statement) { s.Duration, s.Initial, s.Define = "", "", "a=t" },
		"PINN_WALLS: it uses the time t":            func(s *Statement) { s.Duration, s.Initial, s.Walls = "", "", "top: flux=t" },
		"PINN_INITIAL has no meaning":               func(s *Statement) { s.Duration = "" },
		"PINN_INITIAL: it is not set":               func(s *Statement) { s.Initial = "" },
		"PINN_DURATION: it is -1":                   func(s *Statement) { s.Duration = "-1" },
		"PINN_DURATION: it must be one number":      func(s *Statement) { s.Duration = "1..2" },
		"PINN_DURATION: it is 1e+12":                func(s *Statement) { s.Duration = "1e12" },
		"PINN_DURATION: the data switch over":       func(s *Statement) { s.Source = "sin(1000*t)>0" },
		"rename the parameter":                      func(s *Statement) { s.Params, s.Source = "t=1..2", "t" },
		"PINN_CAPACITY: ρ = ":                       func(s *Statement) { s.Capacity = "x1-0.5" },
		"PINN_CAPACITY: it cannot vary in time":     func(s *Statement) { s.Capacity = "1+t" },
		"PINN_DIFFUSION: it cannot vary in time":    func(s *Statement) { s.Diffusion = "1+t" },
		"PINN_CONTROL: it cannot vary in time":      func(s *Statement) { s.Control = "x1<t" },
		"PINN_OBSERVE: it cannot vary in time":      func(s *Statement) { s.Observe = "t" },
		"a zone cannot vary in time":                func(s *Statement) { s.Zones = "a: x1<t" },
		"PINN_FINAL_OBSERVE: it weighs":             func(s *Statement) { s.FinalObserve = "x1<0.5" },
		"PINN_SOURCE: the formula is infinite at t": func(s *Statement) { s.Source = "1/(t-1)" },
		"sensors cannot be read over time":          func(s *Statement) { s.Sensors = "a.csv" },
	} {
		if _, err := New(evolving(change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatTimeAllows(t *testing.T) {
	for name, change := range map[string]func(*Statement){
		"a parameter t":       func(s *Statement) { s.Duration, s.Initial, s.Params, s.Diffusion = "", "", "t=1..2", "t" },
		"insulated all round": func(s *Statement) { s.Walls = "all: flux=0" },
		"a runaway":           func(s *Statement) { s.Reaction = "-100*y" },
		"the end alone":       func(s *Statement) { s.Target, s.FinalTarget, s.FinalObserve = "", "t*x1", "x2<0.5" },
		"a family": func(s *Statement) {
			s.Params, s.Source, s.Walls = "a=0.5..1", "t<a", "top: y=(x1>=0)*t; left: flux=u*t"
		},
		"zones": func(s *Statement) { s.Zones, s.Upper, s.Velocity = "a: x1<0.3", "1+t*x1", "t, 1" },
	} {
		p, err := New(evolving(change))
		if err != nil {
			t.Fatal(name, err)
		}
		in := p.At(p.Middle())
		if _, err := p.Transitions(t.Context()); err != nil || p.Describe() == nil || !(in.LayerWidth() > 0) || math.IsNaN(in.BaseState()) {
			t.Error(name, err, in.LayerWidth(), in.BaseState())
		}
	}
}

func TestEvolutionFindsWhatHappensAtAnyTime(t *testing.T) {
	p, err := New(evolving(func(s *Statement) {
		s.Source, s.Target = "(t<0.1)*disc(0.3,0.3,0.01) + exp(-((t-1.7)/1e-4)^2)*x1", "min(t, 1.5)*x2 + (sin(pi*t)>0) + (t-0.5)*(t>0.5)"
	}))
	if err != nil {
		t.Fatal(err)
	}
	in := p.At(p.Middle())
	if want := []Instant{{0.1, true}, {0.5, false}, {1, true}, {1.5, false}}; !slices.Equal(in.Evolution.Breaks, want) {
		t.Errorf("breaks %v, want %v", in.Evolution.Breaks, want)
	}
	if knots := in.Evolution.Knots(); !slices.ContainsFunc(knots, func(t float64) bool { return math.Abs(t-1.7) < 2e-4 }) {
		t.Errorf("the knots %v miss the pulse", knots)
	}
	if spots := in.Spots(); len(in.Interfaces) != 1 || len(in.Borders()) == 0 || len(spots) != 1 || spots[0].Centre.Sub(geometry.Point{X1: 0.3, X2: 0.3}).Norm() > 0.01 {
		t.Errorf("%d interfaces, borders %v and spots %v miss the early disc", len(in.Interfaces), in.Borders(), spots)
	}
	if got := in.Evolution.Snapshot(0.25).Target(0, 1); got != 1.25 {
		t.Errorf("the target is %g, want 1.25", got)
	}
}

func TestAZoneObeysABoundThatHoldsOnAPartOfItForAWhile(t *testing.T) {
	for upper, want := range map[string][3]float64{ // at t = 0.05, 0.15 and 1
		"x1<0.1 && 0.1<t<0.2 ? 0 : 6":                         {6, 0, 6},
		"x1<0.1 && t<0.1 ? 2 : x1>0.45 && t<0.2 ? 3 : 6":      {2, 3, 6},
		"6 - (x2>0.9)*4*exp(-((t-0.15)/1e-3)^2) - (t>0.5)*x1": {6, 2, 5.5},
	} {
		p := mustNew(t, evolving(func(s *Statement) { s.Zones, s.Upper = "a: x1<=0.5", upper }))
		for k, time := range []float64{0.05, 0.15, 1} {
			if got := p.Snapshots().Value(p.Zones[0].Upper, p.Middle().At(time)); math.Abs(got-want[k]) > 1e-6 {
				t.Errorf("%s is %g at t = %g, want %g", upper, got, time, want[k])
			}
		}
	}
	moving := evolving(func(s *Statement) { s.Zones, s.Upper = "a: x1<=0.5", "6 + (0.1<t<0.4)*(x1-t)^2" })
	if _, err := New(moving); err == nil || !strings.Contains(err.Error(), "is tightest moves") {
		t.Errorf("got %v", err)
	}
}

func TestAControlThatIsOffAtHalfTimeKeepsItsScale(t *testing.T) {
	spread := func(flux string) float64 {
		return mustNew(t, evolving(func(s *Statement) { s.Walls = "left: flux=" + flux })).Equivalent.Spread
	}
	for _, flux := range []string{"25*u*(t<0.3)", "25*u*sin(pi*t)", "25*u*exp(-50*t)"} {
		if share := spread(flux) / spread("25*u"); share < 0.1 || share > 1 {
			t.Errorf("%s counts as %g of a control that is always on", flux, share)
		}
	}
}
