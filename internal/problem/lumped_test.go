package problem

import (
	"math"
	"testing"
)

func TestConductanceAtATargetOfZero(t *testing.T) {
	s := Paper()
	s.Target, s.Reaction, s.Walls = "0", "3*(y-20)", "all: flux=0"
	p, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	if got := p.At(p.Middle()).Lumped().Conductance(0); math.Abs(got-3*4) > 1e-5 {
		t.Errorf("the conductance is %v, want 3 times the area", got)
	}
}
