package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A match times one piece of work in the program and in a peer, in the same unit.
type match struct {
	work, peer, unit string
	ours, theirs     func() float64
}

// bench prints a row for each piece of work whose name has the word in it.
func (l lab) bench(word string) error {
	header := sync.OnceFunc(func() { fmt.Println("| work | pinnoc | peer | its figure | peer / pinnoc |\n|---|---|---|---|---|") })
	for _, m := range slices.Concat(l.epochMatches(), l.solverMatches(), l.baselineMatches(), l.engineeringMatches(), l.designMatches(), l.scalingMatches(), l.timeMatches()) {
		if strings.Contains(m.work, word) {
			header()
			ours, theirs := m.ours(), m.theirs()
			fmt.Printf("| %s | %.3g %s | %s | %.3g %s | %.2f |\n", m.work, ours, m.unit, m.peer, theirs, m.unit, theirs/ours)
		}
	}
	l.overFeatures(word)
	return errors.Join(l.overFamilies(word), l.overTime(word))
}

// python times one of the peers, which print their figure last.
func python(command string) float64 {
	printed := strings.Fields(string(must(peer(command).Output())))
	return must(strconv.ParseFloat(printed[len(printed)-1], 64))
}

// peer runs one of the peers, which pass remarks to standard error. The words before the script wrap the interpreter.
func peer(command string) *exec.Cmd {
	words := strings.Fields(command)
	script := slices.IndexFunc(words, func(w string) bool { return strings.HasSuffix(w, ".py") })
	words[script] = "internal/trials/peers/" + words[script]
	words = slices.Insert(words, script, cmp.Or(os.Getenv("PYTHON"), "python3"))
	cmd := exec.Command(words[0], words[1:]...)
	// Some systems pin OpenBLAS to a slow kernel, which would flatter us.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	cmd.Stderr = os.Stderr
	return cmd
}

func medianOf(n int, measure func(i int) float64) func() float64 {
	return func() float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = measure(i)
		}
		return median(values)
	}
}
