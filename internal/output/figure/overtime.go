package figure

import (
	"cmp"
	"io"
	"math"
	"slices"
)

// A Trajectory is a solution over time. Its curves have a value for each of the Times, or are nil.
type Trajectory struct {
	// Times do not fall. They should crowd into thin layers, and lie on both sides of a jump.
	Times []float64
	// Misfit is the root mean square one at each time: to the final target, if nothing else is tracked.
	Misfit []float64
	// Coldest and Hottest are the state's extremes in the whole domain.
	Coldest, Hottest []float64
	// Power is ∫u at each time.
	Power []float64
}

// OverTime shows the misfit, the extreme states with the target, and the power over time.
type OverTime struct {
	Title string // names the case
	// Model or Baseline may be nil.
	Model, Baseline *Trajectory
	// Target has only Times, Coldest and Hottest, which are its extremes where it counts; nil if only the final state is tracked.
	Target *Trajectory
	// FinalTarget is its least and its greatest value where it counts; nil if there is none.
	FinalTarget []float64
	// FinalMisfit is the root mean square one to the final target, by the model if there is one.
	FinalMisfit float64
	// PowerLabel is "power ∫u", or "∫u" where that is no power.
	PowerLabel string
}

// Draw writes the figure as PNG.
func (o OverTime) Draw(w io.Writer) error {
	own := cmp.Or(o.Model, o.Baseline, new(Trajectory))
	power := Chart{YLabel: o.PowerLabel, XLabel: timeLabel, Levels: []Level{{At: 0}}, Curves: o.curves(o.PowerLabel, 3, func(c *Trajectory) []float64 { return c.Power })}
	rows := [][]Chart{{o.states(own)}, {o.misfit(own)}, {power}}
	return Charts{Title: "The course over time, at " + o.Title, Rows: rows, Width: runWidth, Height: 220}.Draw(w)
}

const timeLabel = "time t"

// curves returns the model's, with the baseline's on it, or else the baseline's alone.
func (o OverTime) curves(name string, ink int, of func(*Trajectory) []float64) (curves []Curve) {
	if own := cmp.Or(o.Model, o.Baseline); own != nil {
		curves = append(curves, Curve{Series: Series{name, own.Times, of(own)}, Style: Line, Ink: ink})
	}
	if o.Model != nil && o.Baseline != nil {
		curves = append(curves, baselineCurve(o.Baseline.Times, of(o.Baseline)))
	}
	return curves
}

// baselineCurve is to lie on a model's.
func baselineCurve(x, y []float64) Curve {
	return Curve{Series: Series{"baseline", x, y}, Style: Dashed | Fine, Ink: blackInk}
}

func (o OverTime) states(own *Trajectory) Chart {
	c := Chart{YLabel: "state y", Curves: slices.Concat(
		o.curves("hottest point", 1, func(c *Trajectory) []float64 { return c.Hottest }),
		o.curves("coldest point", 0, func(c *Trajectory) []float64 { return c.Coldest }))}
	if t := o.Target; t != nil && slices.Equal(t.Coldest, t.Hottest) {
		c.Curves = append(c.Curves, Curve{Series: Series{"target", t.Times, t.Hottest}, Style: Dashed, Ink: 2})
	} else if t != nil {
		for _, y := range [][]float64{t.Coldest, t.Hottest} {
			c.Curves = append(c.Curves, Curve{Series: Series{"target's extremes", t.Times, y}, Style: Dashed, Ink: 2})
		}
	}
	if final := slices.Compact(slices.Clone(o.FinalTarget)); len(final) == 1 {
		c.Curves = append(c.Curves, own.atTheEnd("final target", final...))
	} else if final != nil {
		c.Curves = append(c.Curves, own.atTheEnd("final target's extremes", final...))
	}
	return c
}

func (c *Trajectory) atTheEnd(name string, values ...float64) Curve {
	return Curve{Series: Series{name, slices.Repeat(c.Times[max(len(c.Times)-1, 0):], len(values)), values}, Style: Hollow, Ink: 2}
}

// misfit has a logarithmic axis if a short peak would else flatten the rest.
func (o OverTime) misfit(own *Trajectory) Chart {
	const peak, depth = 20, 30 // above the median, and the most that is shown below it
	name, last, median := "rms misfit", "to the final target, at the end: ", own.median(own.Misfit)
	if o.Target == nil && o.FinalTarget != nil {
		name, last = "rms misfit to the final target", "at the end: "
	}
	c := Chart{YLabel: "rms misfit", LogY: median > 0 && spanOf(Field{Values: own.Misfit}).high > peak*median}
	c.Curves = o.curves(name, 4, func(t *Trajectory) []float64 {
		shown := slices.Clone(t.Misfit)
		for i, v := range shown {
			if c.LogY && v < median/depth {
				shown[i] = math.NaN()
			}
		}
		return shown
	})
	if o.FinalTarget != nil {
		c.Curves = append(c.Curves, own.atTheEnd(last+rounded(o.FinalMisfit, 3), o.FinalMisfit))
	}
	if !c.LogY {
		c.Levels = []Level{{At: 0}}
	}
	return c
}

// median is the value that a curve exceeds for half of the time.
func (c *Trajectory) median(values []float64) float64 {
	const samples = 101
	n := min(len(c.Times), len(values))
	if n == 0 {
		return 0
	}
	even := make([]float64, samples)
	for k := range even {
		i, _ := slices.BinarySearch(c.Times[:n], c.Times[n-1]*float64(k)/samples)
		even[k] = values[min(i, n-1)]
	}
	slices.Sort(even)
	return even[samples/2]
}
