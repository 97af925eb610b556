package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/measure/exact"
)

// accuracy judges the default solver on the paper's problem by the exact series, between the baseline's vertices.
// It takes the rows whose γ has the word in it.
func (l lab) accuracy(word string) error {
	fmt.Println("| γ | tolerance | seeds that meet it | worst state | worst control | bound / error | CPU time, median and longest | memory |\n|---|---|---|---|---|---|---|---|")
	var failures error
	for _, row := range []struct {
		low, high, tolerance float64
		seeds                int
	}{
		{1, 1, 1e-5, 10}, {1e-1, 1e-1, 1e-5, 10}, {1e-2, 1e-2, 1e-5, 10}, {1e-3, 1e-3, 1e-6, 10}, {1e-4, 1e-4, 1e-5, 10},
		{1e-5, 1e-5, 1e-4, 10}, {1e-6, 1e-6, 1e-4, 10}, {1e-4, 1, 1e-4, 3}, {1e-6, 1, 1e-3, 3},
	} {
		name, gammas := fmt.Sprintf("%.0e", row.low), []float64{row.low}
		if row.high > row.low {
			name, gammas = fmt.Sprintf("%.0e..%g", row.low, row.high), floats.LogSpan(make([]float64, 23), row.low, row.high)
			gammas[0], gammas[len(gammas)-1] = row.low, row.high
		}
		if !strings.Contains(name, word) {
			continue
		}
		truth := l.series(gammas)
		var (
			states, controls, seconds, memory = make([]float64, row.seeds), make([]float64, row.seeds), make([]float64, row.seeds), make([]float64, row.seeds)
			ratios, errs                      = make([][]float64, row.seeds), make([]error, row.seeds)
		)
		each(row.seeds, func(i int) {
			r, err := l.run(onOneCore.with(settings{"gamma": name, "tolerance": fmt.Sprint(row.tolerance), "seed": strconv.Itoa(i + 1), "at": truth.points}))
			if errs[i] = err; err != nil {
				return
			}
			states[i], controls[i], ratios[i] = truth.judge(r)
			seconds[i], memory[i] = r.cpu, r.megabytes
			if r.Status != "converged" || max(states[i], controls[i]) > row.tolerance || slices.Min(ratios[i]) < 1 || slices.Max(ratios[i]) > 50 {
				errs[i] = fmt.Errorf("γ = %s, seed %d: %s with errors %.1e and %.1e, bound / error %.1f", name, i+1, r.Status, states[i], controls[i], ratios[i])
			}
		})
		failures = errors.Join(append(errs, failures)...)
		all := append(slices.Concat(ratios...), math.NaN())
		fmt.Printf("| %s | %.0e | %d of %d | %.1e | %.1e | %.1f to %.1f | %.1f s, %.1f s | %.0f MB |\n", name, row.tolerance,
			len(slices.DeleteFunc(errs, func(err error) bool { return err != nil })), row.seeds,
			slices.Max(states), slices.Max(controls), floats.Min(all), floats.Max(all), median(seconds), slices.Max(seconds), slices.Max(memory))
	}
	return failures
}

// A series is the exact solution on a grid, for some values of γ.
type series struct {
	points           string
	gammas           []float64
	states, controls [][]float64
}

func (l lab) series(gammas []float64) series {
	const n = 121
	ticks := make([]float64, n)
	for i := range ticks {
		ticks[i] = -1 + 2*(float64(i)+0.4771)/n
	}
	s := series{gammas: gammas}
	var x1, x2, gamma []float64
	for _, g := range gammas {
		state, control := exact.Paper(g, ticks, ticks)
		s.states, s.controls = append(s.states, state), append(s.controls, control)
		for i := range n * n {
			x1, x2, gamma = append(x1, ticks[i/n]), append(x2, ticks[i%n]), append(gamma, g)
		}
	}
	s.points = l.csv([]string{"x1", "x2", "gamma"}, x1, x2, gamma)
	return s
}

// judge returns a run's worst errors, and its bounds over the true errors in the bound's norm.
func (s series) judge(r result) (state, control float64, ratios []float64) {
	states, controls := r.fields()
	for k, gamma := range s.gammas {
		n := len(s.states[k])
		y, u := states[k*n:][:n], controls[k*n:][:n]
		state, control = max(state, relative(y, s.states[k], 0)), max(control, relative(u, s.controls[k], 0))
		combined := func(y, u float64) float64 { return math.Hypot(y, math.Sqrt(gamma)*u) }
		truth := combined(floats.Distance(y, s.states[k], 2), floats.Distance(u, s.controls[k], 2)) / combined(floats.Norm(y, 2), floats.Norm(u, 2))
		for _, c := range r.Cases {
			if c.Gamma == gamma {
				ratios = append(ratios, *c.Bound/truth)
			}
		}
	}
	return state, control, ratios
}
