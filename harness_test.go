package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem/table"
)

// binary is the program as users get it, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "pinnoc-test")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "pinnoc.exe")
	status := 1
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-s -X main.version=v0.0.0-test", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// A user works in an empty folder.
type user struct {
	*testing.T
	dir string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

// A process keeps all that it prints.
type process struct {
	*exec.Cmd
	mu      sync.Mutex
	printed []byte
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.printed = append(p.printed, b...)
	return len(b), nil
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.printed)
}

// start takes settings, as in "PINN_GAMMA=1 PINN_SEED=2", and arguments. Later settings override earlier ones.
func (u user) start(settings string, args ...string) *process {
	u.Helper()
	p := &process{Cmd: exec.CommandContext(u.Context(), binary, args...)}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PINN_") })
	p.Dir, p.Env, p.Stdout, p.Stderr = u.dir, append(inherited, strings.Fields(settings)...), p, p
	if err := p.Start(); err != nil {
		u.Fatal(err)
	}
	return p
}

// wait checks the exit status, and returns all that was printed.
func (u user) wait(p *process, status int) string {
	u.Helper()
	_ = p.Wait() // the status tells
	output := p.output()
	if got := p.ProcessState.ExitCode(); got != status || strings.Contains(output, "goroutine ") {
		u.Fatalf("exit status %d, want %d:\n%s", got, status, output)
	}
	return output
}

// run runs the program to its end, into the folder "out" unless the settings name another. It checks the
// exit status, and that the output has each of the phrases.
func (u user) run(status int, settings string, phrases ...string) string {
	u.Helper()
	output := u.wait(u.start("PINN_OUT=out "+settings), status)
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			u.Errorf("%s: no %q in:\n%s", settings, phrase, output)
		}
	}
	return output
}

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

func (u user) has(name string) bool {
	_, err := os.Stat(u.path(name))
	return err == nil
}

func (u user) await(what string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("%s never came", what)
		}
	}
}

func (u user) read(name string) string {
	u.Helper()
	data, err := os.ReadFile(u.path(name))
	if err != nil {
		u.Fatal(err)
	}
	return string(data)
}

func (u user) write(name, text string) {
	u.Helper()
	if err := os.WriteFile(u.path(name), []byte(text), 0o666); err != nil {
		u.Fatal(err)
	}
}

func (u user) report(dir string) (r store.Report) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.read(dir+"/report.json")), &r); err != nil {
		u.Fatal(err)
	}
	return r
}

// estimate is the error that the task baseline gives for its first case.
func (u user) estimate(dir string) float64 {
	u.Helper()
	var r store.BaselineReport
	if err := json.Unmarshal([]byte(u.read(dir+"/report.json")), &r); err != nil {
		u.Fatal(err)
	}
	return *r.Cases[0].Estimate
}

func (u user) column(file, name string) []float64 {
	u.Helper()
	t, err := table.Read(u.path(file))
	if err != nil {
		u.Fatal(err)
	}
	values, err := t.Numbers(name)
	if err != nil {
		u.Fatal(err)
	}
	return values
}
