package measure

import (
	"math"
	"strconv"

	"pinnoc/internal/problem"
)

// TimeEpsilon is a time that is round, and about a billionth of the duration.
func TimeEpsilon(duration float64) float64 {
	return math.Pow10(int(math.Floor(math.Log10(duration))) - 9)
}

// BesideBreaks returns the time of each kink in the data, and the times a hair before and after each jump.
func BesideBreaks(e *problem.Evolution) (times []float64) {
	for _, b := range e.Breaks {
		if hair := TimeEpsilon(e.Duration); b.Jump {
			times = append(times, b.Time-hair, b.Time+hair)
		} else {
			times = append(times, b.Time)
		}
	}
	return times
}

// AfterJump returns t or, if the data jump then, the time a hair later.
func AfterJump(e *problem.Evolution, t float64) float64 {
	for _, b := range e.Breaks {
		if hair := TimeEpsilon(e.Duration); b.Jump && math.Abs(t-b.Time) < hair/2 {
			return b.Time + hair
		}
	}
	return t
}

// EvenTimes cuts the duration into equal parts.
func EvenTimes(duration float64, parts int) (times []float64) {
	for k := range parts {
		times = append(times, RoundTime(duration*float64(k)/float64(parts)))
	}
	return append(times, duration)
}

// RoundTime takes off the rounding error of a time, which would fill a table with digits.
func RoundTime(t float64) float64 {
	t, _ = strconv.ParseFloat(strconv.FormatFloat(t, 'g', 14, 64), 64) // it is a number
	return t
}
