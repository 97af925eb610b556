package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem/table"
)

func (l lab) solverMatches() []match {
	training := func(work, peer string, s settings, seeds int) match {
		return match{work, "`" + peer + "`", "s",
			medianOf(seeds, func(i int) float64 { return must(l.run(s.with(settings{"seed": fmt.Sprint(i + 1)}))).Seconds.Training }),
			medianOf(seeds, func(i int) float64 { return python(fmt.Sprint(peer, " --seed ", i+1)) })}
	}
	all := []match{
		training("training to 1e-5, median of five seeds", "newton.py --tolerance 1e-5", settings{"tolerance": "1e-5"}, 5),
		training("training for γ from 1e-4 to 1, to 2e-3", "newton.py --gamma 1e-4..1 --tolerance 2e-3 --hidden 16,16,16 --points 16384", settings{"gamma": "1e-4..1", "tolerance": "2e-3"}, 1),
	}
	evaluation := sync.OnceValue(func() settings { return l.evaluation(1e6) })
	var trained []float64
	return append(all,
		match{"evaluating a million points", "reading and writing the files alone", "s",
			medianOf(3, func(int) float64 { return must(l.run(evaluation())).wall }),
			medianOf(3, func(int) float64 { return l.filesAlone(evaluation()) })},
		match{"default run, start to saved plots", "its training", "s",
			medianOf(5, func(int) float64 {
				r := must(l.run(settings{}))
				trained = append(trained, r.Seconds.Training)
				return r.wall
			}), func() float64 { return median(trained) }},
		match{"default run through `go run .`", "its training", "s",
			medianOf(5, func(int) float64 {
				cmd := exec.Command("go", "run", ".")
				cmd.Env = append(os.Environ(), "PINN_OUT="+must(os.MkdirTemp(l.scratch, "run")))
				return timed(func() { must(cmd.Output()) })
			}), func() float64 { return median(trained) }})
}

func (l lab) elements(cells int) result {
	return must(l.run(settings{"task": "baseline", "mesh": fmt.Sprint(cells), "order": "2"}))
}

// evaluation trains a model, and returns the settings that evaluate it at n random points.
func (l lab) evaluation(n int) settings {
	rng, x1, x2 := rand.New(rand.NewPCG(1, 1)), make([]float64, n), make([]float64, n)
	for i := range x1 {
		x1[i], x2[i] = 2*rng.Float64()-1, 2*rng.Float64()-1
	}
	return settings{"task": "evaluate", "model": must(l.run(settings{})).dir, "at": l.csv([]string{"x1", "x2"}, x1, x2)}
}

// filesAlone times reading an evaluation's input and writing its output, by the program's own fast routines.
func (l lab) filesAlone(evaluation settings) float64 {
	r := must(l.run(evaluation))
	path := filepath.Join(r.dir, store.ValuesFile)
	values := must(table.Read(path))
	return timed(func() {
		must(table.Read(evaluation["at"]))
		must(0, store.WriteFile(path, func(w io.Writer) error { return table.Write(w, values.Names, values.Columns) }))
	})
}

func timed(work func()) float64 {
	started := time.Now()
	work()
	return time.Since(started).Seconds()
}
