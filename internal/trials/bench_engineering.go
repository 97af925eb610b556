package main

import (
	"fmt"
	"slices"
	"sync"
)

// engineeringMatches time the training at the default tolerance, beside that of the paper's problem at 1e-5.
func (l lab) engineeringMatches() (all []match) {
	training := func(s settings, seeds int) func() (seconds []float64, peak float64) {
		return sync.OnceValues(func() (seconds []float64, peak float64) {
			for seed := range seeds {
				r := must(l.run(s.with(settings{"seed": fmt.Sprint(seed + 1)})))
				if r.Status != "converged" {
					panic(fmt.Sprint(s, ": ", r.Status))
				}
				seconds, peak = append(seconds, r.Seconds.Training), max(peak, r.megabytes)
			}
			return seconds, peak
		})
	}
	paperRuns := training(settings{"tolerance": "1e-5"}, 5)
	paper := func() float64 { seconds, _ := paperRuns(); return median(seconds) }
	add := func(group string, problems []known, summary func([]float64) float64) {
		for _, p := range problems {
			runs := training(p.settings, 3)
			all = append(all, match{group + p.name, "the paper's problem at 1e-5", "s", func() float64 { seconds, _ := runs(); return summary(seconds) }, paper},
				match{group + "the same, peak memory", "the limit", "MB", func() float64 { _, peak := runs(); return peak }, func() float64 { return 1000 }})
		}
	}
	add("engineering: ", engineeringProblems(), median)
	add("design: slowest of three seeds, ", designProblems(), slices.Max[[]float64])
	return all
}
