package main

import (
	"os"
	"strings"
	"testing"
)

var exportFiles = []string{"model.onnx", "explore.html"}

func (u user) checkVerdict(dir, phrase string) {
	u.Helper()
	for _, name := range exportFiles {
		if !strings.Contains(u.read(dir+"/"+name), phrase) {
			u.Errorf("%s/%s does not say %q", dir, name, phrase)
		}
	}
}

func TestExportsFollowTheModelAndItsVerdict(t *testing.T) {
	u := newUser(t)
	u.run(0, loose, "out/explore.html")
	u.checkVerdict("out", "within 0.01 of the solution")
	report := u.read("out/report.json")

	u.run(0, "PINN_TASK=export PINN_MODEL=out PINN_OUT=copy", "Verdict   converged", "copy/explore.html")
	for _, settings := range []string{loose, "PINN_TASK=export PINN_MODEL=out PINN_GAMMA=0.1"} {
		u.remove("out/model.onnx")
		u.write("out/explore.html", "cut")
		u.run(0, settings)
		for _, name := range exportFiles {
			if u.read("out/"+name) != u.read("copy/"+name) || u.read("out/report.json") != report {
				t.Errorf("%s: %s is not as it was, or the report has changed", settings, name)
			}
		}
	}

	u.run(0, loose+"PINN_TOLERANCE=2e-3")
	u.checkVerdict("out", "within 0.002 of the solution")
	u.run(3, tiny+"PINN_TOLERANCE=0.01 PINN_OUT=poor")
	u.checkVerdict("poor", "not shown to be within")

	// No other model may borrow a run's verdict.
	u.write("out/model.json", u.read("poor/model.json"))
	u.run(0, "PINN_TASK=export PINN_MODEL=out", "Verdict   unknown")
	u.remove("poor/checkpoint.json")
	u.run(0, "PINN_TASK=export PINN_MODEL=poor PINN_OUT=poor", "Verdict   missed")
}

func TestExportOpensOldRunsAndRefusesBadInput(t *testing.T) {
	u := withOldRuns(t)
	const export = "PINN_TASK=export PINN_MODEL=converged "
	u.run(0, "PINN_TASK=export PINN_MODEL=deceived PINN_OUT=deceived", "Verdict   unknown: an earlier version")
	u.run(0, "PINN_TASK=export PINN_MODEL=everything PINN_OUT=sampled")

	u.run(2, "PINN_TASK=export", "PINN_TASK=export needs PINN_MODEL")
	u.run(2, "PINN_TASK=export PINN_MODEL=deceived/model.onnx", "PINN_MODEL", "model.json")
	u.run(2, export+"PINN_AT=at.csv", "PINN_AT has no effect")
	u.run(2, export+"PINN_GAMMA=0.2", "PINN_GAMMA=0.1")
	u.run(2, export+"PINN_OUT=sampled", "another run")
	if err := os.Mkdir(u.path("out"), 0o777); err != nil {
		t.Fatal(err)
	}
	u.write("out/model.onnx", "the user's own")
	u.run(2, export, "model.onnx that is not this run's")
}
