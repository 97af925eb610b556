package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// This file follows docs/model.md, and uses the standard library alone.

type plainModel struct {
	Ansatz struct {
		Nodes []struct {
			Op    string
			Args  []int
			Value float64
			Index int
		}
		Harmonics []plainHarmonics
		Sources   plainSources
		Fields    [3]int
	}
	Hidden []int
	Theta  []float64
}

type plainPair [2]float64

func (p plainPair) z() complex128 { return complex(p[0], p[1]) }

type plainHarmonics struct {
	Centre    plainPair
	Scale     float64
	Monomials int
	Poles     []struct {
		At       plainPair
		Strength float64
	}
	Holes    []plainPair
	Branches []struct {
		From, To  plainPair
		Exponents []float64
	}
	Coefficients [][]float64
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

var (
	plainUnary = map[string]func(float64) float64{
		"neg": func(a float64) float64 { return -a }, "sign": func(a float64) float64 { return oneIf(a > 0) - oneIf(a < 0) },
		"abs": math.Abs, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "sin": math.Sin, "cos": math.Cos, "tanh": math.Tanh}
	plainBinary = map[string]func(a, b float64) float64{
		"add": func(a, b float64) float64 { return a + b }, "sub": func(a, b float64) float64 { return a - b },
		"mul": func(a, b float64) float64 { return a * b }, "div": func(a, b float64) float64 { return a / b },
		"less": func(a, b float64) float64 { return oneIf(a < b) }, "less-or-equal": func(a, b float64) float64 { return oneIf(a <= b) },
		"equal": func(a, b float64) float64 { return oneIf(a == b) }, "pow": math.Pow, "atan2": math.Atan2}
)

// at returns state, control and adjoint. Every node's value is kept as a vector.
func (m plainModel) at(inputs []float64) (fields [3]float64) {
	var values [][]float64
	networkSize := 0
	for _, n := range m.Ansatz.Nodes {
		if n.Op == "network" {
			_, rest := plainNetwork(m.Theta, m.Hidden, make([]float64, len(n.Args)), n.Index)
			networkSize = len(m.Theta) - len(rest)
		}
	}
	for _, n := range m.Ansatz.Nodes {
		var args, value []float64
		for _, arg := range n.Args {
			args = append(args, values[arg][0])
		}
		switch n.Op {
		case "smooth", "piece":
			value = args
		case "constant":
			value = []float64{n.Value}
		case "input":
			value = inputs[n.Index:]
		case "select":
			value = args[1+int(oneIf(args[0] == 0)):]
		case "network":
			value, _ = plainNetwork(m.Theta, m.Hidden, args, n.Index)
		case "case-network":
			value, _ = plainNetwork(m.Theta[networkSize:], m.Hidden[:min(int(n.Value), len(m.Hidden))], args, n.Index)
		case "sources":
			value = m.Ansatz.Sources.at(m.Theta[len(m.Theta)-len(m.Ansatz.Sources.List):], args[0], args[1])
		case "harmonic":
			value = m.Ansatz.Harmonics[n.Index].at(args[0], args[1])
		case "output":
			value = values[n.Args[0]][n.Index:]
		default:
			if len(args) == 1 {
				value = []float64{plainUnary[n.Op](args[0])}
			} else {
				value = []float64{plainBinary[n.Op](args[0], args[1])}
			}
		}
		values = append(values, value)
	}
	for k, node := range m.Ansatz.Fields {
		fields[k] = values[node][0]
	}
	return fields
}

func plainNetwork(theta []float64, hidden []int, v []float64, outputs int) (values, rest []float64) {
	for layer, width := range append(slices.Clone(hidden), outputs) {
		next := slices.Clone(theta[width*len(v):][:width])
		for i := range next {
			for j := range v {
				next[i] += theta[i*len(v)+j] * v[j]
			}
			if layer < len(hidden) {
				next[i] = math.Tanh(next[i])
			}
		}
		v, theta = next, theta[width*(len(v)+1):]
	}
	return v, theta
}

type plainSources struct {
	Scale float64
	Pairs int
	List  []struct {
		Terms []struct {
			At, Drift                   plainPair
			Pair                        int
			Swapped                     bool
			Response, Pole, Decay, Core float64
		}
	}
}

func besselK(order, x float64) (sum float64) {
	for t := 0.05; t < 25; t += 0.1 {
		sum += 0.1 * math.Exp(-x*math.Cosh(t)) * math.Cosh(order*t)
	}
	return sum
}

func (all plainSources) at(theta []float64, a, b float64) []float64 {
	values := make([]float64, 2*all.Pairs+1)
	for k, source := range all.List {
		for _, t := range source.Terms {
			d1, d2 := (a-t.At[0])/all.Scale, (b-t.At[1])/all.Scale
			s, m, c := d1*d1+d2*d2+1e-14, t.Decay, t.Core*t.Core
			f0, f1 := -(1+m*m*s/4+m*m*m*m*s*s/64)*math.Log(s), (s/4+m*m*s*s/32)*math.Log(s)
			switch l := math.Log(s / c); {
			case c > 0 && s < c:
				f1 = s*(l-2)/4 + c/2
			case c > 0:
				f1 = -c * l / 4
			case m >= 2:
				f0, f1 = 2*besselK(0, m*math.Sqrt(s)), math.Sqrt(s)*besselK(1, m*math.Sqrt(s))/m
			}
			swap := int(oneIf(t.Swapped))
			values[2*t.Pair+swap] += theta[k] * t.Response * f1
			values[2*t.Pair+1-swap] += theta[k] * t.Pole * math.Exp(t.Drift[0]*d1+t.Drift[1]*d2) * f0
		}
	}
	return values
}

func (h plainHarmonics) at(a, b float64) (values []float64) {
	z := (complex(a, b) - h.Centre.z()) / complex(h.Scale, 0)
	var terms []complex128
	for power := 1 + 0i; len(terms) < h.Monomials; power *= z {
		terms = append(terms, power)
	}
	for _, p := range h.Poles {
		terms = append(terms, complex(p.Strength, 0)/(z-p.At.z()))
	}
	for _, hole := range h.Holes {
		terms = append(terms, complex(math.Log(cmplx.Abs(z-hole.z())), 0))
	}
	for _, branch := range h.Branches {
		m := (z - branch.From.z()) / (z - branch.To.z())
		for _, e := range branch.Exponents {
			if e == 0 {
				terms = append(terms, complex(0, cmplx.Phase(m)))
			} else {
				terms = append(terms, cmplx.Pow(m, complex(e, 0)))
			}
		}
	}
	for _, c := range h.Coefficients {
		sum := 0.0
		for j, term := range terms {
			sum += c[2*j]*real(term) + c[2*j+1]*imag(term)
		}
		values = append(values, sum)
	}
	return values
}

// checkAsDocumented evaluates a folder's model at the rows of its values.csv.
func checkAsDocumented(t *testing.T, folder string) {
	model, err := os.ReadFile(filepath.Join(folder, "model.json"))
	var file struct {
		Content struct {
			Problem struct{ Params, Duration string }
			Network plainModel
		}
	}
	if err != nil || json.Unmarshal(model, &file) != nil {
		t.Fatalf("%s has no model (%v)", folder, err)
	}
	text, _ := os.ReadFile(filepath.Join(folder, "values.csv"))
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%s has no values (%v)", folder, err)
	}
	var gap, size [3]float64
	for _, row := range rows[1:] {
		column := func(name string) float64 {
			v, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			if err != nil {
				t.Fatal(err)
			}
			return v
		}
		inputs := []float64{column("x1"), column("x2"), column("gamma"), math.NaN()}
		for param := range strings.SplitSeq(file.Content.Problem.Params, ",") {
			if name, _, ok := strings.Cut(param, "="); ok {
				inputs = append(inputs, column(strings.TrimSpace(name)))
			}
		}
		if file.Content.Problem.Duration != "" {
			inputs = append(inputs, column("t"))
		}
		got := file.Content.Network.at(inputs)
		for k, name := range []string{"state", "control", "adjoint"} {
			gap[k], size[k] = max(gap[k], math.Abs(got[k]-column(name))), max(size[k], math.Abs(column(name)))
		}
	}
	allowed := 1e-10
	if file.Content.Network.Ansatz.Sources.List != nil { // pinnoc's Bessel functions have ten decimals, and the sources cancel
		allowed = 1e-8
	}
	for k := range gap {
		if !(gap[k] <= allowed*size[k]) {
			t.Errorf("%s: field %d is off by %.1e of %.1e", folder, k, gap[k], size[k])
		}
	}
}

