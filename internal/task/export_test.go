package task

import (
	"io"
	"testing"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
)

// BenchmarkExports times the default run, and then its exports alone.
func BenchmarkExports(b *testing.B) {
	s := config.Default()
	solve := func(tb *testing.B) {
		s.Out = b.TempDir()
		if _, err := Solve(b.Context(), Request{Settings: s}, io.Discard, io.Discard); err != nil {
			tb.Fatal(err)
		}
	}
	solve(b)
	saved, err := store.LoadModel(s.Out)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			solve(b)
		}
	})
	b.Run("exports", func(b *testing.B) {
		for b.Loop() {
			if err := writeExports(&store.Folder{Dir: s.Out}, saved.Solves, saved.Network, "finished"); err != nil {
				b.Fatal(err)
			}
		}
	})
}
