package task

import (
	"io"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem/table"
)

// BenchmarkEvaluate times a million points, beside reading and writing the same files alone.
func BenchmarkEvaluate(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	s := config.Default()
	s.Out = b.TempDir()
	_, err := Train(b.Context(), s, s.Out, Options{})
	check(err)
	rng, points := rand.New(rand.NewPCG(1, 1)), make([][]float64, 2)
	for i := range 2_000_000 {
		points[i%2] = append(points[i%2], 2*rng.Float64()-1)
	}
	s.Task, s.Model, s.At = config.Evaluate, s.Out, filepath.Join(s.Out, "at.csv")
	check(store.WriteTable(s.At, []string{"x1", "x2"}, points))

	b.Run("evaluate", func(b *testing.B) {
		for b.Loop() {
			saved, err := store.LoadModel(s.Model)
			check(err)
			check(Evaluate(b.Context(), Request{s, saved}, io.Discard, io.Discard))
		}
	})
	b.Run("files", func(b *testing.B) {
		path := filepath.Join(s.Out, "values.csv")
		values, err := table.Read(path)
		check(err)
		for b.Loop() {
			_, err := table.Read(s.At)
			check(err)
			check(store.WriteTable(path, values.Names, values.Columns))
		}
	})
}
