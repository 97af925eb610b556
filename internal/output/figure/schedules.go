package figure

import "io"

// Schedules shows each zone's control over time, with its limits.
type Schedules struct {
	Title string
	// Times are as those of a Course.
	Times []float64
	Zones []Schedule
}

// A Schedule has a value for each of the times.
type Schedule struct {
	Name   string
	Values []float64
	// Baseline is nil if Values are the baseline's own.
	Baseline []float64
	// Lower and Upper are nil, or not finite, where there is no limit.
	Lower, Upper []float64
}

// Draw writes the figure as PNG.
func (s Schedules) Draw(w io.Writer) error { return Charts{Title: s.Title}.Draw(w) }
