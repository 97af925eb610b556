package main

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/output/store"
)

func TestFusionOffIsAnotherRunWithTheSameModelToRounding(t *testing.T) {
	u := newUser(t)
	const small = "PINN_TOLERANCE=0 PINN_HIDDEN=4,4 PINN_POINTS=64 PINN_EPOCHS=3 PINN_NEWTON_STEPS=1 PINN_PRECISION=float64 PINN_MESH=4 PINN_ORDER=2"
	theta := func(folder, settings string) []float64 {
		u.run(exitDone, small+" PINN_OUT="+folder+" "+settings)
		saved, err := store.LoadModel(u.path(folder))
		if err != nil {
			t.Fatal(err)
		}
		return saved.Network.Theta
	}
	fused, unfused := theta("on", ""), theta("off", "PINN_FUSE=off")
	if slices.Equal(fused, unfused) || !floats.EqualApprox(fused, unfused, 1e-9) {
		t.Errorf("θ differs by %.1e, want rounding: no more and no less", floats.Distance(fused, unfused, 2))
	}
	if strings.Contains(u.read("on/report.json"), "unfused") {
		t.Error("a fused run's method has changed, and with it its identity")
	}
	u.run(exitRefused, small+" PINN_OUT=on PINN_FUSE=off", "PINN_OUT")
	u.run(exitRefused, "PINN_FUSE=maybe", "PINN_FUSE", "on or off")
	u.write("at.csv", "x1,x2\n0.1,0.2\n")
	u.run(exitDone, "PINN_TASK=evaluate PINN_MODEL=on PINN_AT=at.csv PINN_FUSE=off")
}
