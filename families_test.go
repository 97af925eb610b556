package main

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/output/store"
)

// For the target A·sin(πx₁)·sin(πx₂) on the unit square, the state at the centre is A/(1 + 4π⁴γ).
const (
	oneMode      = "PINN_DOMAIN=rect(0,1,0,1) PINN_TOLERANCE=2e-2 PINN_MESH=8 PINN_ORDER=3 PINN_PARAMS=mu=0..1 PINN_TARGET=sin(pi*x1)*sin(pi*x2)*"
	oneModeState = 1 / (1 + 4e-3*math.Pi*math.Pi*math.Pi*math.Pi)
)

func TestAFamilyThatJumpsIsRefusedWithRangesThatWork(t *testing.T) {
	u := newUser(t)
	u.run(2, oneMode+"(1+exp(-((mu-0.475)/0.0003)^2))", "of mu = 0.475", "split the range")
	// This bound is active only if b is large.
	u.run(2, oneMode+"b PINN_PARAMS=mu=0..1,b=1..2 PINN_UPPER=100-75*(mu==0.3)", "PINN_UPPER makes the solution jump at mu = 0.3")
	jump := oneMode + "(1+(mu>0.475)) PINN_AT=at.csv "
	rows, want := "x1,x2,mu\n", []float64{}
	for i := range 100 { // the tolerance is one in L²
		x1, x2 := (float64(i/10)+0.5)/10, (float64(i%10)+0.5)/10
		rows, want = rows+fmt.Sprintf("%v,%v,0.4751\n", x1, x2), append(want, 2*oneModeState*math.Sin(math.Pi*x1)*math.Sin(math.Pi*x2))
	}
	u.write("at.csv", rows)
	u.run(2, jump, "jump at mu = 0.475", "mu=0.475000002..1")
	for dir, settings := range map[string]string{"out": "PINN_PARAMS=mu=0.475000002..1 PINN_HIDDEN=10,10 PINN_POINTS=1024", "fem": "PINN_TASK=baseline PINN_OUT=fem"} {
		u.run(0, jump+settings)
		if gap := floats.Distance(u.column(dir+"/values.csv", "state"), want, 2) / floats.Norm(want, 2); !(gap <= 2e-2) {
			t.Errorf("%s: the state is off by %.1e", settings, gap)
		}
	}
}

func TestANarrowFeatureIsLearntAndNewQueriesAreJudged(t *testing.T) {
	u := newUser(t)
	// The bound jumps, but is never active.
	settings := oneMode + "(1+exp(-((mu-0.475)/0.01)^2)) PINN_UPPER=1000+(mu>0.8) PINN_HIDDEN=10,10 PINN_POINTS=1024 "
	u.run(0, settings)
	rows, mus := "x1,x2,mu\n", []float64{0.461, 0.469, 0.475, 0.4833, 0.9}
	for _, mu := range mus {
		rows += fmt.Sprintf("0.5,0.5,%v\n", mu)
	}
	u.write("at.csv", rows)
	u.run(0, settings+"PINN_AT=at.csv")
	r := u.report("out")
	for i, got := range u.column("out/values.csv", "state") {
		z := (mus[i] - 0.475) / 0.01
		if want := oneModeState * (1 + math.Exp(-z*z)); math.Abs(got/want-1) > 2e-2 {
			t.Errorf("at mu = %v the state is %v, want %v", mus[i], got, want)
		}
		if !slices.ContainsFunc(r.Cases, func(c store.Case) bool { return c.Params["mu"] == mus[i] }) {
			t.Errorf("mu = %v was not judged", mus[i])
		}
	}
	u.run(0, settings+"PINN_AT=at.csv", "complete already")
}

func TestErrorsNearAVanishingCaseAreRelativeToTheFloor(t *testing.T) {
	u := newUser(t)
	u.write("at.csv", "x1,x2,mu\n0.5,0.5,0.3\n0.5,0.5,0.301\n0.5,0.5,0.9\n")
	u.run(0, oneMode+"(mu-0.3) PINN_AT=at.csv", "typical size")
	r := u.report("out")
	for _, c := range r.Cases {
		// The median of |mu − 0.3| is about 0.25.
		if size := math.Abs(c.Params["mu"] - 0.3); size < 0.02 && len(c.FlooredFields) != 3 || size > 0.03 && c.FlooredFields != nil {
			t.Errorf("at %v the floor applies to %v", c.Params, c.FlooredFields)
		}
		if worst := r.Cases[*r.Worst].Errors; max(c.Errors.State.L2, c.Errors.Control.L2) > max(worst.State.L2, worst.Control.L2) {
			t.Errorf("%v is worse than the worst case", c.Params)
		}
	}
	if got := u.column("out/values.csv", "state")[0]; math.Abs(got) > 2*2e-2*0.03*oneModeState {
		t.Errorf("the state that vanishes is %v", got)
	}
}

func TestANetworkThatMissesPointsToTheFiniteElements(t *testing.T) {
	newUser(t).run(3, "PINN_EPOCHS=5 PINN_NEWTON_STEPS=0 PINN_TOLERANCE=1e-2", "finite elements did meet the tolerance", "PINN_TASK=baseline")
}
