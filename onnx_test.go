//go:build exports

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/compute/listing"
	"pinnoc/internal/output/onnx"
	"pinnoc/internal/output/store"
)

// python runs in the user's folder. It must succeed, and the runtime may not warn of the graph.
func (u user) python(args ...string) string {
	u.Helper()
	var warnings strings.Builder
	command := exec.CommandContext(u.Context(), "python3", args...)
	command.Dir, command.Stderr = u.dir, &warnings
	printed, err := command.Output()
	if err != nil || strings.Contains(warnings.String(), "graph") {
		u.Fatalf("%v:\n%s", err, &warnings)
	}
	return string(printed)
}

// A session is what ONNX Runtime makes of a model.
type session struct {
	Inputs   []string
	Outputs  map[string][]string // JSON has no NaN
	Metadata map[string]string
}

func (u user) runONNX(model, points string) (s session) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.python("-c", user{u.T, "testdata"}.read("run_onnx.py"), model, points)), &s); err != nil {
		u.Fatal(err)
	}
	return s
}

func (s session) output(name string) (values []float64) {
	for _, text := range s.Outputs[name] {
		v, _ := strconv.ParseFloat(text, 64) // Python has written it
		values = append(values, v)
	}
	return values
}

var fieldNames = []string{"state", "control", "adjoint"}

func TestExportedONNXGivesTheValuesOfEvaluate(t *testing.T) {
	inputs := map[string]string{"balanced": "x1 x2", "family": "x1 x2 gamma μ", "zones": "x1 x2 a", "time": "x1 x2 t"}
	for _, m := range exportedModels(t) {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			u := user{t, m.dir(t)}
			s := u.runONNX("model.onnx", "values.csv")
			for _, name := range fieldNames {
				got, want := s.output(name), u.column("values.csv", name)
				gap, size := floats.Distance(got, want, math.Inf(1)), floats.Norm(want, math.Inf(1))
				t.Logf("the %s is off by %.1e of %.1e", name, gap, size)
				if floats.HasNaN(got) || size == 0 || gap > min(1e-6, 1e-8*size) {
					t.Fail()
				}
			}
			if want, ok := inputs[m.name]; ok && strings.Join(s.Inputs, " ") != want {
				t.Errorf("the inputs are %v, not %s", s.Inputs, want)
			}
			var ranges map[string][2]float64
			if err := json.Unmarshal([]byte(s.Metadata["ranges"]), &ranges); err != nil || len(ranges) != len(s.Inputs) {
				t.Fatalf("the ranges are %s (%v)", s.Metadata["ranges"], err)
			}
			for _, name := range s.Inputs[2:] {
				if column := u.column("values.csv", name); ranges[name] != [2]float64{slices.Min(column), slices.Max(column)} {
					t.Errorf("the range of %s is %v", name, ranges[name])
				}
			}
			status := "unknown: "
			if m.saved == "" && m.network.blocks == 0 {
				status = u.report(".").Status + ": "
			}
			if !strings.HasPrefix(s.Metadata["problem"], "minimise") || !strings.HasPrefix(s.Metadata["verdict"], status) {
				t.Errorf("the metadata are %q", s.Metadata)
			}
		})
	}
}

// The summary cuts a long formula, and puts all on one line, where a comment would swallow what follows it.
func TestExportedONNXStatesTheProblemAsTyped(t *testing.T) {
	define, target, zones := "a=1 # \"°C\" \\n %s\nb=2", strings.Repeat("a*x1+", 50)+"b", "</süd>: x2<0"
	u := newUser(t)
	if output, status := u.shell("go run .", append(strings.Fields(tiny+"PINN_OUT=out"), "PINN_DEFINE="+define, "PINN_TARGET="+target, "PINN_ZONES="+zones)...); status != 0 {
		t.Fatal(output)
	}
	u.write("at.csv", "x1,x2\n0,0\n")
	stated := u.runONNX("out/model.onnx", "at.csv").Metadata["problem"]
	for _, typed := range []string{define, target, zones} {
		if !strings.Contains(stated, " = "+typed+"\n") {
			t.Errorf("%s is not in\n%s", typed, stated)
		}
	}
}

