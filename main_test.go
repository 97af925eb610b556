package main

import (
	"fmt"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/measure"
	"pinnoc/internal/measure/exact"
)

// tiny is a run that takes next to no time, and is of no use but for its files.
const tiny = " PINN_TOLERANCE=0 PINN_EPOCHS=20 PINN_NEWTON_STEPS=2 PINN_HIDDEN=6 PINN_POINTS=256 PINN_MESH=8 PINN_ORDER=2 "

// grid is a set of coordinates that no mesh has among its vertices.
var grid = func() (x []float64) {
	for i := range 41 {
		x = append(x, -1+2*(float64(i)+0.4142)/41)
	}
	return x
}()

// writeGrid writes at.csv, with the whole grid for each γ.
func (u user) writeGrid(gammas ...float64) {
	var text strings.Builder
	text.WriteString("x1,x2,gamma\n")
	for _, gamma := range gammas {
		for _, x1 := range grid {
			for _, x2 := range grid {
				fmt.Fprintf(&text, "%v,%v,%v\n", x1, x2, gamma)
			}
		}
	}
	u.write("at.csv", text.String())
}

// checkGrid holds the answers to writeGrid against the series solution of the paper's problem.
func (u user) checkGrid(dir string, tolerance float64, gammas ...float64) {
	u.Helper()
	n := len(grid) * len(grid)
	for k, gamma := range gammas {
		state, control := exact.Paper(gamma, grid, grid)
		for name, truth := range map[string][]float64{"state": state, "control": control} {
			values := u.column(dir+"/values.csv", name)[k*n:]
			if e := measure.Relative(values, truth, slices.Repeat([]float64{1}, n), 0).L2; !(e <= tolerance) {
				u.Errorf("γ = %g: the %s is off by %.2e, over %g", gamma, name, e, tolerance)
			}
		}
	}
}

func (u user) checkPictures(dir string, names ...string) {
	u.Helper()
	for _, name := range names {
		if _, err := png.Decode(strings.NewReader(u.read(dir + "/" + name))); err != nil {
			u.Errorf("%s: %v", name, err)
		}
	}
}

func TestDefaultRunMeetsItsToleranceAndGoesOnToATighterOne(t *testing.T) {
	u := newUser(t)
	u.writeGrid(1e-3)
	u.run(0, "PINN_AT=at.csv", "converged", "y_d = 3*(x1>=0)", "γλ₁² = 0.024")
	u.checkGrid("out", 1e-3, 1e-3)
	u.checkPictures("out", "solution.png", "training.png")
	first := u.report("out")
	c, objective := first.Cases[0], exact.PaperObjective(1e-3)
	if math.Abs(c.Objective/objective-1) > 3e-3 || math.Abs(c.BaselineObjective/objective-1) > 1e-4 || c.Bound == nil || *c.Baseline.Estimate > 1e-4 {
		t.Errorf("report: %s", u.read("out/report.json"))
	}

	var again string // the settings in the report are the same run
	for name, value := range first.Settings {
		again += " " + name + "=" + strings.ReplaceAll(value, " ", "")
	}
	before := u.read("out/report.json")
	for _, settings := range []string{again, "PINN_GAMMA=0.001 PINN_TOLERANCE=1e-2"} {
		if output := u.run(0, settings, "nothing was trained"); u.read("out/report.json") != before {
			t.Errorf("%s changed the report:\n%s", settings, output)
		}
	}

	u.run(0, "PINN_AT=at.csv PINN_TOLERANCE=1e-4", "converged")
	u.checkGrid("out", 1e-4, 1e-3)
	if steps := u.column("out/history.csv", "step"); u.report("out").NewtonSteps <= first.NewtonSteps || !slices.IsSorted(steps) {
		t.Errorf("it did not go on from step %d: %v", first.NewtonSteps, steps)
	}
}

func TestFamilyMeetsItsToleranceAtOtherValuesOfGamma(t *testing.T) {
	u := newUser(t)
	gammas := []float64{0.1, 0.137, 0.52, 1}
	u.writeGrid(gammas...)
	u.run(0, "PINN_GAMMA=0.1..1 PINN_TOLERANCE=2e-2 PINN_AT=at.csv", "converged")
	u.checkGrid("out", 2e-2, gammas...)
	u.checkPictures("out", "errors.png", "tradeoff.png")
	if cases := u.report("out").Cases; len(cases) < 5 || cases[0].Gamma != 0.1 || cases[len(cases)-1].Gamma != 1 {
		t.Errorf("report: %s", u.read("out/report.json"))
	}
	misfit, control := u.column("out/tradeoff.csv", "misfit"), u.column("out/tradeoff.csv", "control_norm")
	if misfit[0] >= misfit[len(misfit)-1] || control[0] <= control[len(control)-1] {
		t.Errorf("a dearer control must be smaller and miss by more: %v, %v", control, misfit)
	}
}

func TestBaselineSolvesTheCasesOfItsPoints(t *testing.T) {
	u := newUser(t)
	u.writeGrid(0.5, 0.01)
	u.run(0, "PINN_TASK=baseline PINN_GAMMA=1e-3..1 PINN_AT=at.csv", "5.312")
	u.checkGrid("out", 1e-3, 0.5, 0.01)
	u.checkPictures("out", "solution.png")
	if cases := u.report("out").Cases; len(cases) != 2 || math.Abs(cases[0].Objective/exact.PaperObjective(0.01)-1) > 1e-4 {
		t.Errorf("report: %s", u.read("out/report.json"))
	}
}

