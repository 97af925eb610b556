// Package config turns the PINN_ environment variables into checked settings,
// and settings back into the variables that repeat a run.
package config

import (
	"time"

	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/weights"
)

// Task is what the program is asked to do.
type Task string

// The tasks.
const (
	Solve      Task = "solve"
	Baseline   Task = "baseline"
	Evaluate   Task = "evaluate"
	Experiment Task = "experiment"
)

// System is the form of the optimality system that is trained.
type System string

// The systems. Full and Reduced are the paper's.
const (
	Balanced System = "balanced"
	Full     System = "full"
	Reduced  System = "reduced"
)

// Precision is the arithmetic of the Adam phase; "" leaves it to the trainer.
type Precision string

// The precisions.
const (
	Float32 Precision = "float32"
	Float64 Precision = "float64"
)

// Automatic marks a count that the trainer chooses, and may raise during a run.
const Automatic = -1

// Method says how a model is trained. With the problem, it identifies a run.
type Method struct {
	System         System           `json:"system"`
	Weights        weights.Settings `json:"weights"`
	Hidden         []int            `json:"hidden"` // nil: automatic
	Points         int              `json:"points"`
	BoundaryPoints int              `json:"boundary_points"`
	GammaSamples   int              `json:"gamma_samples"`
	Epochs         int              `json:"epochs"`
	NewtonSteps    int              `json:"newton_steps"`
	LearningRate   float64          `json:"learning_rate"`
	Precision      Precision        `json:"precision"`
	Seed           uint64           `json:"seed"`
	Unfused        bool             `json:"unfused,omitempty"` // left out when false, so that a fused run keeps its identity
	Without        recipe.Cures     `json:"without"`           // for the ablation; no variable sets it
}

// Shard is one process's share of the study's runs. Index counts from 1.
type Shard struct{ Index, Count int }

// Settings is all that one start of the program is told.
type Settings struct {
	Task                   Task
	Out, At, Model, Preset string
	Problem                problem.Statement
	Method                 Method
	Tolerance              float64       // 0: run the given epochs and steps
	TimeLimit              time.Duration // 0: none
	Mesh, Order            int           // 0: automatic
	Experiment             string
	Runs                   int
	Shard                  Shard
}

// Default returns the settings of an empty environment: the paper's problem and the default solver.
func Default() Settings {
	return Settings{
		Task:    Solve,
		Problem: problem.Paper(),
		Method: Method{
			System:         Balanced,
			Weights:        weights.Defaults(weights.None),
			Points:         Automatic,
			BoundaryPoints: Automatic,
			GammaSamples:   Automatic,
			Epochs:         Automatic,
			NewtonSteps:    Automatic,
			LearningRate:   1e-3,
			Seed:           1,
		},
		Tolerance:  1e-3,
		TimeLimit:  15 * time.Minute,
		Experiment: "all",
		Runs:       10,
		Shard:      Shard{Index: 1, Count: 1},
	}
}