func TestExportedONNXAllowsForRoundingAndNoMore(t *testing.T) {
	models := exportedModels(t)
	for name, rows := range map[string]struct{ rounded, beyond string }{
		"disc":   {"x1,x2\n0.7072,0.7071\n", "0.72,0.72\n5,0\nnan,0\ninf,0\n"},
		"holes":  {"x1,x2\n0.6414,0.6414\n2.0000001,0.5\n", "0.5,0.5\n0.6,0.6\n1.5,1.5\n-1,1\n"},
		"family": {"x1,x2,gamma,μ\n0.1,0.2,0.10000000149011612,1\n", "0,0,0.11,1\n0,0,9e-4,1\n0,0,0.01,2.1\n0,0,0.01,nan\n"},
		"time":   {"x1,x2,t\n1.7,0.5,0.5000000000000001\n", "1,0.5,0.51\n1,0.5,-0.01\n"},
	} {
		u, dir := newUser(t), models[slices.IndexFunc(models, func(m exportedModel) bool { return m.name == name })].dir(t)
		u.write("model.json", user{t, dir}.read("model.json"))
		u.write("at.csv", rows.rounded)
		u.run(0, "PINN_TASK=evaluate PINN_MODEL=model.json PINN_AT=at.csv")
		u.write("at.csv", rows.rounded+rows.beyond)
		s := u.runONNX(dir+"/model.onnx", "at.csv")
		for _, field := range fieldNames {
			got, want := s.output(field), u.column("out/values.csv", field)
			if !floats.EqualApprox(got[:len(want)], want, 1e-10) || slices.ContainsFunc(got[len(want):], func(v float64) bool { return !math.IsNaN(v) }) {
				t.Errorf("%s: the %s is %v, not %v and then NaN", name, field, got, want)
			}
		}
	}
}

// The runtime lacks some ops, and rewrites others by rules that were made for float32.
func TestExportedOpsKeepFloat64(t *testing.T) {
	l := new(listing.Listing)
	a, b := l.Input("a"), l.Input("b")
	rows := listing.Stack(a, l.Number(2), b).Mul(l.Constant(1, 2, 3))
	values := []listing.Value{a.Select(b, l.Number(3)), a.Less(b).Select(a, b), a.Times(1 + 1e-9), a.Div(l.Number(1 - 1e-9)), a.Plus(1e-60), rows.Row(2),
		rows.Times(0.1).Affine([]float64{0.1, 0.2, 0.3, 0.4}).Times(0.7), l.Constant(5, 7).At(a.Less(b)), l.Number(4)}
	for _, op := range []listing.Op{listing.Add, listing.Sub, listing.Mul, listing.Div, listing.Pow, listing.Less, listing.LessOrEqual, listing.Equal, listing.Atan2} {
		values = append(values, listing.Apply(op, a, b))
	}
	for _, op := range []listing.Op{listing.Neg, listing.Abs, listing.Floor, listing.Sqrt, listing.Exp, listing.Log, listing.Sin, listing.Tanh} {
		values = append(values, listing.Apply(op, a))
	}
	for _, op := range listing.Ops {
		if !slices.ContainsFunc(l.Steps, func(s listing.Step) bool { return s.Op == op }) {
			t.Errorf("the op %s is not tried", op)
		}
	}
	model := onnx.Model{Listing: l}
	for _, v := range values { // the runtime leaves a node alone if it is an output
		model.Outputs = append(model.Outputs, onnx.Output{Name: strconv.Itoa(v.Step), Value: listing.Apply(listing.Neg, v)})
	}
	samples := []float64{-800, -2, -0.3, math.Copysign(0, -1), 0, 1e-70, 0.7, 2, 1e50}
	points := "a,b\n"
	for i := range len(samples) * len(samples) {
		points += fmt.Sprintf("%v,%v\n", samples[i/len(samples)], samples[i%len(samples)])
	}
	u := newUser(t)
	u.write("at.csv", points)
	if err := store.WriteFile(u.path("ops.onnx"), model.Write); err != nil {
		t.Fatal(err)
	}
	s := u.runONNX("ops.onnx", "at.csv")
	for k, output := range model.Outputs {
		op := l.Steps[values[k].Step].Op
		for i, got := range s.output(output.Name) {
			x, y := samples[i/len(samples)], samples[i%len(samples)]
			want := l.Run(x, y)[output.Value.Step][0]
			if got != want && !(math.Abs(got-want) <= 1e-13*math.Abs(want)) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("step %s, %s, is %v at (%v, %v), not %v", output.Name, op, -got, x, y, -want)
			}
		}
	}
}

// The manual has a command, the Python that reads its model, and what that prints.
func TestExportedModelRunsAsTheManualShows(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```sh\n([^`]*)```\n\n[^\n]*\n\n```python\n([^`]*)```\n\n```text\n([^`]*)```").FindStringSubmatch(page(t, "docs/files.md"))
	if blocks == nil {
		t.Fatal("the manual has no such example")
	}
	u := newUser(t)
	if output, status := u.shell(blocks[1]); status != 0 {
		t.Fatalf("exit status %d:\n%s", status, output)
	}
	numbers := func(text string) (all []float64) {
		for _, word := range strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(text)) {
			v, err := strconv.ParseFloat(word, 64)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, v)
		}
		return all
	}
	if got, want := numbers(u.python("-c", blocks[2])), numbers(blocks[3]); len(want) == 0 || !floats.EqualApprox(got, want, 1e-2) {
		t.Errorf("it prints %v, and the manual has %v", got, want)
	}
}