func TestExampleEvaluatesAsDocumented(t *testing.T) {
	text, err := os.ReadFile("docs/model.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(text), "```json")
	example, after, _ := strings.Cut(example, "```")
	var file struct{ Content struct{ Network plainModel } }
	if err := json.Unmarshal([]byte(example), &file); err != nil {
		t.Fatal(err)
	}
	got := file.Content.Network.at([]float64{0.25, 0.125})
	if want := fmt.Sprintf("at (0.25, 0.125) the state is %.5g, the control %.5g and the adjoint %.5g", got[0], got[1], got[2]); !strings.Contains(after, want) {
		t.Errorf("the page does not say that %s", want)
	}
}

func TestModelsEvaluateAsDocumented(t *testing.T) {
	saved, _ := filepath.Glob("testdata/models/*")
	if len(saved) == 0 {
		t.Fatal("no saved models")
	}
	// A new model has what those lack: a jump of g, a fixed parameter before one that varies, and more operations.
	u := newUser(t)
	u.write("at.csv", "x1,x2,a\n0.3,0.4,1.2\n0.9,0.05,2\n0.51,0.99,1\n")
	u.run(3, "PINN_DOMAIN=rect(0,1,0,1) PINN_PARAMS=z=2;a=1..2#b=3 PINN_TARGET=x2>0.3 PINN_BOUNDARY=(x1>0.5)+z*sin(a)*cos(a)+a^a "+
		"PINN_GAMMA=0.01 PINN_TOLERANCE=0.2 PINN_EPOCHS=1 PINN_NEWTON_STEPS=0 PINN_AT=at.csv")
	walled := newUser(t)
	walled.write("at.csv", "x1,x2\n0.3,0.4\n-0.9,-1\n-0.5,0.2\n")
	walled.run(3, "PINN_DIFFUSION=x1>0&&x2>0?5:1 PINN_WALLS=bottom:flux=u PINN_TARGET=1 PINN_TOLERANCE=0.01 PINN_NEWTON_STEPS=1 PINN_HIDDEN=4 PINN_AT=at.csv")
	for _, folder := range append(saved, u.path("out"), walled.path("out")) {
		checkAsDocumented(t, folder)
	}
}
