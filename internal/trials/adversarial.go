package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"pinnoc/internal/trials/adversary"
)

// timeLimit keeps the whole trial near ten minutes on two cores.
const timeLimit = 8 * time.Second

// A round puts one problem of each kind through a task.
type round struct {
	task      string
	tolerance float64
}

func (o round) settings() settings {
	return settings{"task": o.task, "tolerance": fmt.Sprint(o.tolerance)}
}

var rounds = []round{
	{"baseline", 1e-3}, {"solve", 1e-2}, {"baseline", 1e-4}, {"solve", 1e-3}, {"baseline", 1e-5},
	{"solve", 1e-2}, {"baseline", 1e-3}, {"solve", 1e-3}, {"baseline", 1e-4}, {"solve", 1e-2},
}

// An attempt is one problem in one round.
type attempt struct {
	adversary.Problem
	round
	number int
	named  bool // PINN_AT names the cases to be judged; otherwise the saved model is asked afterwards
}

func (a attempt) settings() settings {
	return settings(a.Settings).with(a.round.settings()).with(settings{"time_limit": timeLimit.String()})
}

// attempts are those that have the word as their number, or in their kind and task.
func attempts(seed uint64, word string) (all []attempt) {
	for i := range len(rounds) * adversary.Kinds {
		a := attempt{Problem: adversary.Draw(seed, i), round: rounds[i/adversary.Kinds], number: i}
		a.named = a.task == "baseline" || a.Cases == nil || i/adversary.Kinds%3 == 0
		if word == strconv.Itoa(i) || strings.Contains(a.Kind+" "+a.task, word) {
			all = append(all, a)
		}
	}
	return all
}

// adversarial checks all that the program claims about problems that are made to mislead it.
func (l lab) adversarial(seed uint64, word string) error {
	all := attempts(seed, word)
	if len(all) == 0 {
		return fmt.Errorf("no problem has %q as its number, or in its kind and task", word)
	}
	verdicts := make([]verdict, len(all))
	each(len(all), func(i int) {
		own := lab{must(os.MkdirTemp(l.scratch, "problem")), 10 * timeLimit}
		defer func() { _ = os.RemoveAll(own.scratch) }()
		a := all[i]
		verdicts[i] = own.judge(a)
		fmt.Printf("%3d %-17s %-8s half-width %.0e  %s  %s %s\n", a.number, a.Kind, a.task, a.HalfWidth, verdicts[i], a.settings(), program)
	})
	fmt.Printf("\n%s", tabulate(all, verdicts))
	var failed []int
	for i, v := range verdicts {
		if v.outcome == wrong || v.outcome == broken {
			failed = append(failed, all[i].number)
		}
	}
	if failed != nil {
		return fmt.Errorf("problems %v are false or failed; repeat one by make adversarial SEED=%d ONLY=%d", failed, seed, failed[0])
	}
	return nil
}

// tabulate counts the outcomes by kind and task, in Markdown.
func tabulate(all []attempt, verdicts []verdict) string {
	const total = "all | both"
	var labels []string
	outcomes := map[string][]outcome{}
	for i, a := range all {
		label := a.Kind + " | " + a.task
		labels = append(labels, label)
		outcomes[label], outcomes[total] = append(outcomes[label], verdicts[i].outcome), append(outcomes[total], verdicts[i].outcome)
	}
	slices.Sort(labels)
	text := "| kind | task | problems | converged | missed | refused | false | failed |\n|---|---|---|---|---|---|---|---|\n"
	for _, label := range append(slices.Compact(labels), total) {
		n := map[outcome]int{}
		for _, o := range outcomes[label] {
			n[o]++
		}
		text += fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d |\n", label, len(outcomes[label]), n[converged], n[missed], n[refused], n[wrong], n[broken])
	}
	return text
}
