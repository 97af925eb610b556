package problem

import (
	"math"
	"math/rand/v2"
	"slices"

	"pinnoc/internal/problem/formula"
)

const (
	lineLevels  = 64 // halvings that lead to neighbouring floating-point numbers
	placeLevels = 12 // halvings of x1, x2 and y
	// A run of steep cells that keeps doubling is no longer closing in on anything.
	longestRun, longestMovingRun = 1024, 32
	mostRanges                   = 64
	cellsPerRange                = 12
)

// A steepRange is a piece of an input's range in which a part is steep.
type steepRange struct {
	Range
	step float64 // the share of the input's range within which the part changes by steepShare
}

// A line follows a part along one input, with the others fixed, and with all places at once.
type line struct {
	*part
	input Param
	axis  int
	box   []formula.Interval
	rng   *rand.Rand
	found []steepRange
}

// steepRanges returns, in order, where the part is steep along the axis through a point.
// What merely moves through the domain is steep somewhere all the way, and so makes one wide range.
func (s *part) steepRanges(through []float64, axis int, rng *rand.Rand) (merged []steepRange) {
	l := line{part: s, input: s.variables[axis], axis: axis, box: s.box(), rng: rng}
	for i := range l.box {
		if i != axis && !slices.Contains(s.places, i) {
			l.box[i] = formula.Interval{Low: through[i], High: through[i]}
		}
	}
	l.refine([]formula.Interval{l.box[axis]}, 0)
	covered := 0.0
	for _, next := range l.found {
		covered += l.input.share(next.Low, next.High)
	}
	for _, next := range l.found {
		if len(s.places) > 0 && covered > 0.5 && next.step >= widestStep { // it moves, and is so little steep that its run has gaps
			next.step = covered / 8
		}
		// The two flanks of a peak belong together.
		if n := len(merged) - 1; n >= 0 && l.input.share(merged[n].Low, next.High) <= cellsPerRange*max(min(merged[n].step, next.step), jumpStep/cellsPerRange) {
			merged[n].High, merged[n].step = next.High, min(merged[n].step, next.step)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// standing returns the ranges that are the same at several of the places. They would be lost in a wide
// range if the part is also steep along some curve all the way, as (x1-0.5)*(mu-0.3)>0 is.
func (s *part) standing(through []float64, axis int, places [][]float64, rng *rand.Rand) (found []steepRange) {
	pinned := *s
	pinned.places = nil
	var seen []steepRange
	for _, at := range places {
		at = slices.Clone(at)
		for _, i := range s.inputs {
			at[i] = through[i]
		}
		here := pinned.steepRanges(at, axis, rng)
		for _, next := range here {
			if slices.ContainsFunc(seen, next.meets) && !slices.ContainsFunc(found, next.meets) {
				found = append(found, next)
			}
		}
		seen = append(seen, here...)
	}
	return found
}

func (s steepRange) wide() bool { return s.step > widestStep }

func (s steepRange) meets(t steepRange) bool { return s.overlaps(t.Range) }

// refine halves a run of neighbouring steep cells until the part is resolved, or seen to jump.
func (l *line) refine(run []formula.Interval, level int) {
	before := len(l.found)
	switch {
	case before >= mostRanges:
		return
	case len(l.places) > 0 && len(run) > longestMovingRun:
		l.note(run, l.input.share(run[0].Low, run[len(run)-1].High)/8)
		return
	case len(run) > longestRun: // a fast oscillation, or enclosures that are far too wide
		changes := make([]float64, len(run))
		for i, cell := range run {
			changes[i] = l.change(cell)
		}
		steepest := max(slices.Index(changes, slices.Max(changes)), 0)
		run = run[max(steepest-longestRun/8, 0):min(steepest+longestRun/8, len(run))]
	}
	if level < lineLevels {
		for _, next := range l.steepHalves(run, level+1) {
			l.refine(next, level+1)
		}
	}
	if len(l.found) > before {
		return
	}
	step := math.Ldexp(1, -level)
	if len(l.places) > 0 {
		l.note(run, step)
		return
	}
	for i, cell := range run {
		if l.large(l.change(cell)) { // the enclosure may have promised too much
			l.note(run[i:i+1], step)
		}
	}
}

func (l *line) note(run []formula.Interval, step float64) {
	l.found = append(l.found, steepRange{Range{run[0].Low, run[len(run)-1].High}, step})
}

// steepHalves halves each cell, and returns the runs of those halves in which the part may be steep.
func (l *line) steepHalves(cells []formula.Interval, level int) (runs [][]formula.Interval) {
	for _, cell := range cells {
		low, high := l.input.halve(cell)
		if cell.Low < 0 && 0 < cell.High && level > lineLevels/2 { // halving alone would never come to 0
			low.High, high.Low = 0, 0
		}
		for _, half := range [...]formula.Interval{low, high} {
			if half.Low == half.High || !l.steep(half, level) {
				continue
			}
			if n := len(runs) - 1; n >= 0 && runs[n][len(runs[n])-1].High == half.Low {
				runs[n] = append(runs[n], half)
			} else {
				runs = append(runs, []formula.Interval{half})
			}
		}
	}
	return runs
}

// steep reports whether the part may be steep over the cell at some place, in a box that is as small as the cell.
func (l *line) steep(cell formula.Interval, level int) bool {
	l.box[l.axis] = cell
	if _, steep := l.spread(l.box); !steep {
		return false
	}
	_, reached := l.descend(l.box, l.places, min(level, placeLevels), l.rng)
	return reached
}

// change is the difference between the values at a cell's ends, of a part that is the same in all places.
func (l *line) change(cell formula.Interval) float64 {
	at := centre(l.box)
	at[l.axis] = cell.Low
	low := l.value(at)
	at[l.axis] = cell.High
	if change := math.Abs(l.value(at) - low); finite(change) {
		return change
	}
	return 0
}
