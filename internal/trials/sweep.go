package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"pinnoc/internal/trials/sweep"
)

const (
	sweepSize, sweepMustConverge = 100, 95
	sweepLimit                   = 2 * time.Minute
)

// sweep puts random problems through both solvers, with default settings. The words pick problems by their numbers or features, and may name one task.
func (l lab) sweep(seed uint64, words []string) error {
	var all []*draw
	for number := range sweepSize {
		if p := sweep.Draw(seed, number); picks(words, number, p.Features) {
			all = append(all, &draw{lab: l, Problem: p, number: number})
		}
	}
	if all == nil {
		return errors.New("no problem has that number, or all those features")
	}
	each(len(all), func(i int) { all[i].prepare() })
	var failures error
	if !slices.Contains(words, "solve") {
		verdicts := make([]verdict, len(all))
		each(len(all), func(i int) { verdicts[i] = all[i].judgeBaseline() })
		failures = tally("baseline", verdicts, len(all))
	}
	if !slices.Contains(words, "baseline") {
		var verdicts []verdict
		for _, d := range all { // each has the whole machine, as it has for a user
			verdicts = append(verdicts, d.judgeSolve())
		}
		failures = errors.Join(failures, tally("solve", verdicts, len(all)*sweepMustConverge/sweepSize))
	}
	return failures
}

// picks reports whether a problem has one of the numbers among the words, if there are any, and all the features.
func picks(words []string, number int, features []string) bool {
	var numbers []int
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, n)
		} else if word != "solve" && word != "baseline" && !slices.Contains(features, word) {
			return false
		}
	}
	return numbers == nil || slices.Contains(numbers, number)
}

func tally(task string, verdicts []verdict, mustConverge int) error {
	n := map[outcome]int{}
	var seconds []float64
	for _, v := range verdicts {
		n[v.outcome]++
		seconds = append(seconds, v.cpu)
	}
	fmt.Printf("%s: of %d, %d converged, %d missed, %d refused, %d false, %d failed; %.1f s of CPU time in the median\n\n",
		task, len(verdicts), n[converged], n[missed], n[refused], n[wrong], n[broken], median(seconds))
	if n[converged] < mustConverge || n[wrong]+n[broken] > 0 {
		return fmt.Errorf("%s must converge on %d, and never be false or fail", task, mustConverge)
	}
	return nil
}

// keep writes a problem as a file, so that a user's command repeats it.
func keep(path string, s settings) {
	var text strings.Builder
	for _, variable := range s.environment() {
		name, value, _ := strings.Cut(variable, "=")
		fmt.Fprintf(&text, "%s='%s'\n", name, value)
	}
	must(0, os.WriteFile(path, []byte(text.String()), 0o644))
}
