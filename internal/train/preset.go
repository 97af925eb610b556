package train

import (
	"pinnoc/internal/problem"
	"pinnoc/weights"
)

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
