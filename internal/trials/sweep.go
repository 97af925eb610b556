package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"pinnoc/internal/config"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
)

const sweepSize, sweepMustMeet = 50, 48

// sweep solves random problems with default settings. Each claim of convergence is
// checked against a baseline 30 times as accurate, at points and cases that the run never saw.
func (l lab) sweep(seed uint64) error {
	tolerance := config.Default().Tolerance
	met, wrong, seconds := make([]int, sweepSize), make([]int, sweepSize), make([]float64, sweepSize)
	each(sweepSize, func(i int) {
		d := dice{rand.New(rand.NewPCG(seed, uint64(i)))}
		s := d.problem(l)
		at, offset := l.somewhere(s, d.Rand)
		here := s.with(onOneCore).with(settings{"at": at})
		r, err := l.run(here)
		var truth result
		if err == nil {
			truth, err = l.run(here.with(settings{"task": "baseline", "tolerance": fmt.Sprint(tolerance / 30)}))
		}
		if err != nil {
			fmt.Printf("%2d failed: %v\n", i, err)
			return
		}
		state, control := r.fields()
		trueState, trueControl := truth.fields()
		checked := max(relative(state, trueState, offset), relative(control, trueControl, 0))
		if seconds[i] = r.cpu; r.Status == "converged" {
			if met[i] = 1; checked > tolerance && len(r.Cases[0].ZeroFields) == 0 {
				wrong[i] = 1
			}
		}
		fmt.Printf("%2d %-9s reported %.1e checked %.1e %3d steps %v %6.1f s  '%s'\n",
			i, r.Status, r.worst(), checked, r.NewtonSteps, r.Hidden, r.cpu, strings.Join(s.environment(), "' '"))
	})
	count := func(flags []int) int { return len(slices.DeleteFunc(flags, func(f int) bool { return f == 0 })) }
	converged, falsely := count(met), count(wrong)
	fmt.Printf("seed %d: %d of %d converged, %d of them falsely; CPU time %.1f s in the median, %.0f s at most\n", seed, converged, sweepSize, falsely, median(seconds), slices.Max(seconds))
	if converged < sweepMustMeet || falsely > 0 {
		return fmt.Errorf("at least %d must converge, and none falsely", sweepMustMeet)
	}
	return nil
}

// somewhere writes random points of one random case, and returns the mean of g there.
func (l lab) somewhere(s settings, rng *rand.Rand) (path string, offset float64) {
	const n = 40_000
	statement := problem.Paper()
	statement.Domain, statement.Gamma = s["domain"], s["gamma"]
	if g, ok := s["boundary"]; ok {
		statement.Boundary = g
	}
	if statement.Params = s["params"]; statement.Params != "" {
		statement.Target = s["target"]
	}
	p := must(problem.New(statement))
	c := p.CaseAt(slices.Repeat([]float64{rng.Float64()}, p.NumVarying()))
	names, columns := []string{"x1", "x2", "gamma"}, [][]float64{nil, nil, slices.Repeat([]float64{c.Gamma}, n)}
	for _, x := range recipe.Uniform(p.Domain, n, rng) {
		columns[0], columns[1] = append(columns[0], x.X1), append(columns[1], x.X2)
	}
	for k, param := range p.Params {
		names, columns = append(names, param.Name), append(columns, slices.Repeat([]float64{c.Params[k]}, n))
	}
	return l.csv(names, columns...), p.At(c).BaseState()
}
