package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Number writes v to three digits as a paper would: 1, 0.25, 10⁻³, 2.5×10⁻⁴.
func Number(v float64) string {
	size := math.Abs(v)
	return format(v, 3, size < 0.1 || size >= 1e4)
}

// rounded writes v to so many digits, with a power of ten only where that is shorter.
func rounded(v float64, digits int) string {
	return format(v, digits, math.Abs(v) < 1e-3 || math.Abs(v) >= 1e6)
}

func format(v float64, digits int, scientific bool) string {
	if v == 0 {
		return "0"
	}
	short := strconv.FormatFloat(v, 'e', digits-1, 64)
	if !scientific || math.IsInf(v, 0) || math.IsNaN(v) {
		v, _ = strconv.ParseFloat(short, 64)
		return strings.Replace(strconv.FormatFloat(v, 'f', -1, 64), "-", "−", 1)
	}
	mantissa, exponent, _ := strings.Cut(strings.ReplaceAll(short, "-", "−"), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	exponent = strings.TrimPrefix(strings.NewReplacer("+0", "", "−0", "−").Replace(exponent), "+")
	power := "10" + strings.Map(func(r rune) rune { return raised[slices.Index(plain, r)] }, exponent)
	if sign, unit := strings.CutSuffix(mantissa, "1"); unit && (sign == "" || sign == "−") {
		return sign + power
	}
	return mantissa + "×" + power
}

// raised has the exponent's form of each character in plain.
var plain, raised = []rune("0123456789+−"), []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
