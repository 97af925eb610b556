package view

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

const (
	// Over time, solution.png has so many snapshots, each with so many pixels along its longer side, and so many details.
	snapshots, snapshotPixels, snapshotDetails = 5, 104, 1 << 13
	// They are chosen among about so many times, by the solution at so many vertices.
	candidateTimes, comparedVertices = 256, 256
)

// draw writes solution.png.
func (o *overTime) draw(path string) error {
	p, in := o.Problem, o.whole.Instance
	raster := figure.NewRaster(p.Domain, snapshotPixels)
	centres, _ := raster.Inside()
	rule, _ := o.whole.rule()
	details := slices.Concat(measure.SomeOf(rule, snapshotDetails), measure.ZonePoints(in.Zones))
	plot := figure.Snapshots{Title: o.title(), Times: o.snapshotTimes()}
	for _, t := range plot.Times {
		picture, err := o.at(t).picture(raster, details)
		if err != nil {
			return err
		}
		plot.Frames = append(plot.Frames, picture)
	}
	// Elements only approach an initial state that clashes with the walls, and their error there would pass for the model's.
	e, points, start := in.Evolution, slices.Concat(centres, details), plot.Frames[0].Baseline
	start.State = sampled(e.Initial.Func(), points[:len(start.State)])
	if p.TracksEnd() {
		plot.FinalTarget = counted(e.FinalTarget.Func(), e.FinalObserve.Func(), points, len(centres))
	}
	if plot.Sketch = sketchOf(p, in, centres); in.Zones != nil {
		plot.Sketch.ZoneValue = "the baseline's mean u"
		plot.Sketch.Zones = zonesOf(p, in, func(i int) float64 { return o.Reference.Readings.Zones[in.Zones[i].Name].Value })
	}
	return store.WriteFile(path, plot.Draw)
}

// snapshotTimes are 0, T, and round times at which the baseline's solution is most unlike that at the others. None is at a jump.
func (o *overTime) snapshotTimes() []float64 {
	e, moments := o.whole.Evolution, measure.SomeOf(o.Reference.Curves().Times, candidateTimes)
	times := []float64{0}
	for j, to := range moments[1:] {
		if t := roundest(moments[j], to); times[len(times)-1] < t && t < e.Duration && measure.AfterJump(e, t) == t {
			times = append(times, t)
		}
	}
	times = append(times, e.Duration)
	_, solution := o.Reference.Solved()
	states, controls := make([][]float64, len(times)), make([][]float64, len(times))
	for _, x := range slices.Concat(measure.SomeOf(o.whole.solution.Vertices, comparedVertices), measure.ZonePoints(e.Zones), o.whole.controlledPoints()) {
		y, u, _ := solution.History(x, times)
		for j := range times {
			states[j], controls[j] = append(states[j], y[j]), append(controls[j], u[j])
		}
	}
	return mostUnlike(times, snapshots, states, controls)
}

// controlledPoints lie along the walls on which the control acts.
func (v *view) controlledPoints() []geometry.Point {
	if !v.WallControl() {
		return nil
	}
	return measure.SomeOf(chartAlong(v.Instance, "", problem.Condition.Controlled).points, comparedVertices/4)
}

// mostUnlike picks n of the times, by farthest-point sampling from the first and the last. Each field has a vector for
// each time. Time itself counts too, so that the picks spread out over a solution that hardly changes.
// One of them lies in the middle half of the duration.
func mostUnlike(times []float64, n int, fields ...[][]float64) (picked []float64) {
	const timeShare, priceOfDigit = 0.15, 0.9
	last, sizes := len(times)-1, make([]float64, len(fields))
	for k, f := range fields {
		for _, values := range f {
			sizes[k] = max(sizes[k], floats.Distance(values, f[0], 2), 1e-3*floats.Norm(values, 2), math.SmallestNonzeroFloat64)
		}
	}
	from, to := sort.SearchFloat64s(times, times[last]/4), sort.SearchFloat64s(times, 3*times[last]/4)
	merits := slices.Repeat([]float64{math.Inf(1)}, len(times))
	for next := 0; len(picked) < min(n, len(times)); {
		picked = append(picked, times[next])
		for j, t := range times {
			apart := math.Abs(t-times[next]) / times[last]
			distance := timeShare * apart
			for k, f := range fields {
				distance += floats.Distance(f[j], f[next], 2) / sizes[k]
			}
			distance *= math.Pow(apart, 0.2) // or one thin layer would take all the picks
			mantissa, _, _ := strings.Cut(strconv.FormatFloat(t, 'e', -1, 64), "e")
			merits[j] = min(merits[j], distance*math.Pow(priceOfDigit, float64(len(strings.Replace(mantissa, ".", "", 1)))))
		}
		switch next = floats.MaxIdx(merits); {
		case len(picked) == 1:
			next = last
		case len(picked) == n-1 && from < to && !slices.ContainsFunc(picked, func(t float64) bool { return times[from] <= t && t < times[to] }):
			next = from + floats.MaxIdx(merits[from:to])
		}
	}
	slices.Sort(picked)
	return picked
}

// roundest is the number with the fewest digits above from and up to to, which are not negative.
func roundest(from, to float64) float64 {
	for unit := math.Pow10(int(math.Ceil(math.Log10(to)))); unit > 1e-12*to; unit /= 10 {
		if t := measure.RoundTime(unit * math.Round((from+to)/2/unit)); from < t && t <= to {
			return t
		}
	}
	return to
}
