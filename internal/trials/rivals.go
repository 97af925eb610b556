package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func faster(name string, theirs float64, ours result) (_, seconds, ratio string) {
	return name, fmt.Sprintf("%.3g s", theirs), fmt.Sprintf("pinnoc is %.2g× as fast", theirs/ours.wall)
}

// outrun is for a rival that was given up at so many times our time.
func outrun(name string, times float64, ours result) (_, seconds, ratio string) {
	return name, fmt.Sprintf("over %.3g s", times*ours.wall), fmt.Sprintf("pinnoc is over %g× as fast", times)
}

// earlierCommit is the last whose families had one plain network.
const earlierCommit = "644a4c1"

// earlier is the program at that commit, on our median run's seed.
func earlier(f *family, tolerance float64, ours result) (name, seconds, ratio string) {
	const patience = 6
	name, l := "commit "+earlierCommit, f.lab
	l.program, l.patience = earlierProgram(), time.Duration(patience*ours.wall*float64(time.Second))
	r, err := l.run(f.to(tolerance).with(settings{"seed": ours.Settings["PINN_SEED"]}))
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return outrun(name, patience, ours)
	case must(r, err).Status != "converged":
		return name, fmt.Sprintf("%s after %.3g s", r.Status, r.wall), ""
	}
	return faster(name, r.wall, ours)
}

func earlierProgram() string {
	path := cached("pinnoc-" + earlierCommit)
	if _, err := os.Stat(path); err != nil {
		source := must(os.MkdirTemp("", "pinnoc-source"))
		archive := filepath.Join(source, "source.tar")
		for _, words := range [][]string{{"git", "archive", "-o", archive, earlierCommit}, {"tar", "-xf", archive, "-C", source}, {"go", "build", "-C", source, "-o", path}} {
			cmd := exec.Command(words[0], words[1:]...)
			cmd.Stderr = os.Stderr
			must(0, cmd.Run())
		}
		must(0, os.RemoveAll(source))
	}
	return path
}

// singleCases is a network for each of as many cases as there are parameters, by the median of three.
func singleCases(f *family, tolerance float64, ours result) (name, seconds, ratio string) {
	n := f.problem.NumVarying()
	all := float64(n) * medianOf(3, func(i int) float64 {
		var values []string
		for k, param := range f.problem.Params {
			values = append(values, fmt.Sprint(param.Name, "=", f.fresh[i].Params[k]))
		}
		return must(f.run(f.to(tolerance).with(settings{"params": strings.Join(values, ",")}))).wall
	})()
	return fmt.Sprint(n, " single cases"), fmt.Sprintf("%.3g s", all), fmt.Sprintf("pinnoc takes %.2g× as long", ours.wall/all)
}

// queries solves each case that is asked for by finite elements, to the same tolerance.
func queries(f *family, tolerance float64, ours result) (name, seconds, ratio string) {
	const cases, points = 100, 1000
	model := f.ask(settings{"task": "evaluate", "model": ours.dir}, f.fresh[:cases], points).Seconds / cases
	elements := f.ask(f.byElements(tolerance), f.fresh[:cases], points).Seconds / cases
	return fmt.Sprintf("a query of %d points, by the baseline and by the model", points), fmt.Sprintf("%.2g and %.2g ms", 1e3*elements, 1e3*model),
		fmt.Sprintf("pays after %.0f queries", ours.wall/(elements-model))
}
