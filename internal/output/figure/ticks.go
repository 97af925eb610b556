package figure

import (
	"math"

	"gonum.org/v1/plot"
)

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

func widestLabel(ticks []plot.Tick) (width float64) {
	for _, t := range ticks {
		width = max(width, textWidth(t.Label, tickSize))
	}
	return width
}
