package store

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/train"
)

func smallModel(t testing.TB) Model {
	p, err := problem.New(problem.Paper())
	if err != nil {
		t.Fatal(err)
	}
	method := train.DefaultMethod()
	method.Hidden, method.Points, method.Epochs, method.NewtonSteps = []int{2}, 64, 1, 0
	judge := func(graph.Model) (train.Verdict, error) { return train.Verdict{}, nil }
	state, err := train.Run(t.Context(), train.Job{Problem: p, Method: method, Pool: parallel.NewPool(1), Judge: judge}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Model{p.Statement, method.System, state.Best}
}

func values(m Model, p *problem.Problem) (graph.Fields, error) {
	return m.Network.Evaluate(parallel.NewPool(1), graph.PointsAt([]geometry.Point{{X1: 0.3, X2: -0.2}}, p.Middle()))
}

func TestModelIsFoundInItsFolderWithTheSameValues(t *testing.T) {
	dir, want := t.TempDir(), smallModel(t)
	path := filepath.Join(dir, ModelFile)
	if err := want.Save(path); err != nil {
		t.Fatal(err)
	}
	saved, err := LoadModel(dir)
	if err != nil {
		t.Fatal(err)
	}
	got, p := saved.Model, saved.Solves
	before, _ := values(want, p)
	if after, err := values(got, p); err != nil || !reflect.DeepEqual(before, after) || after.State[0] == 0 {
		t.Fatalf("got %v, %v; want %v", after, err, before)
	}

	want.Network.Theta = want.Network.Theta[1:]
	if err := want.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadModel(dir); err == nil || !strings.Contains(err.Error(), path) {
		t.Fatalf("a model with a good checksum and too few parameters: got %v", err)
	}
}

// FuzzModel reads its input as a file, and as the content of a file whose checksum fits, so that the
// checks behind the checksum are reached too. Whatever is accepted must evaluate without a panic.
func FuzzModel(f *testing.F) {
	content, err := json.Marshal(smallModel(f))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(content)
	f.Add([]byte(`{"kind":"model","version":1,"checksum":"","content":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = decode[Model](data, "model")
		sum, err := checksum(data)
		if err != nil {
			return
		}
		var file bytes.Buffer
		if err := encodeJSON(&file, envelope{"model", Version, sum, data}); err != nil {
			return // nested deeper than the encoder allows
		}
		m, err := decode[Model](file.Bytes(), "model")
		if err != nil {
			return
		}
		if p, err := m.check(); err == nil {
			_, _ = values(m, p)
		}
	})
}
