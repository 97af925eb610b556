package figure

import (
	"io"
	"math"
	"slices"
)

// Schedules shows each zone's control over time, with its limits.
type Schedules struct {
	Title string // names the case
	// Times are as those of a Trajectory.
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

// Draw writes the figure as PNG. Each zone has a panel, since zones that mirror each other would hide each other in one.
func (s Schedules) Draw(w io.Writer) error {
	g := Charts{Title: "The zones' schedules, at " + s.Title, ShareY: s.alike()}
	switch n := len(s.Zones); {
	case n <= 3:
		g.Columns, g.Width, g.Height = 1, runWidth, 120+240/max(n, 1)
	case n <= 8:
		g.Columns, g.Width, g.Height = 2, 1200, 200
	case n <= 24:
		g.Columns, g.Width, g.Height = 4, 1500, 150
	default:
		g.Columns, g.Width, g.Height = 6, 1800, 100
	}
	all, panels := emptySpan(), make([]Chart, len(s.Zones))
	for _, z := range s.Zones {
		all.add(slices.Concat(z.Values, z.Baseline)...)
	}
	for i, z := range s.Zones {
		reach := all
		if !g.ShareY {
			reach = z.span()
		}
		if panels[i] = z.chart(s.Times, reach); i%g.Columns == 0 {
			panels[i].YLabel = "control u"
		}
		if i+g.Columns >= len(s.Zones) {
			panels[i].XLabel = timeLabel
		}
	}
	g.Rows, g.OneLegend = slices.Collect(slices.Chunk(panels, g.Columns)), true
	return g.Draw(w)
}

// alike reports whether one vertical axis would flatten none of the zones that are in use.
func (s Schedules) alike() bool {
	const flat = 20
	peaks := emptySpan()
	for _, z := range s.Zones {
		if values := z.span(); values.low != 0 || values.high != 0 {
			peaks.add(max(-values.low, values.high))
		}
	}
	return peaks.high <= flat*peaks.low
}

func (z Schedule) span() span { return spanOf(Field{Values: z.Values}, Field{Values: z.Baseline}) }

// chart leaves out a limit where it is so far from these values that it would flatten them.
func (z Schedule) chart(times []float64, values span) Chart {
	c := Chart{Title: z.Name}
	for _, limit := range [][]float64{z.Lower, z.Upper} {
		shown := slices.Clone(limit)
		for i, v := range shown {
			if nearby(values, []float64{v}) == nil {
				shown[i] = math.NaN()
			}
		}
		if slices.ContainsFunc(shown, finite) {
			c.Curves = append(c.Curves, Curve{Series: Series{"limit", times, shown}, Style: Dashed, Ink: 1})
		}
	}
	own := Curve{Series: Series{"control", times, z.Values}, Style: Line}
	if z.Baseline == nil {
		c.Curves = append(c.Curves, own)
	} else {
		own.Name = "model"
		c.Curves = append(c.Curves, own, baselineCurve(times, z.Baseline))
	}
	return c
}
