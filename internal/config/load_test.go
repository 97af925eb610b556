package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/samples"
	"pinnoc/internal/train"
	"pinnoc/weights"
)

func savedProblem() problem.Statement {
	p := problem.Paper()
	p.Domain, p.Upper, p.Target = "disc(0,0,1)", "20", "gone.csv"
	p.TargetSamples = &samples.Data{X1: []float64{0, 1, 0}, X2: []float64{0, 0, 1}, Values: []float64{1, 2, 3}}
	return p
}

func savedModel(path string) (problem.Statement, train.System, error) {
	if path != "model.json" {
		return problem.Statement{}, "", errors.New("no such model")
	}
	return savedProblem(), train.Reduced, nil
}

// loadEnvironment loads the given variables and no other of ours.
func loadEnvironment(t *testing.T, env map[string]string) (Settings, error) {
	setEnvironment(t, env)
	return Load(File{}, savedModel)
}

func setEnvironment(t *testing.T, env map[string]string) {
	for _, word := range settingWords() {
		t.Setenv("PINN_"+word, "") // a problem file may set it
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(strings.ToUpper(name), "PINN_") {
			t.Setenv(name, "") // restores it afterwards
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, value := range env {
		t.Setenv(name, value)
	}
}

// load takes variables written as "GAMMA=1|HIDDEN=40, 40".
func load(t *testing.T, list string) (Settings, error) {
	env := map[string]string{}
	for entry := range strings.SplitSeq(list, "|") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env["PINN_"+name] = value
		}
	}
	return loadEnvironment(t, env)
}

// checkRoundTrip checks that the settings' own environment gives them again.
func checkRoundTrip(t *testing.T, s Settings) {
	t.Helper()
	if again, err := loadEnvironment(t, s.Environment()); err != nil || !reflect.DeepEqual(again, s) {
		t.Errorf("%v gives\n%+v, %v, not\n%+v", s.Environment(), again, err, s)
	}
	if s.Out = ""; s.Model != "" { // which is no real file here
		return
	}
	if again, err := loadFile(t, s.File(), nil); err != nil || !reflect.DeepEqual(again, s) {
		t.Errorf("%s gives\n%+v, %v, not\n%+v", s.File(), again, err, s)
	}
}

