package summary

import (
	"math"
	"strings"
	"testing"

	"pinnoc/baseline"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// readingsOf solves with the control held at one value, and checks that the summary has the phrases.
func readingsOf(t *testing.T, domain, walls, control string, phrases ...string) measure.Readings {
	t.Helper()
	p := problemOf(t, problem.Statement{Domain: domain, Walls: walls, Gamma: "1", Target: "10", Lower: control, Upper: control})
	in := p.At(p.Middle())
	solution, err := baseline.Solve(t.Context(), in, baseline.Options{Tolerance: 1e-3})
	if err != nil {
		t.Fatal(err)
	}
	r, s := measure.NewReference(p, in, p.Middle(), solution), new(Text)
	s.readings(p, r.Readings, store.BaselineCase{Result: store.Result{Readings: r.Readings}, Uncertainties: r.Uncertainties})
	for _, phrase := range phrases {
		if !strings.Contains(s.String(), phrase) {
			t.Errorf("no %q in:\n%s", phrase, s)
		}
	}
	return r.Readings
}

func TestPartlyControlledWallIsSplit(t *testing.T) {
	r := readingsOf(t, "disc(0,0,1)", "all: flux=-(y-20); rim where x1>0.5: flux=u", "3",
		"∫u = 6.", "rim 0\n", "parts of rim: -6.", "(all), 6.", "Balance   6.", "(controlled walls) − 6.")
	parts := r.Parts["rim"] // a third of the circle takes in 3
	for _, heat := range []float64{*parts["rim where x1>0.5"], -*parts["all"], r.Balance.ControlledWalls, 2*math.Pi + *r.Walls["rim"]} {
		if math.Abs(heat-2*math.Pi) > 1e-6 {
			t.Errorf("a heat is %v, want 2π", heat)
		}
	}
}

func TestPartsBesideAJumpAreInfinite(t *testing.T) {
	r := readingsOf(t, "rect(0,1,0,1)", "all: flux=0; top: y=0; top where x1>0.5: y=1", "0", "parts of top: infinite (top), infinite (top where")
	if r.Walls["top"] == nil || len(r.Parts) != 1 {
		t.Errorf("%+v", r)
	}
}

func TestFluidTemperatureIsNoPower(t *testing.T) {
	readingsOf(t, "rect(0,2,0,0.5)", "all: flux=0; left: y=0; right: flux=2*(u-y)", "30", "Control   mean u = 30.0", "Balance   6.0")
}

func TestSummaryFollowsTheUsersWalls(t *testing.T) {
	readingsOf(t, "polygon(0,0,0,1,2,1,2,0)", "all: flux=0; side1: y=0", "-1", "(−): side1 2.0", "side2 0, side3 0, side4 0", "Balance   −2.0")
	p := problemOf(t, problem.Statement{Domain: "rect(0,1,0,1)", Walls: "all: flux=0; left: y=0", Gamma: "1", Target: "1"})
	if text := place(p, &[2]float64{0, 0}); !strings.HasSuffix(text, "on left") {
		t.Errorf("the corner is %s", text)
	}
}

func TestRoundingErrorsHaveNoDigits(t *testing.T) {
	for _, room := range []string{"20", "293.15"} {
		readingsOf(t, "rect(0,2,0,1)", "all: flux=-(y-"+room+")", "0", "∫u = 0\n", "bottom 0, right 0, top 0, left 0\n", "0 (walls) = 0\n")
	}
}

func TestSummaryWarnsOfAPoorAdjoint(t *testing.T) {
	p := problemOf(t, problem.Paper())
	for adjoint, warns := range map[float64]bool{1: true, 0.02: false} {
		r := store.Report{Header: store.Header{Status: string(train.Converged)}, Cases: make([]store.Case, 1)}
		c := &r.Cases[0]
		c.Errors.Adjoint.L2, c.Baseline.StateMinAt, c.Baseline.StateMaxAt = adjoint, new([2]float64), new([2]float64)
		if text := Solve(p, r, 1e-2).String(); strings.Contains(text, "the adjoint is off") != warns {
			t.Errorf("with an error of %v:\n%s", adjoint, text)
		}
	}
}
