package train

import (
	"pinnoc/internal/model/recipe"
	"pinnoc/weights"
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

// DefaultMethod is the default solver, with every count left to the trainer.
func DefaultMethod() Method {
	return Method{System: Balanced, Weights: weights.Defaults(weights.None), LearningRate: 1e-3, Seed: 1,
		Points: Automatic, BoundaryPoints: Automatic, GammaSamples: Automatic, Epochs: Automatic, NewtonSteps: Automatic}
}
