package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Range is a closed interval, such as that over which an input of a family varies.
type Range struct{ Low, High float64 }

// Fixed reports whether the range is a single value.
func (r Range) Fixed() bool { return r.Low == r.High }

// Contains reports whether v lies in the range, or misses an end only in its last digits.
func (r Range) Contains(v float64) bool {
	const rounding = 1e-12
	return r.Low-rounding*math.Abs(r.Low) <= v && v <= r.High+rounding*math.Abs(r.High)
}

func (r Range) linear(t float64) float64 { return (1-t)*r.Low + t*r.High }

func (r Range) logarithmic(t float64) float64 {
	if t == 1 {
		return r.High
	}
	return r.Low * math.Pow(r.High/r.Low, t)
}

// noValues is the range that with extends from nothing.
var noValues = Range{math.Inf(1), math.Inf(-1)}

// with returns the range extended to hold v, unless v is not finite.
func (r Range) with(v float64) Range {
	if !finite(v) {
		return r
	}
	return Range{min(r.Low, v), max(r.High, v)}
}

func (r Range) width() float64 { return max(0, r.High-r.Low) }

func (r Range) magnitude() float64 { return max(0, -r.Low, r.High) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (r Range) join(other Range) Range { return r.with(other.Low).with(other.High) }

func (r Range) overlaps(s Range) bool { return r.Low <= s.High && s.Low <= r.High }

func rangeOf(values []float64) Range {
	r := noValues
	for _, v := range values {
		r = r.with(v)
	}
	return r
}

// String writes the range as a setting takes it.
func (r Range) String() string { return r.text("%g") }

func (r Range) text(verb string) string {
	if r.Fixed() {
		return fmt.Sprintf(verb, r.Low)
	}
	return fmt.Sprintf(verb+".."+verb, r.Low, r.High)
}

// subranges yields the ranges between the ends, each cut evenly so that none is over the longest.
func subranges(ends []float64, longest float64) func(yield func(Range) bool) {
	slices.Sort(ends)
	return func(yield func(Range) bool) {
		for i := 1; i < len(ends); i++ {
			whole := Range{ends[i-1], ends[i]}
			for k, n := 0.0, math.Ceil(whole.width()/longest); k < n; k++ {
				if !yield(Range{whole.linear(k / n), whole.linear((k + 1) / n)}) {
					return
				}
			}
		}
	}
}

// shortest returns the number between low and high that has the fewest decimal digits.
func shortest(low, high float64) float64 {
	if low <= 0 && 0 <= high {
		return 0
	}
	for digits := range 17 {
		v, _ := strconv.ParseFloat(strconv.FormatFloat((low+high)/2, 'e', digits, 64), 64) // it reads what it wrote
		if low <= v && v <= high {
			return v
		}
	}
	return low
}
