package main

import (
	"math/rand/v2"
	"sync"

	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem/geometry"
)

// breakEven compares answering many queries from one family's model with solving each by finite elements, to the
// same tolerance. The last row's ratio is the number of queries after which the model has paid for itself.
func (l lab) breakEven() []match {
	const queries, points = 100, 1000
	family := settings{"domain": "rect(0,2,0,1) - disc(0.5,0.5,0.2)", "target": "1 + tilt*(x1-1)", "params": "tilt=0..1", "gamma": "1e-4..1e-2"}
	at := sync.OnceValue(func() string {
		rng, columns := rand.New(rand.NewPCG(1, 1)), make([][]float64, 4)
		where := recipe.Uniform(must(geometry.Parse(family["domain"])), points, rng)
		for range queries {
			gamma, tilt := 1e-4+0.0099*rng.Float64()*rng.Float64(), rng.Float64()
			for _, x := range where {
				for k, v := range [...]float64{x.X1, x.X2, gamma, tilt} {
					columns[k] = append(columns[k], v)
				}
			}
		}
		return l.csv([]string{"x1", "x2", "gamma", "tilt"}, columns...)
	})
	trained := sync.OnceValue(l.runner(family))
	perQuery := func(s func() settings) func() float64 {
		return sync.OnceValue(func() float64 { return must(l.run(s().with(settings{"at": at()}))).wall / queries })
	}
	model := perQuery(func() settings { return settings{"task": "evaluate", "model": trained().dir} })
	elements := perQuery(func() settings { return family.with(settings{"task": "baseline", "tolerance": "1e-3"}) })
	return []match{
		{"break-even: one query of 1000 points", "the baseline", "s", model, elements},
		{"break-even: what a query saves", "training and judging the family", "s", func() float64 { return elements() - model() }, func() float64 { return trained().wall }},
	}
}
