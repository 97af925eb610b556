// Package config turns the PINN_ environment variables into checked settings,
// and settings back into the variables that repeat a run.
package config

import (
	"fmt"
	"strings"
	"time"

	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// Task is what the program is asked to do.
type Task string

// The tasks.
const (
	Solve      Task = "solve"
	Baseline   Task = "baseline"
	Evaluate   Task = "evaluate"
	Export     Task = "export"
	Experiment Task = "experiment"
)

// ReadsModel reports whether the task takes PINN_MODEL as it is, and solves nothing.
func (t Task) ReadsModel() bool { return t == Evaluate || t == Export }

// Shard is one process's share of the study's runs. Index counts from 1.
type Shard struct{ Index, Count int }

// Settings is all that one start of the program is told.
type Settings struct {
	Task                   Task
	Out, At, Model, Preset string
	Problem                problem.Statement
	Misfit                 float64 // the rms_misfit for which γ is to be chosen, while Problem.Gamma only stands in; 0: none
	Method                 train.Method
	Tolerance              float64       // 0: run the given epochs and steps
	TimeLimit              time.Duration // 0: none
	Mesh, Order            int           // 0: automatic
	Experiment             string
	Runs                   int
	Shard                  Shard
	Notes                  []string // on how the files were read
}

// Default returns the settings of an empty environment: the paper's problem and the default solver.
func Default() Settings {
	return Settings{
		Task:       Solve,
		Problem:    problem.Paper(),
		Method:     train.DefaultMethod(),
		Tolerance:  1e-3,
		TimeLimit:  15 * time.Minute,
		Experiment: "all",
		Runs:       10,
		Shard:      Shard{Index: 1, Count: 1},
	}
}

// Preset returns the settings of one row of the paper's Table 3.1.
func Preset(id string) (Settings, error) {
	for _, row := range train.Presets {
		if row.ID == id {
			s := Default()
			s.Preset, s.Problem, s.Method = id, row.Problem(), row.Method()
			s.Tolerance, s.TimeLimit, s.Mesh, s.Order = 0, 0, 64, 2
			return s, nil
		}
	}
	return Settings{}, fmt.Errorf("there is no preset %q; choose one of %s", id, strings.Join(presetIDs(), ", "))
}

func presetIDs() (ids []string) {
	for _, row := range train.Presets {
		ids = append(ids, row.ID)
	}
	return ids
}
