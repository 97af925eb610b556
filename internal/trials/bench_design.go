package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
)

// designMatches time the baseline's whole command with many zones and sensors, and with γ left to it.
func (l lab) designMatches() (all []match) {
	square := settings{"task": "baseline", "domain": "rect(0,1,0,1)", "gamma": "1e-4"}
	zones := func(across, up int) settings {
		var list []string
		for k := range across * up {
			x1, x2 := float64(k%across), float64(k/across)
			list = append(list, fmt.Sprintf("z%d: rect(%g/%d, %g/%[3]d, %[5]g/%[6]d, %[7]g/%[6]d)", k, x1+0.1, across, x1+0.9, x2+0.15, up, x2+0.8))
		}
		return square.with(settings{"target": "1+x1*x2", "zones": strings.Join(list, "; ")})
	}
	sensors := func(n int) settings {
		rng, x1, x2, readings := rand.New(rand.NewPCG(7, 7)), make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range n {
			x1[i], x2[i] = rng.Float64(), rng.Float64()
			readings[i] = 16*x1[i]*(1-x1[i])*x2[i]*(1-x2[i])*math.Exp(x1[i]-x2[i]) + 0.02*rng.NormFloat64()
		}
		return square.with(settings{"sensors": l.csv([]string{"x1", "x2", "reading"}, x1, x2, readings)})
	}
	seconds := func(s settings) func() float64 {
		return medianOf(3, func(int) float64 { return must(l.run(s)).wall })
	}
	chosen := func(name string, s settings) match {
		typed := sync.OnceValue(func() settings {
			free := s.with(settings{"misfit": fmt.Sprintf("%.4g", must(l.run(s)).Cases[0].RMSMisfit)})
			delete(free, "gamma")
			return free
		})
		return match{"design: γ chosen for " + name, "γ given", "s", func() float64 { return seconds(typed())() }, seconds(s)}
	}
	for _, c := range []struct {
		many, few    string
		large, small settings
	}{{"64 zones", "6 zones", zones(8, 8), zones(3, 2)}, {"2000 sensors", "200 sensors", sensors(2000), sensors(200)}} {
		all = append(all, match{"design: " + c.many, c.few, "s", seconds(c.large), seconds(c.small)},
			match{"design: the same, peak memory", c.few, "MB", func() float64 { return must(l.run(c.large)).megabytes }, func() float64 { return must(l.run(c.small)).megabytes }},
			chosen(c.many, c.large))
	}
	for _, p := range designProblems() {
		all = append(all, chosen(p.name, p.settings.with(settings{"task": "baseline"})))
	}
	return append(all, chosen("the paper's problem", settings{"task": "baseline", "gamma": "1e-3"}))
}
