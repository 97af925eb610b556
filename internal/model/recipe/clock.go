package recipe

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/problem"
)

// A Clock runs from 0 to 1 over the duration, and fastest where the solution changes fastest. Collocation points are even in it.
type Clock struct {
	times, readings []float64
	onsets          []float64
	diffusivity     float64
}

// NewClock returns that of one case.
func NewClock(in *problem.Instance) *Clock {
	e := in.Evolution
	scales, middle := timeScalesOf(e.Problem), e.Middle()
	fastest, slowest, knots := e.Value(scales.fastest, middle), e.Value(scales.slowest, middle), e.Knots()
	c := &Clock{times: []float64{0}, readings: []float64{0}, onsets: []float64{0, e.Duration}, diffusivity: in.Typical().Diffusion / e.Value(e.MeanOperator().Capacity(), middle)}
	var kinks []float64
	for _, b := range e.Breaks {
		if b.Jump {
			c.onsets = append(c.onsets, b.Time)
		} else {
			kinks = append(kinks, b.Time)
		}
	}
	layer := func(from []float64, t, floor float64) float64 {
		age := gapTo(from, t)
		return 1 / (age + floor) / (1 + age/(3*slowest))
	}
	for k, end := range knots[1:] {
		for t := knots[k]; t < end; {
			pace := 12/e.Duration + 1/(end-knots[k]) + layer(c.onsets, t, fastest*0.1) + layer(kinks, t, fastest)/2
			next := min(t+0.1/pace, end)
			c.times, c.readings, t = append(c.times, next), append(c.readings, c.readings[len(c.readings)-1]+pace*(next-t)), next
		}
	}
	floats.Scale(1/c.readings[len(c.readings)-1], c.readings)
	return c
}

func gapTo(times []float64, t float64) float64 {
	gap := math.Inf(1)
	for _, at := range times {
		gap = min(gap, math.Abs(t-at))
	}
	return gap
}

// Time returns the time at a reading, and its derivative by that, over the duration.
func (c *Clock) Time(reading float64) (t, weight float64) {
	k := min(max(sort.SearchFloat64s(c.readings, reading), 1), len(c.times)-1)
	slope := (c.times[k] - c.times[k-1]) / (c.readings[k] - c.readings[k-1])
	return c.times[k-1] + slope*(reading-c.readings[k-1]), slope / c.times[len(c.times)-1]
}

// Spread is the width of the youngest layers at a reading.
func (c *Clock) Spread(reading float64) float64 {
	t, _ := c.Time(reading)
	return 2 * math.Sqrt(c.diffusivity*gapTo(c.onsets, t))
}
