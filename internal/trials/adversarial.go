package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"pinnoc/internal/trials/adversary"
)

// A round puts one problem of each kind through a task.
type round struct {
	task      string
	tolerance float64
}

func (o round) settings() settings {
	return settings{"task": o.task, "tolerance": fmt.Sprint(o.tolerance)}
}

// An attempt is one problem in one round.
type attempt struct {
	round
	number        int
	kind, feature string
	stated        settings
	limit         time.Duration
	mus           []float64 // the cases of a family
	named         bool      // PINN_AT names the cases to be judged; otherwise the saved model is asked afterwards
	truth         func(mu float64) trueCase
	slack         float64 // above the relative error of the true J
}

func (a attempt) settings() settings {
	return a.stated.with(a.round.settings()).with(settings{"time_limit": a.limit.String()})
}

// narrowAttempts take about ten minutes on two cores.
func narrowAttempts(seed uint64) (all []attempt) {
	for n, o := range []round{
		{"baseline", 1e-3}, {"solve", 1e-2}, {"baseline", 1e-4}, {"solve", 1e-3}, {"baseline", 1e-5},
		{"solve", 1e-2}, {"baseline", 1e-3}, {"solve", 1e-3}, {"baseline", 1e-4}, {"solve", 1e-2},
	} {
		for range adversary.Kinds {
			p := adversary.Draw(seed, len(all))
			all = append(all, attempt{
				round: o, number: len(all), kind: p.Kind, feature: fmt.Sprintf("half-width %.0e", p.HalfWidth), stated: p.Settings, limit: 8 * time.Second,
				mus: p.Cases, named: o.task == "baseline" || p.Cases == nil || n%3 == 0,
				truth: func(mu float64) trueCase { return stationary(p.Truth(mu), mu) },
				slack: 1e-9 + 1e-14/p.HalfWidth, // for the truth's quadrature, and the rounding of the feature's edges
			})
		}
	}
	return all
}

func attemptsOverTime(seed uint64) (all []attempt) {
	for _, o := range []round{{"baseline", 1e-3}, {"solve", 1e-2}, {"baseline", 1e-4}, {"solve", 1e-3}, {"baseline", 1e-2}} {
		for range adversary.KindsOverTime {
			e := adversary.DrawOverTime(seed, len(all))
			all = append(all, attempt{
				round: o, number: len(all), kind: e.Kind, feature: fmt.Sprintf("%7.2g diffusion times", e.Span), stated: settingsOf(e.Statement), limit: 45 * time.Second,
				named: true, truth: func(float64) trueCase { return evolving(e.Evolution) }, slack: e.Slack,
			})
		}
	}
	return all
}

// picked are the attempts that have the word as their number, or in their kind, task and tolerance.
func picked(all []attempt, word string) []attempt {
	return slices.DeleteFunc(all, func(a attempt) bool {
		if number, err := strconv.Atoi(word); err == nil {
			return number != a.number
		}
		return !strings.Contains(fmt.Sprintf("%s %s %.0e", a.kind, a.task, a.tolerance), word)
	})
}

// adversarial checks all that the program claims about problems that are made to mislead it.
func (l lab) adversarial(all []attempt) error {
	if len(all) == 0 {
		return errors.New("no problem has that number, or those words in its kind, task and tolerance")
	}
	verdicts := make([]verdict, len(all))
	each(len(all), func(i int) {
		a := all[i]
		own := lab{program, must(os.MkdirTemp(l.scratch, "problem")), 10 * a.limit}
		defer func() { _ = os.RemoveAll(own.scratch) }()
		verdicts[i] = own.judge(a)
		fmt.Printf("%3d %-17s %-8s %s  %s  %s %s\n", a.number, a.kind, a.task, a.feature, verdicts[i], a.settings(), program)
	})
	fmt.Printf("\n%s", tabulate(all, verdicts))
	var failed []int
	for i, v := range verdicts {
		if v.outcome == wrong || v.outcome == broken {
			failed = append(failed, all[i].number)
		}
	}
	if failed != nil {
		return fmt.Errorf("problems %v are false or failed; repeat one with ONLY=%d", failed, failed[0])
	}
	return nil
}

// tabulate counts the outcomes by kind and task, in Markdown.
func tabulate(all []attempt, verdicts []verdict) string {
	const total = "all | both"
	var labels []string
	outcomes := map[string][]outcome{}
	for i, a := range all {
		label := a.kind + " | " + a.task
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
