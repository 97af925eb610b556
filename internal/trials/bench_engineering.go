package main

import (
	"fmt"
	"sync"
)

// engineeringMatches time the training at the default tolerance, beside that of the paper's problem at 1e-5.
func (l lab) engineeringMatches() (all []match) {
	training := func(s settings, seeds int, peak *float64) func() float64 {
		return medianOf(seeds, func(i int) float64 {
			r := must(l.run(s.with(settings{"seed": fmt.Sprint(i + 1)})))
			if r.Status != "converged" {
				panic(fmt.Sprint(s, ": ", r.Status))
			}
			*peak = max(*peak, r.megabytes)
			return r.Seconds.Training
		})
	}
	paper := sync.OnceValue(training(settings{"tolerance": "1e-5"}, 5, new(float64)))
	for _, p := range engineeringProblems() {
		peak := new(float64)
		all = append(all, match{"engineering: " + p.name, "the paper's problem at 1e-5", "s", training(p.settings, 3, peak), paper},
			match{"engineering: the same, peak memory", "the limit", "MB", func() float64 { return *peak }, func() float64 { return 1000 }})
	}
	return all
}