func TestWhatPeopleTypeIsUnderstood(t *testing.T) {
	preset := func(s *Settings, id string) { *s, _ = Preset(id) }
	for list, change := range map[string]func(s *Settings){
		"":                            func(*Settings) {},
		"EPOCHS=1e4|POINTS=10,000":    func(s *Settings) { s.Method.Epochs, s.Method.Points = 10_000, 10_000 },
		"EPOCHS=010|POINTS=Auto":      func(s *Settings) { s.Method.Epochs = 10 },
		"HIDDEN=40, 40":               func(s *Settings) { s.Method.Hidden = []int{40, 40} },
		"HIDDEN=[8 9]|PRECISION=F64":  func(s *Settings) { s.Method.Hidden, s.Method.Precision = []int{8, 9}, train.Float64 },
		"WEIGHTS=NTK":                 func(s *Settings) { s.Method.Weights = weights.Defaults(weights.NTK) },
		"WEIGHTS=Inverse-Dirichlet":   func(s *Settings) { s.Method.Weights = weights.Defaults(weights.InverseDirichlet) },
		"TIME_LIMIT=none":             func(s *Settings) { s.TimeLimit = 0 },
		"TIME_LIMIT=90":               func(s *Settings) { s.TimeLimit = 90 * time.Second },
		"TIME_LIMIT=1.5h":             func(s *Settings) { s.TimeLimit = 90 * time.Minute },
		"TIME_LIMIT=10 Min":           func(s *Settings) { s.TimeLimit = 10 * time.Minute },
		"SEED=18446744073709551615":   func(s *Settings) { s.Method.Seed = 1<<64 - 1 },
		"TARGET=2*1.e3|LOWER=None":    func(s *Settings) { s.Problem.Target = "2*1.e3" },
		"BOUNDARY_POINTS=0|MESH=auto": func(*Settings) {},
		"MISFIT=None|SENSORS=none":    func(*Settings) {},
		"MISFIT=2*noise|DEFINE=noise=0.25; f=a*x1|PARAMS=a=1": func(s *Settings) {
			s.Misfit, s.Problem.Define, s.Problem.Params = 0.5, "noise=0.25; f=a*x1", "a=1"
		},
		"DURATION=2|INITIAL=0|FINAL_TARGET=x1|DIFFUSION=2|CAPACITY=1": func(s *Settings) {
			s.Problem.Duration, s.Problem.Initial, s.Problem.FinalTarget, s.Problem.Diffusion, s.Problem.Target = "2", "0", "x1", "2", ""
		},
		"DURATION=2|INITIAL=T0|DEFINE=T0=1; ΔT=2 # T in K": func(s *Settings) {
			s.Problem.Duration, s.Problem.Initial, s.Problem.Define = "2", "T0", "T0=1; ΔT=2 # T in K"
		},
		"PRESET=1d|DURATION=2|INITIAL=0|FINAL_TARGET=none": func(s *Settings) { preset(s, "1d"); s.Problem.Duration, s.Problem.Initial = "2", "0" },
		"GAMMA_SAMPLES=1": func(*Settings) {},
		"WALLS=top: flux=u, Target=k|DEFINE=k=2|DIFFUSION=k": func(s *Settings) {
			s.Problem.Walls, s.Problem.Define, s.Problem.Diffusion, s.Problem.Target = "top: flux=u, Target=k", "k=2", "k", ""
		},
		"WALLS=top: flux=0,\u00a0target=1":  func(s *Settings) { s.Problem.Walls, s.Problem.Target = "top: flux=0,\u00a0target=1", "" },
		"ZONES=a: x1<0 # see plan.pdf":      func(s *Settings) { s.Problem.Zones = "a: x1<0 # see plan.pdf" },
		"MISFIT=1|PARAMS=a=1 # was 1..2":    func(s *Settings) { s.Misfit, s.Problem.Params = 1, "a=1 # was 1..2" },
		"PRESET=1d|EPOCHS=0|NEWTON_STEPS=5": func(s *Settings) { preset(s, "1d"); s.Method.Epochs, s.Method.NewtonSteps = 0, 5 },
		"TASK=Baseline|MESH=32|ORDER=6":     func(s *Settings) { s.Task, s.Mesh, s.Order = Baseline, 32, 6 },
		"TASK=experiment|SHARD=2 / 4":       func(s *Settings) { s.Task, s.Shard = Experiment, Shard{2, 4} },
		"SYSTEM=full": func(s *Settings) {
			s.Method.System, s.Tolerance, s.TimeLimit, s.Method.NewtonSteps = train.Full, 0, 0, 0
		},
		"SYSTEM=reduced|TOLERANCE=.01":    func(s *Settings) { s.Method.System, s.Tolerance, s.Method.NewtonSteps = train.Reduced, 0.01, 0 },
		"PRESET=1A|SYSTEM=reduced":        func(s *Settings) { preset(s, "1c"); s.Preset = "1a" },
		"PRESET=1d|SYSTEM=full":           func(s *Settings) { preset(s, "1b"); s.Preset = "1d" },
		"PRESET=1d|WEIGHTS=relobralo":     func(s *Settings) { preset(s, "3a"); s.Preset = "1d" },
		"PRESET=3a|WEIGHTS_TAU=0.1":       func(s *Settings) { preset(s, "3a"); s.Method.Weights.Tau = 0.1 },
		"PRESET=2|HIDDEN=auto|ORDER=auto": func(s *Settings) { preset(s, "2"); s.Method.Hidden, s.Order = nil, 0 },
		"PRESET=4a|GAMMA=1":               func(s *Settings) { preset(s, "4a"); s.Problem.Gamma, s.Method.GammaSamples = "1", train.Automatic },
		"PRESET=4b|GAMMA=0.1..1":          func(s *Settings) { preset(s, "4b"); s.Problem.Gamma, s.Method.GammaSamples = "0.1..1", 20 },
		"MODEL=model.json|UPPER=none|SYSTEM=balanced|SOURCE=1": func(s *Settings) {
			s.Model, s.Problem = "model.json", savedProblem()
			s.Problem.Upper, s.Problem.Source = "", "1"
		},
		"TASK=evaluate|MODEL=model.json|AT=a.csv|OUT=b": func(s *Settings) {
			s.Task, s.Model, s.At, s.Out, s.Problem = Evaluate, "model.json", "a.csv", "b", savedProblem()
			s.Method.System, s.Tolerance, s.TimeLimit, s.Method.NewtonSteps = train.Reduced, 0, 0, 0
		},
	} {
		want := Default()
		change(&want)
		got, err := load(t, list)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives\n%+v, %v, not\n%+v", list, got, err, want)
		}
		checkRoundTrip(t, got)
	}
}

