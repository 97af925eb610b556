package problem

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func zoned(domain, walls, zones string) Statement {
	return Statement{Domain: domain, Gamma: "1e-3", Target: "1", Walls: walls, Zones: zones}
}

const unitSquare = "rect(0,1,0,1)"

func TestZoneRulesHaveTheAreaAndCentre(t *testing.T) {
	for _, c := range []struct {
		domain, walls, zone string
		size, x1            float64
	}{
		{unitSquare, "", "rect(0.1,0.4,0.2,0.9)", 0.21, 0.25},
		{unitSquare, "", "disc(0.3,0.6,0.002)", math.Pi * 4e-6, 0.3},
		{unitSquare, "", "disc(0,0.5,0.25)", math.Pi / 32, 1 / (3 * math.Pi)},
		{unitSquare, "", "polygon(0.1,0.1, 0.7,0.2, 0.4,0.8)", 0.195, 0.4},
		{unitSquare, "", "(x1-0.5)^2/0.16 + (x2-0.4)^2/0.01 < 1", math.Pi * 0.04, 0.5},
		{unitSquare, "", "disc(0.1,0.1,0.003) || disc(0.5,0.43,0.003) || disc(0.9,0.8,0.003)", 27e-6 * math.Pi, 0.5},
		{unitSquare + " - disc(0.25,0.5,0.1)", "", "x1<0.5", 0.5 - math.Pi/100, 0.25},
		{unitSquare, "bottom: flux=u", "x1>0.3", 0.7, 0.65},
		{unitSquare, "bottom, top: flux=u", "rect(0.2,0.5,0,0.1)", 0.3, 0.35},
		{"disc(0,0,1)", "rim: flux=u-y", "x1>0", math.Pi, 2 / math.Pi},
	} {
		p, err := New(zoned(c.domain, c.walls, "a: "+c.zone))
		if err != nil {
			t.Errorf("%s: %v", c.zone, err)
			continue
		}
		r, centre := p.Zones[0].Rule(), 0.0
		for i, x := range r.Points {
			centre += r.Weights[i] * x.X1 / r.Size()
		}
		if math.Abs(r.Size()/c.size-1) > 2e-6 || math.Abs(centre-c.x1) > 1e-6 || function(p.OnWalls(p.Zones[0].Where)).at(p.Zones[0].Inside) != 1 {
			t.Errorf("%s: size %.9g and centre %.9g, want %.9g and %.9g; inside at %v", c.zone, r.Size(), centre, c.size, c.x1, p.Zones[0].Inside)
		}
	}
}

func tiles(n int) string {
	var zones []string
	for k := range n * n {
		i, j := k%n, k/n
		zones = append(zones, fmt.Sprintf("z%d: rect(%d/%d,%d/%[3]d,%[5]d/%[3]d,%[6]d/%[3]d)", k, i, n, i+1, j, j+1))
	}
	return strings.Join(zones, "\n")
}

func TestZonesThatTouchAreAccepted(t *testing.T) {
	for walls, all := range map[string][]string{
		"":               {tiles(8), "a, \"x\" (=1): x1<=x2; <b>: x1>=x2", "Core 1: disc(0.5,0.5,0.2); ring: disc(0.5,0.5,0.4) && !disc(0.5,0.5,0.2)", "a: x1<0.5 ? x2<0.2\n : x2<0.4\nb: x2>0.4;"},
		"bottom: flux=u": {"a: x1<=0.5; b: x1>=0.5"},
	} {
		for _, zones := range all {
			if p, err := New(zoned(unitSquare, walls, zones)); err != nil || len(p.Zones) < 2 {
				t.Errorf("%.60q: %v", zones, err)
			}
		}
	}
}

func TestARulesPointsLieInTheirOwnZone(t *testing.T) {
	p, err := New(zoned(unitSquare, "", tiles(3)))
	if err != nil {
		t.Fatal(err)
	}
	number := function(p.ZoneNumber())
	for i, z := range p.Zones {
		for _, x := range z.Rule().Points {
			if number.at(x) != float64(i+1) {
				t.Fatalf("%v is a point of zone %d, and lies in zone %g", x, i+1, number.at(x))
			}
		}
	}
}

func TestZonesAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		Statement
		want string
	}{
		{Statement{Zones: "a: x1<0.501; b: x1>0.5"}, `"a" and "b" overlap`},
		{Statement{Zones: "a: x2<0.5001; b: x2>0.5"}, `"a" and "b" overlap`},
		{Statement{Zones: "a: disc(0.3,0.3,0.2); b: disc(0.6,0.6,0.225)"}, `"a" and "b" overlap`},
		{Statement{Zones: "a: x1<0.6; b: x1>0.5", Walls: "top: flux=u"}, `"a" and "b" overlap`},
		{Statement{Zones: "a: x1<0.5; far: disc(3,3,1)"}, `"far": it is empty`},
		{Statement{Zones: "line: x1==0.5"}, `"line": it is empty`},
		{Statement{Zones: "low: x2<0.5", Walls: "top: flux=u"}, `"low": it is empty`},
		{Statement{Zones: "a: x1<0.5; A: x1>0.5"}, "given twice"},
		{Statement{Zones: "a: x1<0.5 b: x1>0.5"}, "put ;"},
		{Statement{Zones: "x1<0.5"}, "needs a name"},
		{Statement{Zones: "a: x1"}, "must be a condition"},
		{Statement{Zones: "a: x1<m", Params: "m=0.2..0.4"}, "cannot move with m"},
		{Statement{Zones: "a: x1<0.5", Control: "x2<0.5"}, "PINN_CONTROL"},
		{Statement{Zones: "a: x1<0.5", Lower: "x1", Upper: "x1+0.1"}, "no constant lies between"},
		{Statement{Zones: tiles(9)}, "the limit is 64"},
	} {
		c.Domain, c.Gamma, c.Target = unitSquare, "1e-3", "1"
		if _, err := New(c.Statement); err == nil || !strings.HasPrefix(err.Error(), "PINN_ZONES") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.Zones, err, c.want)
		}
	}
}

func TestAZoneHasTheTightestBounds(t *testing.T) {
	s := zoned(unitSquare, "", "a: disc(0.25,0.5,0.2); b: x1>0.5")
	s.Lower, s.Upper, s.Params = "x1+x2", "x1<=0.5 ? 3*m : 5+x2", "m=1..2"
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	zones := p.At(p.Middle()).Zones
	for i, want := range [][2]float64{{0.75 + 0.2*math.Sqrt2, 4.5}, {2, 5}} {
		if got := [2]float64{function(zones[i].Lower)(0, 0), function(zones[i].Upper)(0, 0)}; math.Hypot(got[0]-want[0], got[1]-want[1]) > 1e-6 {
			t.Errorf("zone %d has the bounds %v, want %v", i, got, want)
		}
	}
}

func BenchmarkZones(b *testing.B) {
	for b.Loop() {
		if _, err := New(zoned(unitSquare, "", tiles(8))); err != nil {
			b.Fatal(err)
		}
	}
}
