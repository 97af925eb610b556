// Pinnoc solves PDE-constrained optimal control problems with physics-informed neural networks, and judges
// them against finite elements. Environment variables or a problem file set it up: see pinnoc --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/config"
	"pinnoc/internal/output/progress"
	"pinnoc/internal/task"
	"pinnoc/internal/task/experiment"
	"pinnoc/internal/train"
)

// version is set by a release build: go build -ldflags "-X main.version=v1.2.3".
var version string

const (
	exitDone        = 0
	exitFailed      = 1
	exitRefused     = 2
	exitMissed      = 3
	exitInterrupted = 130
)

// softMemoryLimit has garbage collected sooner as memory nears 2 GB. Otherwise it may double what a run needs.
const softMemoryLimit = 1400 << 20

// heapFloor counts as live memory, so that a small run is not held up by collections. Its pages are never touched.
const heapFloor = 48 << 20

func main() {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not cost the run
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal kills, but not at once: some wrappers send each one twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(2*time.Second, stop) })
	var status train.Status
	err := train.Safely(func() (err error) {
		status, err = run(ctx, os.Args[1:])
		return err
	})
	switch {
	case task.CutShort(ctx, err):
		status, err = train.Interrupted, errors.New("interrupted: the same command goes on")
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, train.ErrTimeLimit):
		status, err = train.Missed, nil
		fmt.Fprintln(os.Stderr, "pinnoc: missed: the time ran out while the input was being read, checked or evaluated: raise PINN_TIME_LIMIT")
	case errors.Is(err, syscall.EPIPE):
		err = nil
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pinnoc:", err)
	}
	os.Exit(exitStatus(status, err))
}

func run(ctx context.Context, args []string) (train.Status, error) {
	var file config.File
	for i, arg := range args {
		if i > 0 || strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "PINN_") && strings.Contains(arg, "=") || arg == "help" || arg == "version" {
			return "", explain(arg)
		}
	}
	if len(args) > 0 {
		var err error
		if file, err = config.ReadFile(args[0]); err != nil {
			return "", task.Refusal{Cause: err}
		}
	}
	status, err := perform(ctx, file)
	if errors.As(err, new(task.Refusal)) {
		err = file.Locate(err)
	}
	return status, err
}

func perform(ctx context.Context, file config.File) (train.Status, error) {
	start := time.Now()
	s, err := read(ctx, start, file)
	if err != nil {
		return "", err
	}
	if s.Task.ReadsModel() {
		s.Notes = file.Departures(s.Settings)
	}
	for _, note := range s.Notes {
		fmt.Fprintln(os.Stderr, "pinnoc: note:", note)
	}
	graph.SetFusion(!s.Method.Unfused)
	switch s.Task {
	case config.Evaluate:
		return "", task.Evaluate(ctx, s, os.Stdout, os.Stderr)
	case config.Export:
		return "", task.Export(ctx, s, os.Stdout, os.Stderr)
	case config.Experiment:
		return task.Await(ctx, task.Patience, func() (train.Status, error) { return "", experiment.Run(ctx, s.Settings, os.Stdout, os.Stderr) })
	}
	if (s.Mesh == 0 || s.Problem.Duration != "") && debug.SetMemoryLimit(-1) == math.MaxInt64 { // else the user has chosen what it may take
		debug.SetMemoryLimit(softMemoryLimit)
	}
	ctx, cancel := task.Within(ctx, start, s.TimeLimit)
	defer cancel()
	if s.Task == config.Baseline {
		return task.Baseline(ctx, s.Settings, os.Stdout, os.Stderr)
	}
	return task.Solve(ctx, s, os.Stdout, os.Stderr)
}

// read reads the settings and their files, which may take long.
func read(ctx context.Context, start time.Time, file config.File) (task.Request, error) {
	ctx, cancel := task.Within(ctx, start, config.TypedTimeLimit(file))
	defer cancel()
	bar := progress.New(os.Stderr)
	defer bar.Close()
	bar.Phase("reading the input")
	return task.Await(ctx, 0, func() (task.Request, error) { return task.ReadRequest(file) })
}

// explain answers an argument that is no problem file.
func explain(arg string) error {
	switch arg {
	case "--help", "-help", "-h", "help":
		return config.Usage(os.Stdout)
	case "--help-all", "-help-all":
		return config.FullUsage(os.Stdout)
	case "--version", "-version", "-v", "version":
		if info, ok := debug.ReadBuildInfo(); ok && version == "" {
			version = info.Main.Version
		}
		_, err := fmt.Printf("pinnoc %s (%s, %s/%s, %s kernels)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Name())
		return err
	}
	return task.Refusal{Cause: fmt.Errorf("unknown argument %q: settings are environment variables, or lines of one problem file, as in PINN_GAMMA=1e-4 pinnoc plate.env; --help lists them", arg)}
}

func exitStatus(status train.Status, err error) int {
	switch {
	case status == train.Interrupted:
		return exitInterrupted
	case errors.As(err, new(task.Refusal)):
		return exitRefused
	case err != nil || status == train.Diverged:
		return exitFailed
	case status == train.Missed:
		return exitMissed
	}
	return exitDone
}
