package problem

import (
	"reflect"
	"strings"
	"testing"
)

func TestDefinitionsStandInEverySetting(t *testing.T) {
	named, err := New(Statement{
		Define: "w=2; r=w/8; small=1e-4; core=disc(1,0.5,r); cool=-h*(y-20); heat=w*u",
		Domain: "rect(0,w,0,1) - disc(r*2,0.5,r/2)", Gamma: "small..10*small", Params: "h=r..w", Target: "core + gamma",
		Diffusion: "core ? w : 1", Velocity: "w, r", Reaction: "-cool", Upper: "w", Observe: "!core", Walls: "top: flux=cool; left where x2<r: flux=heat",
	})
	if err != nil {
		t.Fatal(err)
	}
	const core = "((x1-1)^2+(x2-0.5)^2 <= 0.0625)"
	plain, err := New(Statement{
		Domain: "rect(0,2,0,1) - disc(0.5,0.5,0.125)", Gamma: "1e-4..1e-3", Params: "h=0.25..2", Target: core + " + gamma",
		Diffusion: core + " ? 2 : 1", Velocity: "2, 0.25", Reaction: "-(-h*(y-20))", Upper: "2", Observe: "!" + core, Walls: "top: flux=-h*(y-20); left where x2<0.25: flux=2*u",
	})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(named.Domain.Loops, plain.Domain.Loops) || !reflect.DeepEqual(named.inputs(), plain.inputs()) {
		t.Errorf("the domain is %v, and the inputs are %v", named.Domain.Loops, named.inputs())
	}
	for _, d := range Data() {
		if got, want := d.Understood(named), d.Understood(plain); got != want {
			t.Errorf("%s is %s, not %s", d.Setting, got, want)
		}
	}
}

func TestDefinitionsWhereTheyHaveNoValue(t *testing.T) {
	for want, s := range map[string]Statement{
		"PINN_DEFINE: a already names": {Define: "a=1", Params: "a=0..1"},
		"r depends on a":               {Define: "r=2*a", Params: "a=1..2", Domain: "disc(0,0,r)"},
		"loss depends on y":            {Define: "loss=y^2", Domain: "disc(0,0,1)", Gamma: "1", Target: "loss"},
		"g depends on x1":              {Define: "g=x1", Domain: "disc(0,0,1)", Gamma: "g"},
	} {
		if _, err := New(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
