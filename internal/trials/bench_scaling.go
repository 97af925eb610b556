package main

import "sync"

// scalingMatches set the program against itself.
func (l lab) scalingMatches() (all []match) {
	for _, job := range []struct {
		name         string
		small, large func() result
		time         func(result) float64
	}{
		{"epoch on 10⁴ points",
			l.runner(settings{"preset": "1c", "points": "1e4", "epochs": "200"}), l.runner(settings{"preset": "1c", "points": "1e5", "epochs": "20"}),
			func(r result) float64 { return r.MsPerEpoch / 1000 }},
		{"five Gauss–Newton steps on 10⁴ points",
			l.runner(settings{"points": "1e4", "tolerance": "0", "epochs": "0", "newton_steps": "5"}), l.runner(settings{"points": "1e5", "tolerance": "0", "epochs": "0", "newton_steps": "5"}),
			func(r result) float64 { return r.Seconds.Training }},
		{"baseline with 10⁵ unknowns a field",
			func() result { return l.elements(159) }, func() result { return l.elements(501) },
			func(r result) float64 { return r.Seconds.Baseline }},
		{"evaluating 10⁵ rows",
			func() result { return must(l.run(l.evaluation(1e5))) }, func() result { return must(l.run(l.evaluation(1e6))) },
			func(r result) float64 { return r.wall }},
	} {
		small, large := sync.OnceValue(job.small), sync.OnceValue(job.large)
		all = append(all,
			match{"scaling: " + job.name, "ten times as many", "s", func() float64 { return job.time(small()) }, func() float64 { return job.time(large()) }},
			match{"scaling: its memory", "ten times as many", "MB", func() float64 { return small().megabytes }, func() float64 { return large().megabytes }})
	}
	family := settings{"preset": "4c", "epochs": "100"}
	epoch := func(s settings) func() float64 {
		return medianOf(3, func(int) float64 { return l.runner(s)().MsPerEpoch })
	}
	fixed := settings{"preset": "1d", "epochs": "3000"}
	return append(all,
		match{"threads: epoch of preset 4c", "one thread", "ms", epoch(family), epoch(family.with(onOneCore))},
		match{"threads: epoch of preset 1d", "two copies at once", "ms", epoch(fixed), medianOf(3, func(int) float64 {
			other := make(chan result)
			go func() { other <- l.runner(fixed)() }()
			return max(l.runner(fixed)().MsPerEpoch, (<-other).MsPerEpoch)
		})})
}

func (l lab) runner(s settings) func() result { return func() result { return must(l.run(s)) } }
