package measure

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRelativeOnACaseWorkedOnPaper(t *testing.T) {
	// Errors 1 and −2 with weights 4 and 1 against 3 and 8 above the offset: √(8/100) and 2/8.
	got := Relative([]float64{297, 299}, []float64{296, 301}, []float64{4, 1}, 293)
	if math.Abs(got.L2-math.Sqrt(0.08)) > 1e-15 || got.Max != 0.25 {
		t.Errorf("got %v", got)
	}
	if got := Norm([]float64{296, 301}, []float64{4, 1}, 293); math.Abs(got-10) > 1e-14 {
		t.Errorf("norm %v, want 10", got)
	}
	if got := Relative([]float64{5.5, 4.5}, []float64{5, 5}, []float64{3, 3}, 5); got != (Norms{0.5, 0.5}) {
		t.Errorf("against a constant: got %v", got)
	}
	if got := Relative([]float64{math.NaN(), 1}, []float64{1, 1}, []float64{1, 1}, 0); !math.IsNaN(got.L2) || !math.IsNaN(got.Max) {
		t.Errorf("NaN was hidden: got %v", got)
	}
}

func TestConfirmedDigits(t *testing.T) {
	for _, c := range []struct {
		model, baseline, uncertainty float64
		want                         string
	}{
		{2.838901, 2.838872, 1e-6, "2.8389"},
		{2.838872, 2.838872, 3e-3, "2.84"},
		{2.4999, 2.5001, 0, "2.500"},
		{123456, 123800, 0, "1.2e+05"},
		{4.2e-4, 4.2e-4, 1e-6, "0.00042"},
		{7, 2.8, 0, "unconfirmed"},
		{3e-13, 0, 0, "below 1e-12"},
		{0, 0, 0, "0"},
		{math.NaN(), 1, 0, "unconfirmed"},
	} {
		if got := Confirmed(c.model, c.baseline, c.uncertainty); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestConfirmedDigitsAreRightForEveryPossibleTruth(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		truth := rapid.Float64Range(1, 9).Draw(r, "truth")
		off := func(name string) float64 { return math.Pow(10, rapid.Float64Range(-9, -2).Draw(r, name)) }
		uncertainty := off("uncertainty")
		text := Confirmed(truth+off("model"), truth+uncertainty*rapid.Float64Range(-0.99, 0.99).Draw(r, "baseline"), uncertainty)
		_, decimals, _ := strings.Cut(text, ".")
		if want := strconv.FormatFloat(truth, 'f', len(decimals), 64); text != want && text != "unconfirmed" {
			r.Fatalf("got %s, but the truth is %s", text, want)
		}
	})
}
