package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"strings"

	"github.com/kelseyhightower/envconfig"

	"pinnoc/internal/problem"
	"pinnoc/internal/train"
	"pinnoc/weights"
)

// Limits on settings.
const (
	MaxWidth        = 1024
	MaxDepth        = 16
	MaxPoints       = 2_000_000
	MaxGammaSamples = 1000
	MaxEpochs       = 10_000_000
	MaxNewtonSteps  = 100_000
	MaxMesh         = 2048
	MaxOrder        = 6
	MaxRuns         = 100
	MaxShards       = 10_000
)

const prefix = "PINN"

// variables is envconfig's specification. Each field decodes into a part of a Settings.
// The tags give the tasks that read the variable, and its default and meaning as the help shows them.
type variables struct {
	Task  choice[Task] `tasks:"solve baseline evaluate export experiment" usual:"solve" desc:"solve, baseline, evaluate, export or experiment" group:"The run"`
	Out   path         `tasks:"solve baseline evaluate export experiment" desc:"folder to write to; by default under results/"`
	At    path         `tasks:"solve baseline evaluate" desc:"CSV of points, and times, to evaluate at"`
	Model path         `tasks:"solve evaluate export" desc:"saved model to evaluate, export or start from"`

	Define optional `tasks:"solve baseline" usual:"none" desc:"named formulas: k=167; core=disc(0,0,0.1)" group:"The problem"`
	Gamma  text     `tasks:"solve baseline" usual:"1e-3" desc:"γ, or a range such as 1e-4..1"`
	Misfit deferred `tasks:"solve baseline" usual:"none" desc:"in place of γ: the rms misfit to choose it for"`
	Data   data     `tasks:"solve baseline" ignored:"true"` // a variable for each row of problem.Data
	Domain text     `tasks:"solve baseline" usual:"rect(-1,1,-1,1)" desc:"rect, disc or polygon; A - B cuts a hole"`
	Params optional `tasks:"solve baseline" usual:"none" desc:"inputs of a family: mu=0.5..3,top=1..5"`

	Tolerance number   `tasks:"solve baseline" usual:"1e-3" desc:"relative L² error to reach; 0: just train" group:"Accuracy"`
	TimeLimit duration `tasks:"solve baseline" usual:"15m" desc:"for the whole command; none with tolerance 0" split_words:"true"`
	Mesh      count    `tasks:"solve baseline" usual:"auto" desc:"baseline's cells along the longer side"`
	Order     count    `tasks:"solve baseline" usual:"auto" desc:"baseline's element order"`

	Preset         choice[string]          `tasks:"solve" desc:"a row of the paper's Table 3.1: 1a … 4d" group:"The method"`
	System         choice[train.System]    `tasks:"solve" usual:"balanced" desc:"balanced, or the paper's full or reduced"`
	Hidden         widths                  `tasks:"solve" usual:"auto" desc:"layer widths: 40,40,20"`
	Points         count                   `tasks:"solve" usual:"auto" desc:"interior points"`
	BoundaryPoints count                   `tasks:"solve" usual:"auto" desc:"boundary points of the full system" split_words:"true"`
	GammaSamples   count                   `tasks:"solve" usual:"auto" desc:"values of γ that a family trains on" split_words:"true"`
	Epochs         count                   `tasks:"solve" usual:"auto" desc:"Adam's epochs"`
	LearningRate   number                  `tasks:"solve" usual:"1e-3" desc:"Adam's step size" split_words:"true"`
	Precision      choice[train.Precision] `tasks:"solve" usual:"auto" desc:"float32 or float64, for Adam"`
	NewtonSteps    count                   `tasks:"solve" usual:"auto" desc:"Gauss–Newton steps after Adam" split_words:"true"`
	Seed           seed                    `tasks:"solve" usual:"1" desc:"the same seed gives the same bits"`
	Fuse           onOff                   `tasks:"solve evaluate" usual:"on" desc:"off: run the Gorgonia graph node by node; slow"`

	Weights         choice[weights.Name] `tasks:"solve" usual:"none" desc:"none, invdirichlet, relobralo or ntk" group:"Loss weights"`
	WeightsInterval count                `tasks:"solve" usual:"100" desc:"epochs between updates" split_words:"true"`
	WeightsAlpha    number               `tasks:"solve" usual:"by scheme" desc:"α, the share of the old weight kept" split_words:"true"`
	WeightsEpsilon  number               `tasks:"solve" usual:"by scheme" desc:"ε, added to denominators" split_words:"true"`
	WeightsTau      number               `tasks:"solve" usual:"1" desc:"τ, ReLoBRaLo's temperature" split_words:"true"`
	WeightsRho      number               `tasks:"solve" usual:"0.99" desc:"E[ρ], its chance of no lookback" split_words:"true"`

	Experiment choice[string] `tasks:"experiment" usual:"all" desc:"1 to 5, all or quick" group:"The paper's study"`
	Runs       count          `tasks:"experiment" usual:"10" desc:"repetitions of rows 2 and 3"`
	Shard      share          `tasks:"experiment" usual:"1/1" desc:"this process's share of the runs"`
}

