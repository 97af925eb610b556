package measure

import (
	"slices"
	"testing"

	"pinnoc/internal/problem"
)

func sized(gamma, size float64, zero ...string) *Reference {
	n := Norms{size, 2 * size}
	return &Reference{Case: problem.Case{Gamma: gamma}, Scale: Scale{Estimate: 1e-4, Zero: zero, size: Errors{n, n, n}}}
}

func TestFloorIsATenthOfTheMedianAtLikeGamma(t *testing.T) {
	p := &problem.Problem{Params: []problem.Param{{Name: "mu", Range: problem.Range{High: 1}}}}
	spread := []*Reference{sized(1, 10), sized(2, 20), sized(1, 400), sized(1, 1e-9), sized(1, 1e-20), sized(1, 1, fieldNames[:]...), sized(1e-3, 5000)}
	floor := NewFloor(p, spread)
	if near, far := floor.At(1).State, floor.At(1e-3).Control; near != (Norms{2, 4}) || far.L2 != 500 {
		t.Errorf("the floor is %v at γ = 1 and %v at 1e-3", near, far)
	}
	above, below, zero := sized(1, 3), sized(1, 0.5), sized(1, 7, "control")
	for _, r := range []*Reference{above, below, zero} {
		floor.Apply(r)
	}
	if above.Floored != nil || above.size.State.L2 != 3 || above.Estimate != 1e-4 {
		t.Errorf("above the floor: %+v", above.Scale)
	}
	if len(below.Floored) != 3 || below.size.State.L2 != 2 || below.Estimate != 0.25e-4 {
		t.Errorf("below the floor: %+v", below.Scale)
	}
	if !slices.Equal(zero.Floored, []string{"control"}) || len(zero.Zero) > 0 || zero.size.Control.L2 != 2 {
		t.Errorf("with no control: %+v", zero.Scale)
	}
	if got := NewFloor(&problem.Problem{}, spread).At(1); got != (Errors{}) {
		t.Errorf("without parameters the floor is %v", got)
	}
}
