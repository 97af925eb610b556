package baseline

import (
	"math"
	"testing"
)

// The values are those of radial finite volumes on 4000 cells, with the step narrowed until they had settled.
func TestEstimateCoversASteepStepOfTheReaction(t *testing.T) {
	const least = 1.1e-2 // the larger of the two controls' true errors
	for reaction, want := range map[string]float64{"0.1*tanh((y-0.3)/1e-5)": 0.742817, "0.2*tanh((y-0.3)/1e-6)": 0.750895} {
		s := solve(t, statement{Domain: "disc(0,0,1)", Target: "1", Gamma: "1e-2", Reaction: reaction}, Options{Cells: 10, Order: 6})
		var sum unseen
		for _, local := range s.solver.steepness(s.field) {
			sum.merge(local)
		}
		estimate := sum.relative(s.solver.compare(s.field, s.field).norms)
		if !(math.Abs(s.Objective-want) <= sum.objective && estimate > least) {
			t.Errorf("%s: J = %.7g ± %.1e with the estimate %.1e, want %.7g", reaction, s.Objective, sum.objective, estimate, want)
		}
	}
}

func TestSmoothAndKinkedReactionsHaveNoSteepStep(t *testing.T) {
	for _, reaction := range []string{"y^3-y^2+y", "10*max(y-0.3,0)^2", "y*(y^2+1e-6)^0.25", "exp(y*x1)", "tanh((y-0.3)/0.1)"} {
		s := solve(t, statement{Domain: unitSquare, Target: "1", Reaction: reaction}, Options{Cells: 8, Order: 4})
		if s.solver.steepness(s.field) != nil {
			t.Errorf("%s counts as steep", reaction)
		}
	}
}
