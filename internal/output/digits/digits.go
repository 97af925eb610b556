// Package digits writes numbers with no more digits than are known.
package digits

import (
	"math"
	"strconv"
)

const (
	mostDigits = 10
	// A value with fewer digits than this hides the result, so there the uncertainty may span the last two.
	fewestDigits = 3
	// Smaller numbers are written without an exponent.
	million = 1e6
)

// Plain writes a value of which no uncertainty is known.
func Plain(value float64) string { return strconv.FormatFloat(value, 'g', mostDigits, 64) }

// Uncertain writes "value ± uncertainty". The range as printed covers the given one,
// and the value ends at the last digit that the range leaves within one unit.
func Uncertain(value, uncertainty float64) string {
	if sum := math.Abs(value) + uncertainty; sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return Plain(value) + " ± " + Plain(uncertainty)
	}
	first := leading(max(math.Abs(value), uncertainty))
	last := first + 1 - mostDigits
	// The margin is for rounding in this sum, and in the reader's.
	spread := func() float64 { return uncertainty + math.Abs(rounded(value, last)-value) + 1e-15*math.Abs(value) }
	for spread() > math.Pow10(last) && (last <= first-fewestDigits || last < leading(spread())-1) {
		last++
	}
	written := last
	if last > 0 && math.Abs(value) < million { // the range shows that these zeros only fill places
		written = 0
	}
	return downTo(rounded(value, last), written) + " ± " + strconv.FormatFloat(roundedUp(spread(), min(last, leading(spread()))), 'g', 6, 64)
}

// Significant writes the digits of a value that are right to one unit, and none below a hundred-thousandth of the scale.
// If that says little on this scale, it is Uncertain.
func Significant(value, uncertainty, scale float64) string {
	if !(uncertainty <= scale/100) {
		return Uncertain(value, uncertainty)
	}
	last := leading(max(2*uncertainty, 1e-5*scale, 1e-10*math.Abs(value))) + 1
	if size := math.Abs(value); last > 0 && 2*uncertainty > 1e-5*scale && uncertainty < size && size < max(math.Pow10(last+1), million) {
		return Uncertain(value, uncertainty) // "0" for 4 ± 0.6 would mislead, and "2e+01" says less than is known
	}
	return downTo(rounded(value, last), last)
}

// Roughly writes a value down to the fourth digit of its scale.
func Roughly(value, scale float64) string {
	return strconv.FormatFloat(rounded(value, leading(scale)-3)+0, 'g', 6, 64) // the sum has no negative zero
}

// AtLeast writes an upper bound with two digits, so that it stays one.
func AtLeast(bound float64) string {
	if bound > 0 {
		bound = roundedUp(bound, leading(bound)-1)
	}
	return strconv.FormatFloat(bound, 'e', 1, 64)
}

// leading is the power of ten of a number's first digit. It and the powers below stay clear of underflow.
func leading(v float64) int { return int(max(math.Floor(math.Log10(math.Abs(v))), -290)) }

func rounded(v float64, power int) float64 {
	return math.Round(v/math.Pow10(power)) * math.Pow10(power)
}
func roundedUp(v float64, power int) float64 {
	return math.Ceil(v/math.Pow10(power)) * math.Pow10(power)
}

// downTo writes the digits down to that power of ten. It keeps trailing zeros, and never pads with any.
func downTo(v float64, power int) string {
	if v == 0 {
		return "0"
	}
	first := leading(v * (1 + 1e-12))
	if first >= -4 && power <= 0 {
		return strconv.FormatFloat(v, 'f', -power, 64)
	}
	return strconv.FormatFloat(v, 'e', first-power, 64)
}
