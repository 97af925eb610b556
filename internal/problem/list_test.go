package problem

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem/geometry"
)

func oneOf(rng *rand.Rand, texts ...string) string { return texts[rng.IntN(len(texts))] }

// typed writes a list as someone might: in any case, with any spaces, separators and comments.
func typed(rng *rand.Rand, items []string) (list string) {
	for _, item := range items {
		item = oneOf(rng, item, strings.ToUpper(item))
		space := oneOf(rng, "", " ", "\t", "\u00a0")
		item = strings.NewReplacer(":", space+":"+space, "=", space+"="+space, ",", ","+space).Replace(item)
		list += space + item + oneOf(rng, ";", ";\n", "\n", "\r\n", "\r", "\n\n", " # was: y=u; target=1\n")
	}
	return list
}

func TestTheLastClauseHoldsHoweverTheWallsAreTyped(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		s, clauses := setting(uint8(3*rng.IntN(3))), []string{"all:y=-1"}
		want := func(string, geometry.Point) float64 { return -1 }
		for k := range 1 + rng.IntN(4) {
			names, where, end, before := oneOf(rng, "top", "bottom", "left,top", "bottom,right", "outer"), "", 2.0, want
			if rng.IntN(2) == 0 {
				end = float64(rng.IntN(7)-3) / 4
				where = fmt.Sprint(" where x1<", end)
			}
			clauses = append(clauses, fmt.Sprintf("%s%s:%s=%d", names, where, oneOf(rng, "y", "flux"), k))
			want = func(wall string, x geometry.Point) float64 {
				if (names == "outer" || strings.Contains(names, wall)) && x.X1 < end {
					return float64(k)
				}
				return before(wall, x)
			}
		}
		s.Reaction, s.Walls = "y", typed(rng, clauses)
		p := mustNew(t, s)
		for _, stretch := range p.Stretches {
			c := p.Conditions[stretch.Condition]
			for _, x := range []geometry.Point{p.Arc(stretch).At(0.01), p.Arc(stretch).At(0.99)} {
				if got := cmp.Or(c.Value.Formula, c.Flux.Formula).Value; got != want(stretch.Name, x) {
					t.Fatalf("%q gives %g at %v, want %g", s.Walls, got, x, want(stretch.Name, x))
				}
			}
		}
	}
}

func TestZonesKeepTheirPlacesInAnyOrderAndSpelling(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 15 {
		s, zones, widths := setting(uint8(3*rng.IntN(3))), []string{}, map[string]float64{}
		for _, k := range rng.Perm(4)[:2+rng.IntN(2)] {
			name, left, width := fmt.Sprint("zone ", k), float64(k)/2-1, float64(1+rng.IntN(4))/8
			shape := oneOf(rng, "rect(%g,%g,0,1)", "%g<x1<%g && x2>0", "polygon(%[1]g,0,%[2]g,0,%[2]g,1,%[1]g,1)")
			zones, widths[name] = append(zones, name+":"+fmt.Sprintf(shape, left, left+width)), width
		}
		s.Zones, s.Walls = typed(rng, zones), oneOf(rng, "", "top: flux=u")
		p := mustNew(t, s)
		if len(p.Zones) != len(zones) {
			t.Fatalf("%q gives %d zones", s.Zones, len(p.Zones))
		}
		number := function(p.ZoneNumber())
		for i, z := range p.Zones {
			if size := z.Rule().Size(); math.Abs(size-widths[strings.ToLower(z.Name)]) > 1e-6 || number.at(z.Inside) != float64(i+1) {
				t.Errorf("%q: the zone %q has the size %g and the number %g", s.Zones, z.Name, size, number.at(z.Inside))
			}
		}
	}
}

func TestADefinitionStandsAsIfInBrackets(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		s := setting(inTime)
		known, written, definitions := []string{"x1", "t", "2"}, map[string]string{"x1": "x1", "t": "t", "2": "2"}, []string{}
		for _, name := range []string{"k", "t₁", "δ_2", "rise"} {
			form, a, b := oneOf(rng, "%s+%s", "%s-%s", "-%s*%s", "%s^2-%s", "%s<%s", "max(%s,%s)"), oneOf(rng, known...), oneOf(rng, known...)
			definitions = append(definitions, name+"="+fmt.Sprintf(form, a, b))
			known, written[name] = append(known, name), "("+fmt.Sprintf(form, written[a], written[b])+")"
		}
		s.Source = "3*" + written["rise"] + "-" + written["t₁"]
		want := understood(mustNew(t, s))
		if s.Define, s.Source = typed(rng, definitions), "3*rise-t₁"; understood(mustNew(t, s)) != want {
			t.Errorf("%q gives\n%s\nand not\n%s", s.Define, understood(mustNew(t, s)), want)
		}
	}
}

func TestParametersAreListedAsDefinitionsAre(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(7, 8)), []Param{{"a", Range{0.5, 3}}, {"top", Range{2, 2}}, {"c", Range{1, 2}}}
	for range 10 {
		s := stated("Target=a*top*c")
		if s.Params = typed(rng, []string{"a=0.5..3", "top=max(1,2),c=1..2"}); !slices.Equal(mustNew(t, s).Params, want) {
			t.Errorf("%q gives %v", s.Params, mustNew(t, s).Params)
		}
	}
}
