package main

import (
	"errors"
	"fmt"
	"os"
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
		"target": "min(80, 20 + t/15)", "upper": "6000"}), []float64{1e-2, 1e-3}, func() []trueCase { return nil }}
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

// timeRow trains on three seeds, or until one misses, which takes the whole time limit. The baseline has none, and always gives the same bits.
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
		if met < len(seconds) {
			break
		}
	}
	judged := ""
	if truth != nil {
		judged = fmt.Sprintf("%.1e", truly)
	}
	fmt.Printf("| %s | %d of %d | %.1e | %s | %.7g | %.3g s | %.1f | %.0f MB |\n", name, met, len(seconds), reported, judged, objective, seconds, slices.Max(seconds)/paper, peak)
	if met < len(seeds) || !(truly <= o.tolerance) {
		return fmt.Errorf("%s missed its tolerance", name)
	}
	return nil
}

// timeMatches compare at a true error. Both sides know the series: the peer picks its quickest discretisation by it, and the
// baseline its loosest tolerance. If that is still more accurate than was asked, the peer is also held to it, up to tenfold.
func (l lab) timeMatches() (all []match) {
	const peer = "crank_nicolson.py"
	p, series := stepInTime(), sync.OnceValue(func() string { return l.tabulated(exact.StepInTime().Solve()) })
	ours := func(tolerance float64) float64 {
		s := p.settings.with(round{"baseline", tolerance}.settings())
		return medianOf(3, func(int) float64 { return must(l.run(s)).Seconds.Baseline })()
	}
	theirs := func(command string, within float64) float64 {
		return python(fmt.Sprintf("%s --tolerance %.2g %s", command, within, series()))
	}
	for _, within := range p.tolerances {
		work := fmt.Sprintf("time-peer: %s to %.0e", p.name, within)
		loosest := sync.OnceValues(func() (tolerance, reached float64) { return l.loosest(p, within) })
		seconds := sync.OnceValue(func() float64 { tolerance, _ := loosest(); return ours(tolerance) })
		quickest := sync.OnceValue(func() float64 { return theirs(peer, within) })
		all = append(all, match{work, "`" + peer + "`", "s", seconds, quickest},
			match{work + ", with that as the tolerance", "`" + peer + "`", "s", func() float64 { return ours(within) }, quickest})
		for _, variant := range []string{peer + " --graded", peer + " --orders 2 --cell triangle"} {
			all = append(all, match{work, "`" + variant + "`", "s", seconds, func() float64 { return theirs(variant, within) }})
		}
		all = append(all, match{work + ", with the peer held to our error", "`" + peer + "`", "s", seconds,
			func() float64 { _, reached := loosest(); return theirs(peer, max(reached, within/10)) }})
	}
	return all
}

// loosest returns the first tolerance for which the baseline's true error is within the given one, and that error.
func (l lab) loosest(p timeProblem, within float64) (tolerance, reached float64) {
	at := settings{"at": l.pointsOf(p.truth())}
	for _, tolerance = range []float64{0.1, 3e-2, 1e-2, 3e-3, 1e-3, 3e-4, 1e-4} {
		e := must(l.run(p.settings.with(round{"baseline", tolerance}.settings()).with(at))).errors(p.truth())[0]
		if reached = max(e.State, e.Control); reached <= within {
			fmt.Fprintf(os.Stderr, "the baseline with the tolerance %.0e: error %.2e\n", tolerance, reached)
			return tolerance, reached
		}
	}
	panic(fmt.Sprintf("the baseline's error is %.1e for the tolerance %.0e", reached, tolerance))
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
