package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func checkDecimal(t *testing.T, cell string) (parsed bool) {
	got, _, ok := parseDecimal(cell)
	want, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if ok && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q: got %v, want %v, %v", cell, got, want, err)
	}
	return ok
}

func TestDecimalsRoundAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		digits := strings.Repeat("0", rng.IntN(9)) + strconv.FormatUint(rng.Uint64N(1e19)>>rng.IntN(64), 10)
		mark := 1 + rng.IntN(len(digits))
		tie := strconv.FormatUint(1<<52+rng.Uint64N(1<<52), 10) // halfway between two floats, once .5 is added
		for _, cell := range []string{digits, "-" + digits[:mark] + "." + digits[mark:], tie + ",5", tie + ".501", tie + ".499"} {
			if !checkDecimal(t, cell) {
				t.Fatalf("%q was declined", cell)
			}
		}
	}
}

func FuzzDecimal(f *testing.F) {
	for _, cell := range []string{"", "-", "-0", "1.", "1.2.3", "9999999999999999999", "18446744073709551616", "0.0000000000000000000000000001"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) { checkDecimal(t, cell) })
}
