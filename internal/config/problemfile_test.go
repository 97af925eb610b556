package config

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func writeFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "p.env")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadFile(t *testing.T, text string, env map[string]string) (Settings, error) {
	setEnvironment(t, env)
	file, err := ReadFile(writeFile(t, text))
	if err != nil {
		return Settings{}, err
	}
	s, err := Load(file, savedModel)
	if err != nil {
		err = file.Locate(err)
	}
	return s, err
}

const plainFile = "PINN_GAMMA=1e-4\nPINN_TARGET='x1 +\n x2'\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := Default()
	want.Problem.Gamma, want.Problem.Target = "1e-4", "x1 +\n x2"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainFile)
	for _, text := range []string{
		plainFile, wide, "\uFEFF" + strings.ReplaceAll(plainFile, "\n", "\r\n"), strings.ReplaceAll(plainFile, "\n", "\r"),
		"#!/bin/sh\n# it's 20 \xb0C\n\n  export PINN_GAMMA = 1e-4 # was # 1\nPINN_TARGET=\"x1 +\n x\\\n2\"\t# 'why'",
		"PINN_GAMMA=1;\nPINN_UPPER= # none\nGOMAXPROCS=$N\nPINN_RUNS=3\nPINN_WEIGHTS_TAU=2\nPINN_BOUNDARY_POINTS=9\n" + plainFile,
	} {
		if got, err := loadFile(t, text, nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestTheEnvironmentOverridesAFile(t *testing.T) {
	s, err := loadFile(t, plainFile+"PINN_TASK=solve\nPINN_EPOCHS=5\nPINN_MESH=oops", map[string]string{"PINN_TASK": "baseline", "PINN_MESH": "8", "PINN_GAMMA": ""})
	if err != nil || s.Task != Baseline || s.Mesh != 8 || s.Problem.Gamma != "1e-4" || s.Method.Epochs != Default().Method.Epochs {
		t.Errorf("got %+v, %v", s, err)
	}
	if _, err = loadFile(t, plainFile+"PINN_MESH=8", map[string]string{"PINN_MESH": "oops"}); err == nil || strings.Contains(err.Error(), "p.env") {
		t.Errorf("the file is blamed for the environment: %v", err)
	}
}

func TestFaultsInAFileNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"PINN_GAMA=1":                           "line 4: PINN_GAMA is not a setting; did you mean PINN_GAMMA?",
		"pinn_gamma=1":                          "line 4: pinn_gamma is not a setting; did you mean PINN_GAMMA?",
		"GAMMA=1":                               "line 4: GAMMA is not a setting; did you mean PINN_GAMMA?",
		"PIN_MESH=1":                            "did you mean PINN_MESH?",
		"PINN_TIME_STEP=1":                      "line 4: PINN_TIME_STEP is not a setting: pinnoc chooses",
		"\r\nPINN_MESH=1":                       "line 5: PINN_MESH=\"1\" is not valid",
		"PINN_SOURCE='1\nPINN_UPPER='2'":        "line 4: the quote in",
		"PINN_SOURCE=1 +\n 2":                   "line 5: \" 2\" is no setting",
		"K=2\nPINN_SOURCE=\"1$K\"":              "line 5: PINN_SOURCE: $ and ` are not expanded",
		"PINN_OUT=a PINN_SEED=2":                "line 4: PINN_OUT: another setting follows",
		"PINN_SOURCE=gone.csv":                  "line 4: PINN_SOURCE: there is no file",
		"#" + strings.Repeat("-", MaxFileBytes): "over 1 MiB",
	} {
		if _, err := loadFile(t, plainFile+text, nil); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(fmt.Sprint(err), "p.env") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	file, _ := ReadFile(writeFile(t, "PINN_LOWER=1\nPINN_UPPER='1 +\n oops'"))
	if err := file.Locate(errors.New(`PINN_LOWER and PINN_UPPER: in "oops"`)); !strings.Contains(err.Error(), "p.env, line 1 and line 3: PINN_LOWER") {
		t.Error(err)
	}
}

// What a run writes, ReadFile and sh read back.
func TestQuotedValuesComeBack(t *testing.T) {
	var script, want strings.Builder
	values := rapid.StringOf(rapid.RuneFrom([]rune("an1A $`'\"\\\n#;=(){}~γ")))
	for seed := range 2000 {
		value := strings.TrimSpace(values.Example(seed))
		line := "PINN_OUT=" + quote(value) + "\n"
		if entries, err := parseFile(line); err != nil || entries["PINN_OUT"].value != value {
			t.Fatalf("%s gives %v, %v", line, entries, err)
		}
		script.WriteString(line + `printf '%s|' "$PINN_OUT"` + "\n")
		want.WriteString(value + "|")
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	if got, err := exec.CommandContext(t.Context(), "sh", writeFile(t, script.String())).Output(); err != nil || string(got) != want.String() {
		t.Errorf("sh reads other values: %v", err)
	}
	if entries, _ := parseFile(`PINN_AT="data\new.csv"`); entries["PINN_AT"].value != `data\new.csv` {
		t.Errorf("a Windows path became %v", entries)
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add(plainFile)
	f.Add("export PINN_OUT = \"a\\\"\\$b\" # c\r\nPINN_AT=it's;")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?") // as ReadFile decodes it
		entries, err := parseFile(text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Fatal(err)
		}
		for name, e := range entries {
			if again, err := parseFile(name + "=" + quote(e.value)); err != nil || again[name].value != e.value {
				t.Fatalf("%q came back as %v, %v", e.value, again, err)
			}
		}
	})
}

var namesLineOrSetting = regexp.MustCompile(`^(\S*p\.env(, line \d+| sets no)|PINN_\w+)[^\n]*$`)

// checkFile requires a refusal to say where the fault is. Otherwise, neither the way in which the file is
// saved nor the problem.env of its run may change the settings.
func checkFile(t *testing.T, text string) (accepted bool) {
	s, err := loadFile(t, text, nil)
	if err != nil {
		if !namesLineOrSetting.MatchString(err.Error()) {
			t.Fatalf("the refusal is not one line that names a line or a setting: %q", err)
		}
		return false
	}
	windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# saved again\r\n" + strings.ReplaceAll(lineEnds.Replace(text), "\n", "\r\n"))
	for _, other := range []string{windows, s.File()} {
		if again, err := loadFile(t, other, nil); err != nil || !reflect.DeepEqual(again, s) {
			t.Fatalf("%q gives\n%+v, %v, but %q gives\n%+v", other, again, err, text, s)
		}
	}
	return true
}

// someLines are valid one by one.
var someLines = []string{
	"PINN_TASK=baseline", "PINN_GAMMA=1e-4..1", "PINN_MISFIT=0.3", "PINN_TARGET='min(t, 80)'", "export PINN_LOWER = 0 # no cooling",
	"PINN_DEFINE=\"k=2 # it's a guess\n core=disc(0,0,0.1)\"", "PINN_WALLS='all: flux=0\n top: flux=u, target=k'", "PINN_ZONES=west: x1<0; east: x1>0",
	"PINN_DURATION=30*60\nPINN_INITIAL=20", "PINN_FINAL_TARGET=80", "PINN_PARAMS=a=0..1", "PINN_TOLERANCE=0", "PINN_TIME_LIMIT=1.5h", "PINN_MESH=32",
	"PINN_PRESET=1b", "PINN_PRESET=4a", "PINN_SYSTEM=Full", "PINN_WEIGHTS=relobralo", "PINN_WEIGHTS_TAU=0.1", "PINN_HIDDEN='40, 40'",
	"PINN_EPOCHS=0\nPINN_NEWTON_STEPS=5", "PINN_GAMMA_SAMPLES=auto", "PINN_BOUNDARY_POINTS=1,000", "OMP_NUM_THREADS=$N",
}

func TestProblemEnvRepeatsAnyMixOfSettings(t *testing.T) {
	rng, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		text := ""
		for _, k := range rng.Perm(len(someLines))[:2+rng.IntN(6)] {
			text += someLines[k] + "\n"
		}
		if checkFile(t, text) {
			accepted++
		}
	}
	if accepted < 60 {
		t.Errorf("only %d files were accepted", accepted)
	}
}

func FuzzProblemFile(f *testing.F) {
	for lines := range slices.Chunk(someLines, 2) {
		f.Add(strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimLeft(strings.ToValidUTF8(text, "?"), "\uFEFF")
		entries, _ := parseFile(text)
		for name, e := range entries {
			if namesFile(name, e.value) {
				t.Skip("it would open a path of the fuzzer's choice")
			}
		}
		checkFile(t, text)
	})
}
