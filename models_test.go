package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Each folder holds a model that a release saved, and the values that it had then. They are never
// regenerated: a later release must open them as they are.
func TestSavedModelsKeepTheirValues(t *testing.T) {
	folders, err := filepath.Glob("testdata/models/*/model.json")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no saved models (%v)", err)
	}
	for _, model := range folders {
		u, folder := newUser(t), filepath.Dir(model)
		for _, name := range []string{"model.json", "values.csv"} {
			text, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				t.Fatal(err)
			}
			u.write(name, string(text))
		}
		u.run(0, "PINN_TASK=evaluate PINN_MODEL=model.json PINN_AT=values.csv")
		for _, field := range []string{"state", "control", "adjoint"} {
			got, want := u.column("out/values.csv", field), u.column("values.csv", field)
			// Other CPUs round differently, and the harmonic fits amplify that.
			if gap := floats.Distance(got, want, math.Inf(1)) / floats.Norm(want, math.Inf(1)); !(gap < 1e-10) {
				t.Errorf("%s: the %s is off by %.1e", folder, field, gap)
			}
		}
	}
}
