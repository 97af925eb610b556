package figure

import "math"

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

func spanOf(fields ...Field) span {
	s := emptySpan()
	for _, f := range fields {
		s.add(f.Values...)
	}
	return s
}
