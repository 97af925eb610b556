package view

import (
	"math"
	"slices"
	"testing"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

func instanceOf(t *testing.T, s problem.Statement) (*problem.Problem, *problem.Instance) {
	p, err := problem.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return p, p.At(p.Middle())
}

func TestSketchSaysWhatHoldsInTheEnd(t *testing.T) {
	p, in := instanceOf(t, problem.Statement{Domain: "rect(0,2,0,1) - disc(1,0.5,0.1)", Gamma: "1", Diffusion: "x1<0.5 ? 0.1*3 : 0.2",
		Walls: "outer: flux=0; top: flux=1-y, target=2; bottom where x1<1.5: flux=3*u; left: flux=5"})
	s := sketchOf(p, in, nil)
	var key []string
	for _, w := range s.Walls {
		key = append(key, w.Text)
	}
	want := []string{"fixed (hole1): y = 0", "insulated (right, part of bottom)", "given flux (left): flux = 5", "convective (top): flux = 1 - y",
		"controlled (part of bottom): flux = 3*u", "tracked (top): target = 2", "κ = 0.2", "κ = 0.3"}
	if key = append(key, s.Materials...); !slices.Equal(key, want) || s.Material(geometry.Point{X1: 0.2, X2: 0.5}) != 1 || s.Control.Text+s.Observed.Text != "" {
		t.Errorf("the key is %q, %q, %q", key, s.Control.Text, s.Observed.Text)
	}
	w := chartAlong(in, "u", problem.Condition.Controlled)
	for i, x := range w.points {
		if x.X2 != 0 || x.X1 > 1.5 || w.places[i] != x.X1 && !math.IsNaN(w.places[i]) {
			t.Fatalf("the control's curve has %v at %v", x, w.places[i])
		}
	}
	_, in = instanceOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Gamma: "1", Target: "1", Walls: "all: flux=-2e-8*(y^4-293.15^4)"})
	if _, _, text := kindOf(in.Conditions[in.Stretches[0].Condition]); text != "flux = -2e-08*(y^4 - 293.15^4)" {
		t.Errorf("a radiating wall has %q", text)
	}
	if p, in = instanceOf(t, problem.Paper()); sketchOf(p, in, nil) != nil {
		t.Error("the paper's problem has a sketch")
	}
}
