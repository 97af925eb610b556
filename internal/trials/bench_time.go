package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pinnoc/internal/measure/exact"
)

// A timeProblem is solved to each of its tolerances.
type timeProblem struct {
	name       string
	settings   settings
	tolerances []float64
	truth      func() []trueCase // of one case, or of none
}

func exactly(name string, e exact.Evolution) timeProblem {
	return timeProblem{name, settingsOf(e.Statement), []float64{1e-3, 1e-4}, sync.OnceValue(func() []trueCase { return []trueCase{evolving(e)} })}
}

func stepInTime() timeProblem { return exactly("step-in-time", exact.StepInTime().Solve()) }

func warmUp() timeProblem {
	return timeProblem{"warm-up", fourHeaters.with(settings{"capacity": "2700*900*0.005", "duration": "1800", "initial": "20",
		"target": "min(80, 20 + t/15)", "upper": "6000"}), []float64{1e-3}, func() []trueCase { return nil }}
}

// overTime prints a row for each solver, problem and tolerance whose name has the word in it.
func (l lab) overTime(word string) (failures error) {
	paper := sync.OnceValue(func() float64 {
		seconds := medianOf(5, func(i int) float64 {
			return must(l.run(settings{"tolerance": "1e-5", "seed": fmt.Sprint(i + 1)})).Seconds.Training
		})()
		fmt.Printf("\nThe paper's problem trains to 1e-5 in %.3g s.\n\n", seconds)
		fmt.Println("| work | converged | worst reported error | worst true error | J | solving or training | slowest / the paper's | peak memory |\n|---|---|---|---|---|---|---|---|")
		return seconds
	})
	for _, task := range []string{"baseline", "solve"} {
		for _, p := range []timeProblem{stepInTime(), exactly("decay", exact.Decay()), warmUp()} {
			for _, tolerance := range p.tolerances {
				if name := fmt.Sprintf("time-%s: %s to %.0e", task, p.name, tolerance); strings.Contains(name, word) {
					failures = errors.Join(failures, l.timeRow(name, p, round{task, tolerance}, paper()))
				}
			}
		}
	}
	return failures
}

// timeRow trains on three seeds. The baseline has none, and always gives the same bits.
func (l lab) timeRow(name string, p timeProblem, o round, paper float64) error {
	s, truth, seeds := p.settings.with(o.settings()), p.truth(), []string{""}
	if o.task == "solve" {
		seeds = []string{"1", "2", "3"}
	}
	if truth != nil {
		s["at"] = l.pointsOf(truth)
	}
	var met int
	var reported, truly, objective, peak float64
	var seconds []float64
	for _, seed := range seeds {
		r, err := l.run(s.with(settings{"seed": seed}))
		if err != nil || len(r.Cases) == 0 {
			return errors.Join(fmt.Errorf("%s has no answer: %s", name, r.Reason), err)
		}
		if r.Status == "converged" {
			met++
		}
		own, spent := r.worst(), r.Seconds.Training
		if estimate := r.elements.Cases[0].Estimate; estimate != nil {
			own, spent = *estimate, r.Seconds.Baseline
		}
		reported, objective, peak, seconds = max(reported, own), r.Cases[0].Objective, max(peak, r.megabytes), append(seconds, spent)
		for _, e := range r.errors(truth) {
			truly = max(truly, e.State, e.Control)
		}
	}
	judged := ""
	if truth != nil {
		judged = fmt.Sprintf("%.1e", truly)
	}
	fmt.Printf("| %s | %d of %d | %.1e | %s | %.7g | %.3g s | %.1f | %.0f MB |\n", name, met, len(seeds), reported, judged, objective, seconds, slices.Max(seconds)/paper, peak)
	if met < len(seeds) || !(truly <= o.tolerance) {
		return fmt.Errorf("%s missed its tolerance", name)
	}
	return nil
}

// timeMatches give the peer the series, by which it picks its quickest discretisation. It has to meet the baseline's
// tolerance, or else the true error that the baseline reached for that.
func (l lab) timeMatches() (all []match) {
	p, series := stepInTime(), sync.OnceValue(func() string { return l.tabulated(exact.StepInTime().Solve()) })
	for _, tolerance := range p.tolerances {
		s, work := p.settings.with(round{"baseline", tolerance}.settings()), fmt.Sprintf("time-peer: %s to %.0e", p.name, tolerance)
		ours := sync.OnceValue(medianOf(5, func(int) float64 { return must(l.run(s)).Seconds.Baseline }))
		theirs := func(peer string, within float64) float64 {
			return python(fmt.Sprintf("%s --tolerance %.2g %s", peer, within, series()))
		}
		const quickest = "crank_nicolson.py"
		for _, peer := range []string{quickest, quickest + " --graded", quickest + " --orders 2 --cell triangle"} {
			all = append(all, match{work, "`" + peer + "`", "s", ours, func() float64 { return theirs(peer, tolerance) }})
		}
		all = append(all, match{work + ", at an equal true error", "`" + quickest + "`", "s", ours, func() float64 {
			e := must(l.run(s.with(settings{"at": l.pointsOf(p.truth())}))).errors(p.truth())[0]
			return theirs(quickest, max(e.State, e.Control))
		}})
	}
	return all
}

// tabulated writes a solution at the points that judge it, with their weights.
func (l lab) tabulated(e exact.Evolution) string {
	c, columns := evolving(e), make([][]float64, 6)
	for _, t := range c.times {
		at := e.At(t.At)
		for _, x := range c.points {
			v := at(x.X1, x.X2)
			for k, value := range [...]float64{x.X1, x.X2, t.At, x.Weight * t.Weight, v.State, v.Control} {
				columns[k] = append(columns[k], value)
			}
		}
	}
	return l.csv([]string{"x1", "x2", "t", "weight", "state", "control"}, columns...)
}
