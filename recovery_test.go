package main

import (
	"archive/zip"
	"math"
	"os"
	"strings"
	"testing"
)

const loose = "PINN_GAMMA=0.1 PINN_TOLERANCE=1e-2 "

// withOldRuns gives the user the folders of a version whose train.Numerics was 1, less their pictures and meshes.
func withOldRuns(t *testing.T) user {
	u := newUser(t)
	runs, err := zip.OpenReader("testdata/runs-numerics-1.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = runs.Close() }()
	if err := os.CopyFS(u.dir, runs); err != nil {
		t.Fatal(err)
	}
	return u
}

func (u user) remove(name string) {
	u.Helper()
	if err := os.Remove(u.path(name)); err != nil {
		u.Fatal(err)
	}
}

func TestOldCompleteRunsAreJudgedAgainAndNotTrained(t *testing.T) {
	u := withOldRuns(t)
	for dir, settings := range map[string]string{
		"converged": loose,
		"everything": tiny + "PINN_DOMAIN=rect(0,2,0,1)-disc(0.5,0.5,0.2) PINN_TARGET=target.csv PINN_PARAMS=mu=2 " +
			"PINN_SOURCE=mu*(x1>1&&x2<0.5) PINN_UPPER=200 PINN_GAMMA=0.1",
	} {
		before, state := u.report(dir), u.column(dir+"/values.csv", "state")[0]
		u.run(0, settings+" PINN_AT=at.csv PINN_OUT="+dir, "finite elements\n", "nothing was trained")
		after := u.report(dir)
		if after.Status != before.Status || after.NewtonSteps != before.NewtonSteps || math.Abs(u.column(dir+"/values.csv", "state")[0]/state-1) > 1e-12 {
			t.Errorf("%s: %s", dir, u.read(dir+"/report.json"))
		}
		if output := u.run(0, settings+" PINN_OUT="+dir, "nothing was trained"); strings.Contains(output, "finite elements\n") {
			t.Errorf("%s was judged twice:\n%s", dir, output)
		}
	}
}

// That version's baseline and model both missed this thin source, and so agreed.
func TestOldVerdictThatWasWrongIsNotRepeated(t *testing.T) {
	u := withOldRuns(t)
	u.run(3, "PINN_OUT=deceived PINN_DOMAIN=rect(0,1,0,1) PINN_TARGET=1 PINN_TOLERANCE=2e-2 PINN_TIME_LIMIT=1ms "+
		"PINN_SOURCE=2500*(tanh((x1-0.7)/1e-6)-tanh((x1-0.7001)/1e-6))", "missed")
}

func TestOldRunsGoOn(t *testing.T) {
	u := withOldRuns(t)
	u.run(0, tiny+"PINN_MODEL=converged PINN_GAMMA=0.2 PINN_OUT=continued", "nothing was trained")
	first := u.column("unfinished/history.csv", "error_state")[0]
	u.run(0, loose+"PINN_SEED=2 PINN_OUT=unfinished", "converged")
	if u.column("unfinished/history.csv", "error_state")[0] != first {
		t.Error("the unfinished run began afresh")
	}
	u.run(0, loose+"PINN_TOLERANCE=2e-3 PINN_OUT=converged", "converged")
	if r := u.report("converged"); r.Epochs != 100 || r.NewtonSteps <= 2 || r.Cases[0].Errors.State.L2 > 2e-3 {
		t.Errorf("a model outside the tolerance was not trained on: %s", u.read("converged/report.json"))
	}
}

func TestDamagedFilesAreWrittenAgain(t *testing.T) {
	cut := func(u user, name string) { u.write(name, u.read(name)[:60]) }
	edit := func(u user, name string) { u.write(name, strings.Replace(u.read(name), "1", "7", 2)) }
	type damage struct {
		spoil       func(user, string)
		files, note string
	}
	lostState := damage{cut, "checkpoint.json run.json", "checkpoint.json"}
	for settings, damages := range map[string][]damage{
		loose: {{cut, "model.json solution.png solution.vtu", "model.json, solution.png, solution.vtu"}, lostState},
		tiny:  {{edit, "history.csv report.json", "history.csv, report.json"}, {user.remove, "run.json training.png", "training.png"}, lostState},
	} {
		u := newUser(t)
		u.run(0, settings)
		good, steps := map[string]string{}, u.report("out").NewtonSteps
		for _, name := range []string{"model.json", "history.csv", "solution.png", "training.png", "solution.vtu", "run.json"} {
			good[name] = u.read("out/" + name)
		}
		for _, c := range damages {
			for name := range strings.FieldsSeq(c.files) {
				c.spoil(u, "out/"+name)
			}
			u.run(2, settings+"PINN_SEED=2", "PINN_OUT")
			u.run(0, settings, "written again: "+c.note, "nothing was trained")
			for name, want := range good {
				if u.read("out/"+name) != want || u.report("out").NewtonSteps != steps {
					t.Fatalf("%s: after damage to %s, %s or the report is not as it was", settings, c.files, name)
				}
			}
		}
	}
}

func TestFileThatCannotBeWrittenCostsNoOther(t *testing.T) {
	u := newUser(t)
	u.run(0, tiny)
	model := u.read("out/model.json")
	for _, name := range []string{"out/checkpoint.json", "out/solution.png"} {
		for _, gone := range []string{"out/model.json", "out/report.json", name} {
			u.remove(gone)
		}
		if err := os.Mkdir(u.path(name), 0o777); err != nil {
			t.Fatal(err)
		}
		u.run(1, tiny, "cannot write", "finished")
		if u.read("out/model.json") != model || u.report("out").Status != "finished" {
			t.Errorf("%s cost the model or the report", name)
		}
		u.remove(name)
	}
	u.run(0, tiny, "nothing was trained")
}

func TestEvaluateAcceptsTheModelsOwnProblem(t *testing.T) {
	u := withOldRuns(t)
	const evaluate = "PINN_TASK=evaluate PINN_MODEL=converged PINN_AT=at.csv "
	u.run(0, evaluate+"PINN_GAMMA=1e-1 PINN_TARGET=3.0*(x1>=0) PINN_UPPER=none")
	u.run(2, evaluate+"PINN_GAMMA=0.2", "PINN_GAMMA=0.1")
	u.run(2, evaluate+"PINN_LOWER=0", "PINN_LOWER=none")
}

func TestOldRunIsKnownByAReportThatLacksTheNewerSettings(t *testing.T) {
	u := withOldRuns(t)
	u.remove("converged/run.json")
	u.remove("converged/checkpoint.json")
	u.run(2, loose+"PINN_OUT=converged PINN_WALLS=top:flux=0", "not this run's")
	u.run(0, loose+"PINN_OUT=converged", "nothing was trained")
}
