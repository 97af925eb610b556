package measure

import (
	"math"
	"testing"
)

func TestRelativeOnACaseWorkedOnPaper(t *testing.T) {
	// Errors 1 and −2 with weights 4 and 1 against 3 and 8 above the offset: √(8/100) and 2/8.
	got := Relative([]float64{297, 299}, []float64{296, 301}, []float64{4, 1}, 293)
	if math.Abs(got.L2-math.Sqrt(0.08)) > 1e-15 || got.Max != 0.25 {
		t.Errorf("got %v", got)
	}
	if got := Relative([]float64{5.5, 4.5}, []float64{5, 5}, []float64{3, 3}, 5); got != (Norms{0.5, 0.5}) {
		t.Errorf("against a constant: got %v", got)
	}
	if got := Relative([]float64{math.NaN(), 1}, []float64{1, 1}, []float64{1, 1}, 0); !math.IsNaN(got.L2) || !math.IsNaN(got.Max) {
		t.Errorf("NaN was hidden: got %v", got)
	}
}
