package config

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
	"pinnoc/internal/problem/table"
)

func readPage(t *testing.T) string {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestPageListsEveryVariable(t *testing.T) {
	var got, want []string
	for _, row := range regexp.MustCompile(`(?m)^\| (PINN_\w+) \|([^|\n]*)\|([^|\n]*)\|.*\|$`).FindAllStringSubmatch(strings.ReplaceAll(readPage(t), "`", ""), -1) {
		tasks := strings.Replace(strings.TrimSpace(row[3]), "all", "solve, baseline, evaluate, export, experiment", 1)
		got = append(got, fmt.Sprintf("%s=%s for %s", row[1], strings.TrimSpace(row[2]), tasks))
	}
	for _, v := range describe(Default()) {
		want = append(want, fmt.Sprintf("%s=%s for %s", v.name, v.usual, strings.Join(v.tasks, ", ")))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the page has\n%s\nand the code\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestStatedDefaultsAreTheDefaults(t *testing.T) {
	check := func(context, name, value string) {
		unset, _ := load(t, context)
		set, err := load(t, context+"|"+strings.TrimPrefix(name, "PINN_")+"="+value)
		if got, want := set.Environment()[name], unset.Environment()[name]; err != nil || got != want {
			t.Errorf("%s=%s gives %q, %v, but the default is %q", name, value, got, err, want)
		}
	}
	page := readPage(t)
	for _, v := range describe(Default()) {
		switch {
		case v.usual == "by scheme":
			row := regexp.MustCompile("(?m)^\\| `" + v.name + "`.* `(.+)` for `(\\w+)`, `(.+)` for `(\\w+)`").FindStringSubmatch(page)
			check("WEIGHTS="+row[2], v.name, row[1])
			check("WEIGHTS="+row[4], v.name, row[3])
		case !v.serves(Solve):
			check("TASK=experiment", v.name, v.usual)
		case strings.HasPrefix(v.name, "PINN_WEIGHTS_"):
			check("WEIGHTS=relobralo", v.name, v.usual)
		default:
			check("TARGET="+problem.Paper().Target, v.name, v.usual)
		}
	}
}

func TestPageStatesTheLimits(t *testing.T) {
	page := regexp.MustCompile(`(\d) (\d)`).ReplaceAllString(readPage(t), "$1$2")
	for _, want := range []string{
		fmt.Sprintf("%d layers, each %d wide", MaxDepth, MaxWidth),
		fmt.Sprintf("_POINTS` | %d |", MaxPoints),
		fmt.Sprintf("_SAMPLES` | %d |", MaxGammaSamples),
		fmt.Sprintf("_EPOCHS` | %d |", MaxEpochs),
		fmt.Sprintf("_STEPS` | %d |", MaxNewtonSteps),
		fmt.Sprintf("_MESH` | 2 to %d cells", MaxMesh),
		fmt.Sprintf("_ORDER` | 1 to %d |", MaxOrder),
		fmt.Sprintf("_RUNS` | %d |", MaxRuns),
		fmt.Sprintf("| %d shares", MaxShards),
		fmt.Sprintf("| %d parameters", problem.MaxParams),
		fmt.Sprintf("| %d characters, brackets %d deep", formula.MaxLength, formula.MaxDepth),
		fmt.Sprintf("| %d definitions", formula.MaxDefinitions),
		fmt.Sprintf("| %d vertices |", formula.MaxVertices),
		fmt.Sprintf("| %d clauses, which cut the walls into at most %d parts", problem.MaxClauses, problem.MaxStretches),
		fmt.Sprintf("| %d materials, between %d lines and circles", problem.MaxMaterials, problem.MaxCurves),
		fmt.Sprintf("| %d zones", problem.MaxZones),
		fmt.Sprintf("| %d places, %d rows", problem.MaxSensors, problem.MaxReadings),
		fmt.Sprintf("a problem file | %d MiB", MaxFileBytes>>20),
		fmt.Sprintf("| %d vertices, %d holes, %d characters", geometry.MaxVertices, geometry.MaxHoles, geometry.MaxLength),
		fmt.Sprintf("| %d MiB, %d lines, %d columns, %d cells", table.MaxBytes>>20, table.MaxRows, table.MaxColumns, table.MaxCells),
		fmt.Sprintf("| 3 to %d,", samples.MaxSamples),
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
}

func TestHelpListsEveryVariableAndItsExamplesLoad(t *testing.T) {
	var short, full strings.Builder
	if err := errors.Join(Usage(&short), FullUsage(&full)); err != nil {
		t.Fatal(err)
	}
	for _, v := range describe(Default()) {
		if !strings.Contains(full.String(), "\n  "+v.name+" ") {
			t.Errorf("the long help lacks %s", v.name)
		}
		if !slices.Contains(strings.Fields(short.String()), v.name) {
			t.Errorf("the short help does not name %s", v.name)
		}
	}
	if lines := strings.Count(short.String(), "\n"); lines > 45 {
		t.Errorf("the short help has %d lines", lines)
	}
	checkExamples(t, short.String())
	checkExamples(t, full.String())
}

func checkExamples(t *testing.T, help string) {
	examples := regexp.MustCompile(`(?m)^  PINN_.* pinnoc$`).FindAllString(strings.ReplaceAll(help, "=family", "=model.json"), -1)
	if len(examples) == 0 {
		t.Error("the help has no examples")
	}
	for _, example := range examples {
		env := map[string]string{}
		for _, pair := range regexp.MustCompile(`(PINN_\w+)=('[^']*'|\S+)`).FindAllStringSubmatch(example, -1) {
			env[pair[1]] = strings.Trim(pair[2], "'")
		}
		s, err := loadEnvironment(t, env)
		if err == nil && s.Model == "" {
			_, err = problem.New(s.Problem)
		}
		if err != nil {
			t.Errorf("%s: %v", example, err)
		}
	}
}
