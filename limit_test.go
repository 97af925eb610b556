package main

import (
	"math"
	"testing"
)

const endless = "PINN_PRESET=1c PINN_HIDDEN=6 PINN_EPOCHS=10000000 PINN_MESH=8 "

func TestTypedTimeLimitBoundsARunWithoutTolerance(t *testing.T) {
	u := newUser(t)
	u.write("at.csv", "x1,x2\n0,0\n")
	u.run(3, endless+"PINN_TIME_LIMIT=0.3 PINN_AT=at.csv", "the time ran out")
	if r := u.report("out"); r.Status != "missed" || r.Epochs == 0 || !u.has("out/model.json") || !u.has("out/values.csv") {
		t.Errorf("report: %s", u.read("out/report.json"))
	}
	u.checkVerdict("out", "missed")
	u.run(0, tiny+"PINN_OUT=unlimited")
	if limit := u.report("unlimited").Settings["PINN_TIME_LIMIT"]; limit != "none" {
		t.Errorf("the default limit is %s with tolerance 0", limit)
	}
}

func TestTimeLimitBoundsTheBaseline(t *testing.T) {
	u := newUser(t)
	u.run(3, "PINN_TASK=baseline PINN_MESH=512 PINN_ORDER=2 PINN_TIME_LIMIT=1ms", "no solution", "PINN_TIME_LIMIT")
	if r := u.report("out"); r.Status != "missed" || len(r.Cases) > 0 {
		t.Errorf("report: %s", u.read("out/report.json"))
	}
}

func TestSliverIsSolvedAndWhatCannotBeMeshedIsRefused(t *testing.T) {
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline PINN_TARGET=1 PINN_TOLERANCE=0.05 PINN_DOMAIN=polygon(0,0,1,0,1,1e-5)", "converged")
	// The state is nothing in so thin a domain, so J is half its area.
	if j := u.report("out").Cases[0].Objective; math.Abs(j/2.5e-6-1) > 1e-6 {
		t.Errorf("J = %v", j)
	}
	u.run(2, "PINN_OUT=channel PINN_TARGET=1 PINN_DOMAIN=polygon(0,0,1,1,1,1.00001,0,0.00001)", "PINN_DOMAIN", "widen")
}
