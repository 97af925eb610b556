//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (u user) signal(p *process, s syscall.Signal) {
	u.Helper()
	if err := p.Process.Signal(s); err != nil {
		u.Fatal(err)
	}
}

// pauseInTraining starts a run and freezes it, so that a test does not depend on how fast it is.
func (u user) pauseInTraining(settings string) *process {
	u.Helper()
	p := u.start("PINN_OUT=out " + settings)
	u.await("training", func() bool { return strings.Contains(p.output(), "Adam") })
	u.signal(p, syscall.SIGSTOP)
	return p
}

func TestStoppedRunEndsWithTheBitsOfAStraightOne(t *testing.T) {
	u := newUser(t)
	const settings = "PINN_PRESET=1d PINN_HIDDEN=12,12 PINN_EPOCHS=6000 PINN_MESH=8 "
	u.run(0, settings+"PINN_OUT=straight")

	p := u.pauseInTraining(settings)
	u.run(2, settings, "in use by another process")
	u.signal(p, syscall.SIGTERM)
	u.signal(p, syscall.SIGCONT)
	u.wait(p, 130)
	if r := u.report("out"); r.Status != "interrupted" || r.Epochs == 0 || r.Epochs >= 6000 || !u.has("out/model.json") {
		t.Fatalf("report: %s", u.read("out/report.json"))
	}

	checkpoint := u.read("out/checkpoint.json")
	p = u.pauseInTraining(settings)
	time.Sleep(5 * time.Second) // by then a checkpoint is due
	u.signal(p, syscall.SIGCONT)
	u.await("a checkpoint", func() bool { return u.read("out/checkpoint.json") != checkpoint })
	u.signal(p, syscall.SIGKILL)
	u.wait(p, -1)

	u.run(0, settings, "Adam", "finished")
	if u.read("out/model.json") != u.read("straight/model.json") {
		t.Error("the models differ")
	}
}

func TestSignalEndsASlowBaseline(t *testing.T) {
	u := newUser(t)
	kinks := strings.Repeat("abs(", 95) + "x1" + strings.Repeat("-.01*x2-.001)", 95) // minutes of quadrature
	p := u.start("PINN_TASK=baseline PINN_MESH=4 PINN_ORDER=1 PINN_TARGET=" + kinks)
	defer time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() }).Stop()
	u.await("the baseline", func() bool { return strings.Contains(p.output(), "finite elements") })
	time.Sleep(time.Second) // into the assembly
	u.signal(p, syscall.SIGTERM)
	u.wait(p, 130)
}

func TestWriteThatFailsIsAnErrorAndLeavesNoPartOfTheFile(t *testing.T) {
	u := newUser(t)
	limited := exec.Command("sh", "-c", `ulimit -f 8 && exec "$0"`, binary) // to the program, a full disk
	limited.Dir, limited.Env = u.dir, strings.Fields(tiny+"PINN_OUT=out")
	output, _ := limited.CombinedOutput()
	if limited.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "cannot write out/") {
		t.Fatalf("%v:\n%s", limited.ProcessState, output)
	}
	if litter, _ := filepath.Glob(u.path("out/.*partial")); len(litter) > 0 || u.has("out/report.json") {
		t.Errorf("a report, or %v, was left", litter)
	}
	u.run(0, tiny, "finished")
}

func TestReadOnlyFolderIsFoundBeforeTraining(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root writes anywhere")
	}
	u := newUser(t)
	if err := os.Mkdir(u.path("out"), 0o555); err != nil {
		t.Fatal(err)
	}
	u.run(2, "", "cannot write in the folder out")
}

func TestClosedPipesCostNothing(t *testing.T) {
	u := newUser(t)
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	program := exec.Command(binary)
	program.Dir, program.Env, program.Stdout, program.Stderr = u.dir, strings.Fields(tiny+"PINN_OUT=out"), writer, writer
	if err := program.Run(); err != nil || u.report("out").Status != "finished" {
		t.Fatal(err)
	}
}

// A named pipe that nobody writes to stands for a file that takes for ever to read.
func TestReadingShowsProgressAndEndsAtASignal(t *testing.T) {
	for settings, phase := range map[string]string{
		"PINN_TARGET=slow.csv":                                     "reading the input",
		"PINN_AT=slow.csv":                                         "checking the problem",
		"PINN_AT=slow.csv PINN_TASK=baseline":                      "checking the problem",
		"PINN_AT=slow.csv PINN_TASK=evaluate PINN_MODEL=converged": "reading PINN_AT",
	} {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			u := withOldRuns(t)
			if err := syscall.Mkfifo(u.path("slow.csv"), 0o666); err != nil {
				t.Skip(err)
			}
			p := u.start(settings)
			defer time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() }).Stop()
			u.await(phase, func() bool { return strings.Contains(p.output(), phase) })
			u.signal(p, syscall.SIGTERM)
			u.wait(p, 130)
		})
	}
}

func TestRunWithWallsResumesToTheBitsOfAStraightOne(t *testing.T) {
	u := newUser(t)
	const settings = rod + "PINN_TOLERANCE=0 PINN_HIDDEN=6 PINN_POINTS=256 PINN_EPOCHS=1200 PINN_NEWTON_STEPS=2 "
	u.run(0, settings+"PINN_OUT=straight")
	p := u.pauseInTraining(settings)
	u.signal(p, syscall.SIGTERM)
	u.signal(p, syscall.SIGCONT)
	u.wait(p, 130)
	u.wait(u.start("PINN_OUT=out", "out/problem.env"), 0)
	if u.read("out/model.json") != u.read("straight/model.json") {
		t.Error("the models differ")
	}
}

func TestStoppedRunOverTimeEndsWithTheBitsOfAStraightOne(t *testing.T) {
	u := newUser(t)
	const settings = "PINN_PRESET=1d PINN_HIDDEN=8,8 PINN_EPOCHS=1500 PINN_MESH=2 PINN_ORDER=3 PINN_TARGET=x1 PINN_DURATION=0.1 PINN_INITIAL=0 "
	u.run(0, settings+"PINN_OUT=straight", "finished")
	p := u.pauseInTraining(settings)
	u.signal(p, syscall.SIGINT)
	u.signal(p, syscall.SIGCONT)
	u.wait(p, 130)
	if u.run(0, settings, "finished"); u.read("out/model.json") != u.read("straight/model.json") {
		t.Error("the models differ")
	}
}
