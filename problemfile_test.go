package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// runFile is run with a problem file.
func (u user) runFile(status int, settings, file string, phrases ...string) {
	u.Helper()
	output := u.wait(u.start(settings, file), status)
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			u.Errorf("%s %s: no %q in:\n%s", settings, file, phrase, output)
		}
	}
}

func TestOneFileServesEveryTask(t *testing.T) {
	u := newUser(t)
	if err := os.Mkdir(u.path("job"), 0o777); err != nil {
		t.Fatal(err)
	}
	u.write("job/it's.csv", lattice("x1,x2,T", 1, 1, ",2"))
	u.write("job/at.csv", "x1,x2\n0.5,0.5\n")
	u.write("job/p.env", "PINN_DOMAIN='rect(0,1,0,1)'\r\nPINN_TARGET=\"it's.csv\"\r\nPINN_GAMMA=1\r\nPINN_AT=at.csv\r\nPINN_OUT=run\r\nPINN_TOLERANCE=0.01\r\nPINN_SEED=2\r\n")
	u.runFile(0, "PINN_GAMMA=1e-2", "job/p.env", "converged")
	u.runFile(0, "PINN_TASK=baseline PINN_OUT=elements", "job/p.env", "121 samples")
	u.runFile(0, "PINN_TASK=evaluate PINN_MODEL=job/run PINN_OUT=values", "job/p.env", `line 3 is passed over: the model has PINN_GAMMA="1e-2"`)
	if !slices.Equal(u.column("values/values.csv", "state"), u.column("job/run/values.csv", "state")) {
		t.Error("evaluate gives other values than solve")
	}
	u.runFile(0, "PINN_OUT=again", "job/run/problem.env")
	if u.read("again/values.csv") != u.read("job/run/values.csv") {
		t.Error("problem.env does not repeat the run")
	}
}

func TestFaultsOfAProblemFile(t *testing.T) {
	u := newUser(t)
	u.write("p.env", "# a comment\nPINN_TARGET=1\nPINN_DOMAIN='disc(0,0)'\n")
	u.runFile(2, "", "p.env", "p.env, line 3: PINN_DOMAIN: disc: it takes 3 numbers")
	u.runFile(2, "", "q.env", `no problem file "q.env"`)
	u.runFile(2, "", ".", "give a problem file")
	u.runFile(2, "", "PINN_GAMMA=1", "environment variables")
	u.write("empty.env", "# nothing\n")
	u.runFile(2, "", "empty.env", "sets no PINN_ variable")
}