func TestPresetsAreThePapersTable(t *testing.T) {
	for _, line := range []string{
		"1a 40,40,20 full none 1e-3 - 500 10000", "1b 40,40,20 full ntk 1e-3 - 500 10000",
		"1c 40,40,20 reduced none 1e-3 - - 10000", "1d 40,40,20 reduced ntk 1e-3 - - 10000",
		"2 40,40,20 reduced none 1e-3 - - 10000", "3a 40,40,20 reduced relobralo 1e-3 - - 10000",
		"3b 40,40,20 reduced invdirichlet 1e-3 - - 10000", "3c 40,40,20 reduced ntk 1e-3 - - 10000",
		"4a 40,40,40,40 reduced invdirichlet 1e-4..1 20 - 30000", "4b 40,40,20 reduced invdirichlet 1e-3 - - 10000",
		"4c 40,40,40,40 reduced ntk 1e-4..1 20 - 30000", "4d 40,40,20 reduced ntk 1e-3 - - 10000",
	} {
		want := strings.Fields(line + " 1000 0.001 float32 0 0 64 2")
		s, err := load(t, "PRESET="+want[0])
		if direct, _ := Preset(want[0]); err != nil || !reflect.DeepEqual(s, direct) {
			t.Fatalf("%s: loaded %+v, %v", want[0], s, err)
		}
		for i, name := range strings.Fields("PRESET HIDDEN SYSTEM WEIGHTS GAMMA GAMMA_SAMPLES BOUNDARY_POINTS EPOCHS POINTS LEARNING_RATE PRECISION TOLERANCE NEWTON_STEPS MESH ORDER") {
			if got := s.Environment()["PINN_"+name]; got != strings.TrimPrefix(want[i], "-") {
				t.Errorf("%s: %s is %q, not %s", want[0], name, got, want[i])
			}
		}
		checkRoundTrip(t, s)
	}
}

func TestFilesAreLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my data.CSV")
	if err := os.WriteFile(path, []byte("x,y,T\n1,0,2\n0,0,1\n0,1,3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := load(t, "TARGET=x1|SOURCE="+path)
	if err != nil || s.Problem.TargetSamples != nil || !slices.Equal(s.Problem.SourceSamples.Values, []float64{1, 3, 2}) {
		t.Fatalf("got %+v, %v", s.Problem, err)
	}
	checkRoundTrip(t, s)
	s, err = load(t, "DURATION=1|INITIAL="+path+"|FINAL_TARGET="+path)
	if err != nil || s.Problem.InitialSamples == nil || s.Problem.FinalSamples == nil || s.Problem.Target != "" {
		t.Fatalf("got %+v, %v", s.Problem, err)
	}
	checkRoundTrip(t, s)
	if s, err = load(t, "MODEL=model.json|TARGET=1"); err != nil || s.Problem.TargetSamples != nil {
		t.Errorf("a formula kept the saved samples: %v", err)
	}
}

func TestSensorsAreLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	if err := os.WriteFile(path, []byte("x,y,T\n0.9,0.1,2\n0.1,0.2,1\n0.3,0.5,\n0.2,0.9,3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := load(t, "DOMAIN=rect(0,1,0,1)|SENSORS="+path)
	if err != nil || s.Problem.Target != "" || !slices.Equal(s.Problem.SensorTable.Lines, []int{2, 3, 5}) || len(s.Notes) != 1 {
		t.Fatalf("got %+v, %v", s, err)
	}
	checkRoundTrip(t, s)
	for side, want := range map[string]string{"1000": "seem to be in m, and the domain in mm", "0.001": "line 2: the sensor at (0.9, 0.1) lies outside"} {
		if _, err := load(t, "DEFINE=a="+side+"|DOMAIN=rect(0,a,0,a)|SENSORS="+path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("in a square of %s: got %v", side, err)
		}
	}
	if target, err := load(t, "TARGET="+path); err != nil || len(target.Notes) != 1 || !strings.Contains(target.Notes[0], "PINN_SENSORS") {
		t.Errorf("as a target: got %q, %v", target.Notes, err)
	}
	setEnvironment(t, map[string]string{"PINN_MODEL": "model.json", "PINN_SENSORS": "gone.csv"})
	s.Problem.Sensors = "gone.csv"
	if again, err := Load(File{}, func(string) (problem.Statement, train.System, error) { return s.Problem, "", nil }); err != nil || again.Problem != s.Problem {
		t.Errorf("a model's table does not stand in for its file: %v", err)
	}
}

func TestTheEnvironmentChoosesBetweenGammaAndMisfit(t *testing.T) {
	for _, c := range []struct {
		file, name, value, gamma string
		misfit                   float64
	}{
		{"PINN_GAMMA=2", "PINN_MISFIT", "3", "1e-3", 3},
		{"PINN_GAMMA=2", "PINN_MISFIT", "none", "2", 0},
		{"PINN_MISFIT=3", "PINN_GAMMA", "2", "2", 0},
	} {
		if s, err := loadFile(t, c.file, map[string]string{c.name: c.value}); err != nil || s.Problem.Gamma != c.gamma || s.Misfit != c.misfit {
			t.Errorf("%+v: got γ = %s and the misfit %g, %v", c, s.Problem.Gamma, s.Misfit, err)
		}
	}
}
