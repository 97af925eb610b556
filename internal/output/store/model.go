package store

import (
	"fmt"
	"os"
	"path/filepath"

	"pinnoc/graph"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// Model is the content of model.json: all that is needed to evaluate a model anywhere.
type Model struct {
	Problem problem.Statement `json:"problem"`
	System  train.System      `json:"system"`
	Network graph.Model       `json:"network"`
}

// Save writes the model to path.
func (m Model) Save(path string) error { return Save(path, "model", m) }

// ModelPath returns path, or the model in it if it is a run's folder.
func ModelPath(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ModelFile)
	}
	return path
}

// Saved is a model that has been read and checked.
type Saved struct {
	Model
	Solves *problem.Problem
}

// LoadModel reads a model from its file or its run's folder.
func LoadModel(path string) (*Saved, error) {
	path = ModelPath(path)
	if kind := filepath.Ext(path); kind == filepath.Ext(ONNXFile) || kind == filepath.Ext(PageFile) {
		return nil, fmt.Errorf("%s is an export, which pinnoc does not read: give the run's %s, or its folder", path, ModelFile)
	}
	m, err := Load[Model](path, "model")
	if err != nil {
		return nil, err
	}
	p, err := m.check()
	if err != nil {
		return nil, fmt.Errorf("%s holds an invalid model: %w", path, err)
	}
	return &Saved{m, p}, nil
}

func (m Model) check() (*problem.Problem, error) {
	p, err := problem.Restore(m.Problem)
	if err != nil {
		return nil, err
	}
	return p, m.Network.Validate(len(p.Snapshots().Params))
}
