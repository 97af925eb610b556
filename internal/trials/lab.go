package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/table"
)

// program is where `make build` puts it.
const program = "./pinnoc"

// The exit statuses of a run that was refused, and of one that missed its tolerance.
const exitRefused, exitMissed = 2, 3

// A lab runs the program, with its files in a scratch folder.
type lab struct {
	program  string
	scratch  string
	patience time.Duration // after which a run is killed
}

// settings are environment variables. The names of the program's own lack their PINN_ and are in lower case.
type settings map[string]string

func settingsOf(statement problem.Statement) settings {
	s := settings{"define": statement.Define, "domain": statement.Domain, "gamma": statement.Gamma}
	for _, d := range problem.Data() {
		s[settingName(d)] = *d.Text(&statement)
	}
	maps.DeleteFunc(s, func(_, text string) bool { return text == "" })
	return s
}

// statement undoes settingsOf. It reads no files.
func (s settings) statement() problem.Statement {
	statement := problem.Paper()
	statement.Domain, statement.Gamma = cmp.Or(s["domain"], statement.Domain), cmp.Or(s["gamma"], statement.Gamma)
	statement.Define, statement.Params = s["define"], s["params"]
	for _, d := range problem.Data() {
		*d.Text(&statement) = cmp.Or(s[settingName(d)], *d.Text(&statement))
	}
	return statement
}

func settingName(d problem.Datum) string {
	return strings.ToLower(strings.TrimPrefix(d.Setting, "PINN_"))
}

func (s settings) with(more settings) settings {
	all := maps.Clone(s)
	maps.Copy(all, more)
	return all
}

func (s settings) environment() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if name == strings.ToLower(name) {
			all = append(all, "PINN_"+strings.ToUpper(name)+"="+s[name])
		} else {
			all = append(all, name+"="+s[name])
		}
	}
	return all
}

// String is a command that a shell takes, once the program is added.
func (s settings) String() string { return "env '" + strings.Join(s.environment(), "' '") + "'" }

// A result is what one run left behind.
type result struct {
	store.Report
	elements             store.BaselineReport // the same file, as the task baseline means it
	dir, output          string
	exit                 int
	wall, cpu, megabytes float64
}

// run starts the program, after the words of a wrapper such as taskset. A missed tolerance is a result.
func (l lab) run(s settings, wrapper ...string) (result, error) {
	r := result{dir: must(os.MkdirTemp(l.scratch, "run"))}
	words := append(wrapper, l.program)
	ctx, cancel := context.WithTimeout(context.Background(), l.patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Env = append(os.Environ(), s.with(settings{"out": r.dir}).environment()...)
	forgetPeak()
	started := time.Now()
	output, err := cmd.CombinedOutput()
	r.output, r.exit = string(output), cmd.ProcessState.ExitCode()
	if err != nil && r.exit != exitMissed {
		return r, fmt.Errorf("%s: %w\n%s", s, cmp.Or(ctx.Err(), err), output)
	}
	r.wall, r.megabytes = time.Since(started).Seconds(), peakMegabytes(cmd.ProcessState)
	r.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	report := must(os.ReadFile(filepath.Join(r.dir, store.ReportFile)))
	return r, cmp.Or(json.Unmarshal(report, &r.Report), json.Unmarshal(report, &r.elements))
}

// hasValues is false too for a baseline that ran out of time, and left its rows empty.
func (r result) hasValues() bool {
	t, err := table.Read(filepath.Join(r.dir, store.ValuesFile))
	if err == nil {
		_, err = t.Numbers("state")
	}
	return err == nil
}

// values are the fields at the points of PINN_AT.
func (r result) values() (state, control, adjoint []float64) {
	t := must(table.Read(filepath.Join(r.dir, store.ValuesFile)))
	return must(t.Numbers("state")), must(t.Numbers("control")), must(t.Numbers("adjoint"))
}

func (r result) fields() (state, control []float64) {
	state, control, _ = r.values()
	return state, control
}

// csv writes columns to a new file, and returns its path.
func (l lab) csv(names []string, columns ...[]float64) string {
	path := filepath.Join(must(os.MkdirTemp(l.scratch, "csv")), "points.csv")
	if err := store.WriteFile(path, func(w io.Writer) error { return table.Write(w, names, columns) }); err != nil {
		panic(err)
	}
	return path
}

// onOneCore suits runs that each shares out: side by side, they keep the cores fuller than one run does.
var onOneCore = settings{"GOMAXPROCS": "1"}

// each calls job for every i below n, one call on each core.
func each(n int, job func(i int)) {
	pool := parallel.NewPool(runtime.NumCPU())
	defer pool.Close()
	pool.For(n, func(_, i int) { job(i) })
}

// relative is the error of values, relative to truth less an offset.
func relative(values, truth []float64, offset float64) float64 {
	size := floats.Distance(truth, slices.Repeat([]float64{offset}, len(truth)), 2)
	return floats.Distance(values, truth, 2) / math.Max(size, math.SmallestNonzeroFloat64)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// must is for what can only fail if the scratch folder or this tool is broken.
func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
