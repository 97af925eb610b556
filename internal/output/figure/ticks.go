package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// finite leaves room for differences and margins of the values that it accepts.
func finite(v float64) bool { return math.Abs(v) < 1e300 }

// span is the range of the finite values that were added to it.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

func (s *span) add(values ...float64) {
	for _, v := range values {
		if finite(v) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		}
	}
}

// widened gives an empty or constant span a width, so that it can be an axis.
func (s span) widened() span {
	size := max(math.Abs(s.low), math.Abs(s.high))
	switch {
	case s.low > s.high || size < 1e-290:
		return span{-1, 1}
	case s.high-s.low < 1e-12*size:
		return span{s.low - size/10, s.high + size/10}
	}
	return s
}

// share is where v lies, from 0 at the low end to 1 at the high end.
func (s span) share(v float64) float64 { return (v - s.low) / (s.high - s.low) }

// roundStep is the least of 1, 2 and 5 times a power of ten that is at least `least`.
func roundStep(least float64) float64 {
	decade := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*decade >= least*(1-1e-9) {
			return factor * decade
		}
	}
	return 10 * decade
}

// linearTicks marks round values, about `intervals` steps or fewer over the span.
func linearTicks(s span, intervals float64) (ticks []plot.Tick) {
	step := roundStep((s.high - s.low) / max(intervals, 1))
	size := max(math.Abs(s.low), math.Abs(s.high))
	for i := math.Ceil(s.low/step - 1e-9); i <= s.high/step+1e-9; i++ {
		v := i * step
		digits := max(1, int(math.Floor(math.Log10(max(math.Abs(v), step))+1e-9)-math.Floor(math.Log10(step)+1e-9))+1)
		ticks = append(ticks, plot.Tick{Value: min(max(v, s.low), s.high), Label: format(v, digits, size < 1e-2 || size >= 1e6)})
	}
	return ticks
}

// decadeTicks marks a span of logarithms: powers of ten, and the multiples between
// them where there is room.
func decadeTicks(s span, intervals float64) (ticks []plot.Tick) {
	decades := s.high - s.low
	stride := max(1, int(math.Ceil(decades/intervals)))
	short := math.Floor(s.high) <= math.Ceil(s.low) // it holds one power of ten at most
	for e := int(math.Floor(s.low)); e <= int(math.Ceil(s.high)); e++ {
		for multiple := 1.0; multiple < 10; multiple++ {
			tick := plot.Tick{Value: float64(e) + math.Log10(multiple)}
			if multiple == 1 && e%stride == 0 || short && (multiple == 2 || multiple == 5) {
				tick.Label = format(multiple*math.Pow10(e), 1, !short || s.low < -2 || s.high > 4)
			}
			crowded := multiple > 1 && decades > 0.7*intervals || tick.Label == "" && stride > 5
			if !crowded && s.low <= tick.Value && tick.Value <= s.high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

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

func widestLabel(ticks []plot.Tick) (width float64) {
	for _, t := range ticks {
		width = max(width, textWidth(t.Label, tickSize))
	}
	return width
}

// raised has the exponent's form of each character in plain.
var plain, raised = []rune("0123456789+−"), []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
