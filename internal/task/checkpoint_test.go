package task

import (
	"io"
	"slices"
	"testing"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
)

// Judging and drawing lie between saving a model and exporting it, and a run may be killed there.
func TestExportsGoWithTheModelThatTheyWereMadeOf(t *testing.T) {
	s := config.Default()
	s.Out, s.Tolerance, s.Mesh, s.Order = t.TempDir(), 0, 4, 2
	s.Method.Hidden, s.Method.Points, s.Method.Epochs, s.Method.NewtonSteps = []int{4}, 64, 2, 1
	if _, err := Solve(t.Context(), Request{Settings: s}, io.Discard, io.Discard); err != nil {
		t.Fatal(err)
	}
	r, err := openRun(Request{Settings: s}, s.Out, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.close()
	for _, change := range []float64{0, 0.1} {
		r.State.Best.Theta = slices.Clone(r.State.Best.Theta)
		r.State.Best.Theta[0] += change
		if err := r.saveModel(r.State); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{store.ONNXFile, store.PageFile} {
			if kept := r.folder.Has(name); kept != (change == 0) {
				t.Errorf("after a change of %v in the model, %s is kept: %v", change, name, kept)
			}
		}
	}
}
