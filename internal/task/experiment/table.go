package experiment

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
)

// table is a header and rows of text.
type table [][]string

func (t table) csv(w io.Writer) error { return csv.NewWriter(w).WriteAll(t) }

func (t table) markdown() string {
	var lines []string
	for _, row := range slices.Insert(slices.Clone(t), 1, slices.Repeat([]string{"---"}, len(t[0]))) {
		line := "|"
		for _, cell := range row {
			line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// digits writes a number for a CSV file; one that is not finite leaves the cell empty.
func digits(v float64) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', 5, 64)
}

// brief writes a number for a reader, to two digits.
func brief(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return "diverged"
	case size == 0 || 0.01 <= size && size < 99.5:
		return strconv.FormatFloat(v, 'g', 2, 64)
	}
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(
		strings.Replace(strconv.FormatFloat(v, 'e', 1, 64), ".0e", "e", 1))
}

// pair writes the L² errors as "state / control".
func pair(e measure.Errors) string {
	if e == hopeless {
		return "diverged"
	}
	return brief(e.State.L2) + " / " + brief(e.Control.L2)
}

// each writes something about each item, in one line.
func each[T any](items []T, text func(T) string) string {
	return strings.Join(collect(items, text), "; ")
}

func collect[T, U any](items []T, f func(T) U) []U {
	all := make([]U, len(items))
	for i, item := range items {
		all[i] = f(item)
	}
	return all
}

// every reports whether all items pass.
func every[T any](items []T, passes func(T) bool) bool {
	return !slices.Contains(collect(items, passes), false)
}

// pairs writes each run's name and errors.
func (s *sheet) pairs(runs ...run) string {
	return each(runs, func(r run) string { return r.name + ": " + pair(s.errors(r)) })
}

func widths(hidden []int) string { return strings.Join(collect(hidden, strconv.Itoa), ",") }

// listRuns writes each of the experiment's runs, with the paper's six error measures.
func (s *sheet) listRuns(e experiment) {
	t := table{{"run", "name", "target", "hidden", "learning_rate", "seed", "status", "epochs", "newton_steps", "gamma",
		"state_l2", "control_l2", "adjoint_l2", "state_max", "control_max", "adjoint_max"}}
	runs, diverged := distinct(e.runs(s.size)), 0
	for _, r := range runs {
		kept, m := s.result(r), r.settings.Method
		about := []string{r.key(), r.name, r.settings.Problem.Target, "", "", "", string(kept.Status), "", ""}
		if r.settings.Task != config.Baseline {
			copy(about[3:], []string{widths(kept.Model.Hidden), digits(m.LearningRate), strconv.FormatUint(m.Seed, 10)})
			copy(about[7:], []string{strconv.Itoa(kept.Epochs), strconv.Itoa(kept.Steps)})
		}
		if kept.diverged() {
			kept.Cases = []judged{{cmp.Or(r.gamma(), math.NaN()), hopeless}}
			diverged++
		}
		for _, c := range kept.Cases {
			t = append(t, slices.Concat(about, []string{digits(c.Gamma)}, collect(measures, func(m errorMeasure) string { return digits(m.of(c.Errors)) })))
		}
	}
	name := fmt.Sprintf("experiment-%d-runs.csv", e.number)
	s.write(name, t.csv)
	s.say("[%s](%s) lists this experiment's %d runs, of which %d diverged.", name, name, len(runs), diverged)
}
