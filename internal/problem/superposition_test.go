package problem

import (
	"cmp"
	"testing"
)

func TestSuperpositionSplitsWhatIsLinear(t *testing.T) {
	for _, c := range []struct {
		Statement
		summands, varying int
	}{
		{Statement{Params: "a=0..1,b=1..2", Target: "x1<0 ? a : b"}, 2, 0}, // y(μ⁰) is a multiple of the second
		{Statement{Params: "a=1..2,b=1..2", Target: "x1<0 ? a : b"}, 3, 0},
		{Statement{Params: "a=-1..1", Target: "1+a*x1", Gamma: "1e-3..1"}, 2, 1},
		{Statement{Params: "a=0..1,b=1..2", Source: "a*sin(b*x1)", Target: "0"}, 1, 1},
		{Statement{Params: "a=0..1,b=0..1", Target: "a*b"}, 1, 1}, // in each, but not in both
		{Statement{Params: "air=1..2,room=10..30", Reaction: "air*(y-room)", Walls: "left: flux=air*(room-y)"}, 2, 1},
		{Statement{Params: "a=0..1", Target: "a^2"}, 0, 0},
		{Statement{Params: "a=0..1", Target: "x1<a"}, 0, 0},
		{Statement{Params: "a=1..2", Target: "a", Diffusion: "a"}, 0, 0},
		{Statement{Params: "a=1..2", Reaction: "a*y"}, 0, 0},
		{Statement{Params: "a=1..2", Walls: "left: flux=a*u"}, 0, 0},
		{Statement{Params: "a=0..1", Target: "a", Upper: "1"}, 0, 0},
		{Statement{Params: "a=0..1", Target: "a", Reaction: "y^3"}, 0, 0},
		{Statement{Params: "a=1", Target: "a"}, 0, 0},
	} {
		s, paper := c.Statement, Paper()
		s.Domain, s.Gamma, s.Target = paper.Domain, cmp.Or(s.Gamma, paper.Gamma), cmp.Or(s.Target, paper.Target)
		s.Source, s.Boundary, s.Reaction = cmp.Or(s.Source, "0"), "0", cmp.Or(s.Reaction, "0")
		p, err := New(s)
		if err != nil {
			t.Fatal(err)
		}
		summands := p.Superposition()
		if len(summands) != c.summands || summands != nil && summands[0].NumVarying() != c.varying {
			t.Errorf("%+v: %d summands, want %d in which %d inputs vary", c.Statement, len(summands), c.summands, c.varying)
		}
	}
}