func TestSolutionsThatVanishConverge(t *testing.T) {
	for name, settings := range map[string]string{
		"all zero":        "PINN_TARGET=0",
		"all constant":    "PINN_TARGET=293 PINN_BOUNDARY=293",
		"held by a bound": "PINN_TARGET=-1 PINN_LOWER=0 PINN_GAMMA=0.1",
		"no room for it":  "PINN_LOWER=0 PINN_UPPER=0 PINN_GAMMA=0.1",
		"no need for it":  "PINN_TARGET=cos(pi*x1/2)*cos(pi*x2/2) PINN_SOURCE=pi^2/2*cos(pi*x1/2)*cos(pi*x2/2)",
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write("at.csv", "x1,x2\n0.1,0.2\n")
			u.run(0, settings+" PINN_AT=at.csv PINN_TIME_LIMIT=1m", "converged", "size of the data")
			if control := u.column("out/values.csv", "control")[0]; math.Abs(control) > 2e-2 {
				t.Errorf("control %v", control)
			}
			u.run(0, settings+" PINN_TASK=baseline PINN_MESH=8 PINN_OUT=elements")
			if e := u.estimate("elements"); !(e < 1e-4) {
				t.Errorf("the baseline estimates its error at %v", e)
			}
		})
	}
}

func TestSemilinearSolutionIsCalledLocal(t *testing.T) {
	u := newUser(t)
	u.run(0, tiny+"PINN_REACTION=y^3 PINN_UPPER=20", "a local minimum", "may not be the global one")
	if c := u.report("out").Cases[0]; c.Bound != nil {
		t.Errorf("no theorem gives the bound %v", *c.Bound)
	}
}

func TestMissedAndDivergedRunsSaySo(t *testing.T) {
	for _, c := range []struct {
		status           int
		settings, phrase string
		want             string
	}{
		{3, "PINN_EPOCHS=5 PINN_NEWTON_STEPS=1", "PINN_", "missed"},
		{3, "PINN_TIME_LIMIT=1ms", "PINN_TIME_LIMIT", "missed"},
		{3, "PINN_MESH=8 PINN_ORDER=1", "cannot certify", "missed"},
		{1, "PINN_PRESET=1c PINN_LEARNING_RATE=1e30 PINN_MESH=8", "diverged", "diverged"},
	} {
		u := newUser(t)
		u.run(c.status, c.settings, c.phrase)
		if r := u.report("out"); r.Status != c.want || r.Reason == "" || (c.status == 3 && !u.has("out/model.json")) {
			t.Errorf("%s: %s", c.settings, u.read("out/report.json"))
		}
	}
}

func TestMissByTheMarginAloneSaysSo(t *testing.T) {
	u := newUser(t)
	const settings = "PINN_GAMMA=0.1 PINN_NEWTON_STEPS=2 PINN_MESH=16 PINN_ORDER=4 "
	if output := u.run(3, settings+"PINN_TOLERANCE=1e-4"); strings.Contains(output, "margin") {
		t.Errorf("a wide miss is called narrow:\n%s", output)
	}
	e := u.report("out").Cases[0].Errors
	u.run(3, settings+fmt.Sprintf("PINN_TOLERANCE=%v", 1.05*max(e.State.L2, e.Control.L2)), "not by the margin", "PINN_NEWTON_STEPS")
	u.writeGrid(0.1)
	u.run(0, "PINN_TASK=evaluate PINN_MODEL=out PINN_AT=at.csv", "not checked to any tolerance", "missed")
}

func TestBadInputIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	u := newUser(t)
	u.write("outside.csv", "x1,x2\n0,0\n\n1.5,0\n2,0\n")
	u.write("gamma.csv", "x1,x2,gamma\n0,0,0.1\n0,0,2\n")
	u.write("plain.csv", "x1,x2\n0,0\n")
	for settings, phrase := range map[string]string{
		"PINN_GAMA=1":                                          "PINN_GAMMA",
		"PINN_GAMMA=-1":                                        "PINN_GAMMA",
		"PINN_TOLERANCE=1e-17":                                 "float64",
		"PINN_AT=none.csv":                                     "none.csv",
		"PINN_AT=outside.csv":                                  "2 of its 3 rows",
		"PINN_AT=gamma.csv PINN_GAMMA=0.01..1":                 "line 3",
		"PINN_AT=gamma.csv PINN_TASK=baseline":                 "line 2",
		"PINN_AT=plain.csv PINN_GAMMA=0.01..1":                 "no column gamma",
		"PINN_OUT=plain.csv/run":                               "PINN_OUT",
		"PINN_MODEL=nowhere":                                   "nowhere",
		"PINN_AT=plain.csv PINN_PARAMS=mu=1..2 PINN_TARGET=mu": "no column mu",
	} {
		if u.run(2, settings, phrase); u.has("out") {
			t.Fatalf("%s made a folder", settings)
		}
	}
}

func TestArguments(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct {
		arg, phrase string
		status      int
	}{{"--help", "PINN_TOLERANCE", 0}, {"--version", "pinnoc v0.0.0-test", 0}, {"--gamma=1", "environment variables", 2}} {
		if output := u.wait(u.start("", c.arg), c.status); !strings.Contains(output, c.phrase) {
			t.Errorf("%s: %s", c.arg, output)
		}
	}
}
