package table

import (
	"math"
	"math/bits"
)

// powersOfFive holds those that fit in a uint64.
var powersOfFive = func() (p [28]uint64) {
	p[0] = 1
	for k := 1; k < len(p); k++ {
		p[k] = 5 * p[k-1]
	}
	return p
}()

// parseDecimal is strconv.ParseFloat for the usual cell, in less time: up to 19 significant digits, no exponent.
// It also returns the index of the point or comma, or -1.
func parseDecimal(cell string) (value float64, mark int, ok bool) {
	sign, start := 1.0, 0
	if cell != "" && cell[0] == '-' {
		sign, start = -1, 1
	}
	var digits uint64
	mark = -1
	for i := start; i < len(cell); i++ {
		switch c := cell[i]; {
		case c-'0' <= 9 && digits < 1e18:
			digits = 10*digits + uint64(c-'0')
		case (c == '.' || c == ',') && mark < 0 && i > start:
			mark = i
		default:
			return 0, 0, false
		}
	}
	places := 0
	if mark >= 0 {
		places = len(cell) - mark - 1
	}
	if places >= len(powersOfFive) || start == len(cell) {
		return 0, 0, false
	}
	// digits/10ᵏ = digits/5ᵏ · 2⁻ᵏ. The quotient has bits to spare, and its last one
	// records a remainder, so that the conversion to float64 rounds correctly.
	up, down := bits.LeadingZeros64(digits), bits.LeadingZeros64(powersOfFive[places])
	quotient, remainder := bits.Div64(digits<<up>>1, digits<<up<<63, powersOfFive[places]<<down)
	scale := math.Float64frombits(uint64(1023-62-up+down-places) << 52)
	return sign * float64(int64(quotient>>1|min(quotient&1|remainder, 1))) * scale, mark, true
}
