package experiment

import (
	"math"
	"testing"
)

func TestGroundTruthsMatchAnIndependentCode(t *testing.T) {
	// State and control errors at γ = 1e-3 from another finite element code on the same mesh, to two digits.
	want := [][2]float64{{2.2e-2, 3.8e-2}, {6.6e-4, 2.2e-3}, {1.1e-6, 7.3e-6}}
	for i, r := range paperSize(1).groundTruths(criticalGamma) {
		kept, err := solveElements(t.Context(), r, 1)
		if err != nil {
			t.Fatal(err)
		}
		e := kept.errorsAt(criticalGamma)
		if math.Abs(e.State.L2/want[i][0]-1) > 0.05 || math.Abs(e.Control.L2/want[i][1]-1) > 0.05 {
			t.Errorf("%s: errors %s, want %v", r.name, pair(e), want[i])
		}
	}
}
