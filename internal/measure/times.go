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

// BesideBreaks returns the time of each kink in the data, and the times just before and after each jump.
func BesideBreaks(e *problem.Evolution) (times []float64) {
	for _, b := range e.Breaks {
		if epsilon := TimeEpsilon(e.Duration); b.Jump {
			times = append(times, b.Time-epsilon, b.Time+epsilon)
		} else {
			times = append(times, b.Time)
		}
	}
	return times
}

// AfterJump returns t or, if the data jump then, the time just after.
func AfterJump(e *problem.Evolution, t float64) float64 {
	for _, b := range e.Breaks {
		if epsilon := TimeEpsilon(e.Duration); b.Jump && math.Abs(t-b.Time) < epsilon/2 {
			return b.Time + epsilon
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

// duration is 1 for a stationary problem, whose integrals have no such factor.
func duration(in *problem.Instance) float64 {
	if in.Evolution == nil {
		return 1
	}
	return in.Evolution.Duration
}
