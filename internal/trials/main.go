// Trials measures the built program as users call it: its accuracy on many
// seeds and problems, and its speed beside its peers. The Makefile runs it.
//
//	trials accuracy [word] | problems | sweep seed [words] | adversarial[-time] seed [word] | bench [word]
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

func main() {
	if err := run(append(os.Args[1:], "", "", "")); err != nil {
		fmt.Fprintln(os.Stderr, "trials:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	scratch, err := os.MkdirTemp("", "pinnoc-trials")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	l := lab{program, scratch, time.Hour}
	switch args[0] {
	case "accuracy":
		return l.accuracy(args[1])
	case "problems":
		return l.problems()
	case "sweep", "adversarial", "adversarial-time":
		seed, err := strconv.ParseUint(args[1], 10, 64)
		if err != nil {
			return fmt.Errorf("this trial needs a seed: %w", err)
		}
		switch args[0] {
		case "sweep":
			return l.sweep(seed, strings.Fields(args[2]))
		case "adversarial":
			return l.adversarial(picked(narrowAttempts(seed), args[2]))
		}
		return l.adversarial(picked(attemptsOverTime(seed), args[2]))
	case "bench":
		return l.bench(args[1])
	}
	return fmt.Errorf("unknown trial %q: choose accuracy, problems, sweep, adversarial, adversarial-time or bench", args[0])
}
