package train

import (
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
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

// A Preset is a row of the paper's Table 3.1.
type Preset struct {
	ID     string
	System System
	Scheme weights.Name
	Family bool // one model for a range of γ
}

// Presets are all its rows.
var Presets = []Preset{
	{"1a", Full, weights.None, false},
	{"1b", Full, weights.NTK, false},
	{"1c", Reduced, weights.None, false},
	{"1d", Reduced, weights.NTK, false},
	{"2", Reduced, weights.None, false},
	{"3a", Reduced, weights.ReLoBRaLo, false},
	{"3b", Reduced, weights.InverseDirichlet, false},
	{"3c", Reduced, weights.NTK, false},
	{"4a", Reduced, weights.InverseDirichlet, true},
	{"4b", Reduced, weights.InverseDirichlet, false},
	{"4c", Reduced, weights.NTK, true},
	{"4d", Reduced, weights.NTK, false},
}

// The paper's m_B for the full system, and its N_γ for a family.
const (
	PaperBoundaryPoints = 500
	PaperGammaSamples   = 20
)

// Method is how the paper trains this row.
func (p Preset) Method() Method {
	m := DefaultMethod()
	m.System, m.Weights, m.Precision = p.System, weights.Defaults(p.Scheme), Float32
	m.Hidden, m.Points, m.Epochs, m.NewtonSteps = []int{40, 40, 20}, 1000, 10_000, 0
	if p.System == Full {
		m.BoundaryPoints = PaperBoundaryPoints
	}
	if p.Family {
		m.Hidden, m.GammaSamples, m.Epochs = []int{40, 40, 40, 40}, PaperGammaSamples, 30_000
	}
	return m
}

// Problem is the paper's, at the default γ unless the row is a family.
func (p Preset) Problem() problem.Statement {
	s := problem.Paper()
	if p.Family {
		s.Gamma = "1e-4..1"
	}
	return s
}