// bind returns the variables that read and write s, each with the values that it allows.
func bind(s *Settings) *variables {
	p, m, w := &s.Problem, &s.Method, &s.Method.Weights
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	return &variables{
		Task: choice[Task]{&s.Task, []Task{Solve, Baseline, Evaluate, Export, Experiment}},
		Out:  path{&s.Out}, At: path{&s.At}, Model: path{&s.Model},

		Define: optional{&p.Define}, Gamma: text{&p.Gamma}, Misfit: deferred{&s.Misfit}, Data: data{p}, Domain: text{&p.Domain}, Params: optional{&p.Params},

		Tolerance: number{&s.Tolerance, 0, math.Nextafter(1, 0), "at least 0 and below 1, such as 1e-4"},
		TimeLimit: duration{&s.TimeLimit},
		Mesh:      count{&s.Mesh, 2, MaxMesh, new(0)},
		Order:     count{&s.Order, 1, MaxOrder, new(0)},

		Preset:         choice[string]{&s.Preset, presetIDs()},
		System:         choice[train.System]{&m.System, []train.System{train.Balanced, train.Full, train.Reduced}},
		Hidden:         widths{&m.Hidden},
		Points:         count{&m.Points, 1, MaxPoints, new(train.Automatic)},
		BoundaryPoints: count{&m.BoundaryPoints, 0, MaxPoints, new(train.Automatic)},
		GammaSamples:   count{&m.GammaSamples, 1, MaxGammaSamples, new(train.Automatic)},
		Epochs:         count{&m.Epochs, 0, MaxEpochs, new(train.Automatic)},
		LearningRate:   number{&m.LearningRate, tiny, huge, "above 0, such as 1e-3"},
		Precision:      choice[train.Precision]{&m.Precision, []train.Precision{"", train.Float32, train.Float64}},
		NewtonSteps:    count{&m.NewtonSteps, 0, MaxNewtonSteps, new(train.Automatic)},
		Seed:           seed{&m.Seed},
		Fuse:           onOff{&m.Unfused},

		Weights:         choice[weights.Name]{&w.Scheme, weights.Names()},
		WeightsInterval: count{&w.Interval, 1, MaxEpochs, nil},
		WeightsAlpha:    number{&w.Alpha, 0, 1, "from 0 to 1"},
		WeightsEpsilon:  number{&w.Epsilon, 0, 1, "from 0 to 1, such as 1e-7"},
		WeightsTau:      number{&w.Tau, tiny, huge, "above 0"},
		WeightsRho:      number{&w.Rho, 0, 1, "from 0 to 1"},

		Experiment: choice[string]{&s.Experiment, []string{"1", "2", "3", "4", "5", "all", "quick"}},
		Runs:       count{&s.Runs, 1, MaxRuns, nil},
		Shard:      share{&s.Shard},
	}
}

// variable describes one field of variables.
type variable struct {
	name, value           string
	tasks                 []string
	usual, meaning, group string // group is set on a group's first variable
}

var wordStart = regexp.MustCompile(`[A-Z]`)

// describe lists the variables in order, with the values that they have in s.
func describe(s Settings) (list []variable) {
	for field, value := range reflect.ValueOf(bind(&s)).Elem().Fields() {
		if rows, ok := value.Interface().(data); ok {
			list = append(list, rows.describe(strings.Fields(field.Tag.Get("tasks")))...)
			continue
		}
		list = append(list, variable{
			name:  prefix + strings.ToUpper(wordStart.ReplaceAllString(field.Name, "_$0")),
			value: fmt.Sprint(value),
			tasks: strings.Fields(field.Tag.Get("tasks")),
			usual: field.Tag.Get("usual"), meaning: field.Tag.Get("desc"), group: field.Tag.Get("group"),
		})
	}
	return list
}

// ProblemVariables names the variables that state the problem.
func ProblemVariables() (names []string) {
	group := ""
	for _, v := range describe(Default()) {
		if group = cmp.Or(v.group, group); group == "The problem" {
			names = append(names, v.name)
		}
	}
	return names
}

// data are the variables that the table of the problem's data defines.
type data struct{ to *problem.Statement }

func (d data) decode() (err error) {
	for _, row := range problem.Data() {
		var decoder envconfig.Decoder = text{row.Text(d.to)}
		if row.Default == "" || row.Role == problem.AsTarget {
			decoder = optional{row.Text(d.to)}
		}
		err = errors.Join(err, decoder.Decode(os.Getenv(row.Setting)))
		if *row.Text(d.to) == row.Default { // typed or not, a default is stored in one way
			*row.Text(d.to) = *row.Text(new(problem.Paper()))
		}
	}
	return err
}

func (d data) describe(tasks []string) (list []variable) {
	for _, row := range problem.Data() {
		usual := cmp.Or(row.Default, "none")
		value := cmp.Or(*row.Text(d.to), usual)
		if row.Role == problem.AsTarget && d.to.Target == "" {
			value = "none"
		}
		list = append(list, variable{name: row.Setting, value: value, tasks: tasks, usual: usual, meaning: row.Symbol + ": " + row.Meaning})
	}
	return list
}
