package measure

import (
	"math"
	"strconv"
	"strings"
)

const mostDigits = 10

// Confirmed writes a non-negative quantity with just the digits on which the model's value and every
// value within the baseline's uncertainty agree.
func Confirmed(model, baseline, uncertainty float64) string {
	low, high := min(model, baseline-uncertainty), max(model, baseline+uncertainty)
	if high == 0 {
		return "0"
	}
	for digits := mostDigits; digits > 0; digits-- {
		if text := withDigits(low, digits); text == withDigits(high, digits) && !math.IsNaN(low) {
			return text
		}
	}
	if power := math.Ceil(math.Log10(high)); low < high/1e6 { // zero, as far as can be told
		return "below " + strconv.FormatFloat(math.Pow(10, power), 'g', 1, 64)
	}
	return "unconfirmed"
}

// withDigits keeps trailing zeros, as they are confirmed too, and never pads with zeros that are not.
func withDigits(v float64, digits int) string {
	text := strconv.FormatFloat(v, 'e', digits-1, 64)
	_, suffix, _ := strings.Cut(text, "e")
	if exponent, err := strconv.Atoi(suffix); err == nil && -4 <= exponent && exponent < digits {
		return strconv.FormatFloat(v, 'f', digits-1-exponent, 64)
	}
	return text
}
