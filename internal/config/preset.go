package config

import (
	"fmt"
	"slices"
	"strings"

	"pinnoc/weights"
)

// row is what tells the rows of the paper's Table 3.1 apart.
type row struct {
	id     string
	system System
	scheme weights.Name
	family bool
}

var rows = []row{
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
	paperBoundaryPoints = 500
	paperGammaSamples   = 20
)

// Preset returns the settings of one row of the paper's Table 3.1. The rows that sweep γ are at the default γ.
func Preset(id string) (Settings, error) {
	i := slices.IndexFunc(rows, func(r row) bool { return r.id == id })
	if i < 0 {
		return Settings{}, fmt.Errorf("there is no preset %q; choose one of %s", id, strings.Join(presetIDs(), ", "))
	}
	s := Default()
	s.Preset, s.Tolerance, s.TimeLimit, s.Mesh, s.Order = id, 0, 0, 64, 2
	m := &s.Method
	m.System, m.Weights, m.Precision = rows[i].system, weights.Defaults(rows[i].scheme), Float32
	m.Hidden, m.Points, m.Epochs, m.NewtonSteps = []int{40, 40, 20}, 1000, 10_000, 0
	if m.System == Full {
		m.BoundaryPoints = paperBoundaryPoints
	}
	if rows[i].family {
		s.Problem.Gamma = "1e-4..1"
		m.Hidden, m.GammaSamples, m.Epochs = []int{40, 40, 40, 40}, paperGammaSamples, 30_000
	}
	return s, nil
}

func presetIDs() []string {
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.id
	}
	return ids
}
