package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOneThreadGivesTheBitsOfTwo(t *testing.T) {
	u := newUser(t)
	u.write("at.csv", "x1,x2\n0.3,0.1\n")
	const settings = "PINN_GAMMA=0.1 PINN_TOLERANCE=5e-3 PINN_AT=at.csv "
	u.run(0, settings+"GOMAXPROCS=1 PINN_OUT=one")
	u.run(0, settings+"GOMAXPROCS=2 PINN_OUT=two")
	for _, name := range []string{"model.json", "values.csv", "solution.vtu"} {
		if u.read("one/"+name) != u.read("two/"+name) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestFolderOfAnotherRunIsRefused(t *testing.T) {
	u := newUser(t)
	const samples = "x1,x2,t\n-1,-1,0\n1,-1,1\n-1,1,2\n1,1,"
	u.write("target.csv", samples+"3\n")
	u.write("copy.csv", samples+"3\n")
	u.write("at.csv", "x1,x2\n0,0\n")
	u.run(0, tiny+"PINN_TARGET=target.csv PINN_AT=at.csv")
	before := u.read("out/report.json") + u.read("out/model.json") + u.read("out/values.csv")

	u.run(0, tiny+"PINN_TARGET=copy.csv", "nothing was trained")
	u.run(2, tiny+"PINN_TARGET=target.csv PINN_SEED=2", "another run")
	u.run(2, "PINN_TASK=baseline PINN_TARGET=target.csv", "another run")
	u.run(2, tiny+"PINN_TARGET=target.csv PINN_AT=out/values.csv", "may replace")
	u.write("target.csv", samples+"4\n")
	u.run(2, tiny+"PINN_TARGET=target.csv", "another run")
	if u.read("out/report.json")+u.read("out/model.json")+u.read("out/values.csv") != before {
		t.Error("the first run's files changed")
	}
}

func TestDefaultFolderIsNamedAfterTheSettings(t *testing.T) {
	u := newUser(t)
	for _, settings := range []string{"PINN_GAMMA=1e-2", "PINN_GAMMA=0.01", "PINN_GAMMA=0.01 PINN_SEED=2"} {
		u.wait(u.start(tiny+settings), 0)
	}
	if runs, _ := filepath.Glob(u.path("results/runs/balanced-gamma-0.01-*/model.json")); len(runs) != 2 {
		t.Errorf("got %v", runs)
	}
}

func TestChangedProblemStartsFromTheSavedModelWhereThatFits(t *testing.T) {
	u := newUser(t)
	u.run(0, tiny+"PINN_GAMMA=0.1")
	if output := u.run(0, tiny+"PINN_MODEL=out PINN_GAMMA=0.2 PINN_OUT=near"); strings.Contains(output, "a new one") {
		t.Errorf("the saved network was not used:\n%s", output)
	}
	const smooth = tiny + "PINN_TARGET=x1*x2 " // has no jump, so the network has fewer inputs
	u.run(0, smooth+"PINN_MODEL=out PINN_OUT=other", "γ   = 0.1,", "a new one was trained")
	u.run(0, smooth+"PINN_GAMMA=0.1 PINN_OUT=straight")
	if u.read("other/model.json") != u.read("straight/model.json") {
		t.Error("the new model is not that of a run without PINN_MODEL")
	}
	u.run(2, smooth+"PINN_MODEL=out PINN_OUT=untrained PINN_EPOCHS=0 PINN_NEWTON_STEPS=0", "PINN_MODEL")
}

func TestSavedModelIsEvaluatedAndTrainedOn(t *testing.T) {
	u := newUser(t)
	u.write("at.csv", "mu,x2,x1\n1.5,0.2,0.1\n1,1,-1\n2,-0.7,0.4\n")
	u.run(0, tiny+"PINN_PARAMS=mu=1..2 PINN_TARGET=mu*x1 PINN_AT=at.csv")
	values, report := u.read("out/values.csv"), u.read("out/report.json")
	if !strings.HasPrefix(values, "x1,x2,gamma,mu,state,control,adjoint\n0.1,0.2,0.001,1.5,") {
		t.Errorf("values.csv: %s", values)
	}

	const evaluate = "PINN_TASK=evaluate PINN_AT=at.csv "
	u.run(0, evaluate+"PINN_MODEL=out/model.json PINN_OUT=elsewhere")
	u.run(0, evaluate+"PINN_MODEL=out")
	if u.read("elsewhere/values.csv") != values || u.read("out/values.csv") != values || u.read("out/report.json") != report {
		t.Error("evaluate gave other values, or touched the model's report")
	}

	u.run(0, tiny+"PINN_MODEL=out", "nothing was trained")
	u.run(0, tiny+"PINN_MODEL=out PINN_OUT=further", "mu  = 1..2")
	if from, to := u.column("out/history.csv", "error_state"), u.column("further/history.csv", "error_state"); to[0] >= from[0] {
		t.Errorf("training from the saved model began at an error of %v, and from scratch at %v", to[0], from[0])
	}
	u.run(2, evaluate+"PINN_MODEL=further", "another run")

	model := u.read("out/model.json")
	u.write("cut.json", model[:len(model)/2])
	u.run(2, evaluate+"PINN_MODEL=cut.json", "cut.json", "truncated")
	u.write("edited.json", strings.Replace(model, "mu=1..2", "mu=1..9", 1))
	u.run(2, evaluate+"PINN_MODEL=edited.json", "edited.json", "checksum")
	u.write("at.csv", "x1,x2,mu\n0,0,1\n0,0,2.5\n")
	u.run(2, evaluate+"PINN_MODEL=out", "line 3", "mu = 1..2")
}
