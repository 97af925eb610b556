package digits

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestUncertainShowsTheResult(t *testing.T) {
	for _, c := range []struct {
		value, uncertainty float64
		want               string
	}{
		{2.838901, 3e-5, "2.8389 ± 4e-05"},
		{0.14502, 6e-4, "0.145 ± 0.0007"},
		{0.14502, 6e-3, "0.145 ± 0.007"},
		{38.14, 1.15, "38.1 ± 1.2"},
		{2.49999, 2e-4, "2.500 ± 0.0003"},
		{0.99999, 2e-4, "1.000 ± 0.0003"},
		{123456, 300, "123000 ± 800"},
		{123456, 3000, "123000 ± 4000"},
		{1234567, 3000, "1.23e+06 ± 8000"},
		{7, 42.5, "7 ± 43"},
		{3e-13, 2e-10, "0 ± 2.1e-10"},
		{0, 0, "0 ± 0"},
		{math.NaN(), 1, "NaN ± 1"},
	} {
		if got := Uncertain(c.value, c.uncertainty); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
	if got := AtLeast(2.81e-4); got != "2.9e-04" {
		t.Errorf("a bound of 2.81e-4 is written %s", got)
	}
}

func TestPrintedRangeHoldsEveryPossibleTruthAndLittleMore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		value := math.Pow(10, rapid.Float64Range(-40, 40).Draw(r, "value"))
		uncertainty := value * math.Pow(10, rapid.Float64Range(-9, 3).Draw(r, "uncertainty"))
		text := Uncertain(value, uncertainty)
		left, right, _ := strings.Cut(text, " ± ")
		var middle, spread float64
		if _, err := fmt.Sscan(left+" "+right, &middle, &spread); err != nil {
			r.Fatal(text, err)
		}
		if middle-spread > value-uncertainty || middle+spread < value+uncertainty || spread > 20*uncertainty {
			r.Fatalf("%v ± %v is written %s", value, uncertainty, text)
		}
		mantissa, _, _ := strings.Cut(left, "e")
		if !strings.Contains(left, ".") {
			mantissa = strings.TrimRight(mantissa, "0")
		}
		digits := len(strings.TrimLeft(strings.ReplaceAll(mantissa, ".", ""), "0"))
		if unit := math.Pow10(leading(middle*(1+1e-12)) + 1 - digits); digits > fewestDigits && middle != math.Pow10(leading(middle)) && spread > 1.001*unit {
			r.Fatalf("%s has a doubtful digit", text)
		}
	})
}

func TestSignificantDoesNotRoundAValueAway(t *testing.T) {
	for value, want := range map[float64]string{4: "4.00 ± 0.6", 20: "20.0 ± 0.6", 0.1: "0", 350: "350 ± 0.6"} {
		if got := Significant(value, 0.59, 1000); got != want {
			t.Errorf("%g is %q, not %q", value, got, want)
		}
	}
}
