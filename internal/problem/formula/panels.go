package formula

import (
	"cmp"
	"math"
	"slices"
)

// A Panel is an interval of x1 on which a formula is smooth.
type Panel struct {
	From, To float64
	Values   Interval
	missed   float64
}

// Panels divides an interval, at e's jumps and kinks and wherever else it must, until polynomials
// miss at most a share of ∫ |e|. It returns nil if that takes more panels than the limit.
func (e *Expr) Panels(from, to, share float64, limit int) []Panel {
	examiner := NewRegularity(e).Examiner()
	var panels []Panel
	var add func(from, to float64)
	add = func(from, to float64) {
		x := [2]Centred{{spanning(from, to), (from + to) / 2, [2]Interval{Exactly((to - from) / 2)}}}
		examiner.Examine(&x)
		for _, cut := range examiner.Cuts {
			if at, ok := zeroWithin(examiner.Level(cut), from, to); ok {
				add(from, at)
				add(at, to)
				return
			}
		}
		f := examiner.Finding(0)
		panel := Panel{from, to, f.Interval, f.Remainder * (to - from)}
		if f.Remainder == 0 && f.spread() == 0 { // though its ends may lie on jumps
			panel.Values = Exactly(f.Centre)
		}
		if middle := x[0].Centre; math.IsNaN(f.Centre) || middle == from || middle == to {
			panel.missed = 0
		}
		panels = append(panels, panel)
	}
	for add(from, to); ; {
		missed, size, worst := 0.0, 0.0, 0
		for i, p := range panels {
			if missed, size = missed+p.missed, size+p.Values.gap()*(p.To-p.From); p.missed > panels[worst].missed {
				worst = i
			}
		}
		if missed <= share*size {
			break
		}
		if len(panels) > 4*limit { // some will merge
			return nil
		}
		whole := panels[worst]
		panels = slices.Delete(panels, worst, worst+1)
		add(whole.From, (whole.From+whole.To)/2)
		add((whole.From+whole.To)/2, whole.To)
	}
	if panels = mergeFlat(panels); len(panels) > limit {
		return nil
	}
	return panels
}

// mergeFlat sorts the panels, and joins neighbours on which the formula is one constant.
func mergeFlat(panels []Panel) (merged []Panel) {
	slices.SortFunc(panels, func(a, b Panel) int { return cmp.Compare(a.From, b.From) })
	for _, p := range panels {
		if last := len(merged) - 1; last >= 0 && p.Values.Width() == 0 && p.Values == merged[last].Values {
			merged[last].To = p.To
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}

// zeroWithin finds where a monotone level changes sign, unless that is at an end.
func zeroWithin(level *Program, from, to float64) (float64, bool) {
	margin := 1e-9*(to-from) + 1e-15*max(-from, to)
	from, to = from+margin, to-margin
	negative := level.At(from, 0) < 0
	if from >= to || negative == (level.At(to, 0) < 0) {
		return 0, false
	}
	for range 64 {
		if middle := (from + to) / 2; (level.At(middle, 0) < 0) == negative {
			from = middle
		} else {
			to = middle
		}
	}
	return to, true
}
