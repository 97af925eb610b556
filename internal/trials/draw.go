package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/config"
	"pinnoc/internal/measure/exact"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/trials/sweep"
)

// A draw's fields are compared at so many points, of which the peer takes the first few.
const drawPoints, peerPoints = 40_000, 1000

// truthLimit is longer than a run's: a finer solution that is cut short may be the coarser of the two.
const truthLimit = 5 * sweepLimit

// A draw is a problem of the sweep, with the finite elements' solution of one random case.
type draw struct {
	lab
	sweep.Problem
	number   int
	settings settings
	instance *problem.Instance
	params   map[string]float64 // and γ
	points   []geometry.Point   // in the domain and then, if the control acts on walls, as many on those
	truth    result
	err      error
}

// prepare leaves the problem's file under results/runs.
func (d *draw) prepare() {
	folder := must(filepath.Abs(filepath.Join("results", "runs", "sweep")))
	path := filepath.Join(must(folder, os.MkdirAll(folder, 0o755)), fmt.Sprint(d.number))
	for name, t := range d.Files {
		d.Settings[name] = path + ".csv"
		must(0, os.WriteFile(d.Settings[name], must(os.ReadFile(d.csv(t.Names, t.Columns...))), 0o644))
	}
	maps.DeleteFunc(d.Settings, func(_, text string) bool { return text == "" })
	defer keep(path+".env", d.Settings)
	at, err := d.somewhere()
	if d.err = err; err != nil {
		return
	}
	elements := func(tolerance float64) (result, error) {
		d.settings = settings(d.Settings).with(settings{"at": at, "time_limit": cmp.Or(os.Getenv("LIMIT"), sweepLimit.String())})
		return d.run(d.settings.with(onOneCore).with(settings{"task": "baseline", "tolerance": fmt.Sprint(tolerance), "time_limit": truthLimit.String()}))
	}
	if d.Restrained() {
		if d.truth, d.err = elements(0.01); d.err != nil {
			return
		}
		_, control, adjoint := d.truth.values()
		d.Restrain(floats.Norm(control, math.Inf(1)), floats.Norm(adjoint, math.Inf(1)))
	}
	finer := 300.0
	if d.instance.Evolution != nil {
		finer = 30
	}
	d.truth, d.err = elements(config.Default().Tolerance / finer)
}

// somewhere writes random points of one random case.
func (d *draw) somewhere() (path string, err error) {
	s, rng := maps.Clone(settings(d.Settings)), rand.New(rand.NewPCG(0, ^uint64(d.number))) // no stream of a problem, whose sensors would lie on the points
	for name := range d.Files {                                                             // which move no wall
		delete(s, name)
		s["target"] = "zero + rise"
	}
	p, err := problem.New(s.statement())
	if err != nil {
		return "", err
	}
	unit := make([]float64, p.NumVarying())
	for k := range unit {
		unit[k] = rng.Float64()
	}
	c := p.CaseAt(unit)
	d.instance, d.params, d.points = p.At(c), map[string]float64{"gamma": c.Gamma}, recipe.Uniform(p.Domain, drawPoints, rng)
	for k, param := range p.Params {
		d.params[param.Name] = c.Params[k]
	}
	d.points = append(d.points, onControlledWalls(p, drawPoints, rng)...)
	names, columns := []string{"x1", "x2", "t"}, make([][]float64, 3)
	for _, x := range d.points {
		columns[0], columns[1], columns[2] = append(columns[0], x.X1), append(columns[1], x.X2), append(columns[2], p.Duration*rng.Float64())
	}
	for _, name := range slices.Sorted(maps.Keys(d.params)) {
		names, columns = append(names, name), append(columns, slices.Repeat([]float64{d.params[name]}, len(d.points)))
	}
	return d.csv(names, columns...), nil
}

// onControlledWalls returns about n points, uniform by length.
func onControlledWalls(p *problem.Problem, n int, rng *rand.Rand) (points []geometry.Point) {
	var arcs []geometry.Arc
	for _, s := range p.Stretches {
		if p.Conditions[s.Condition].Controlled() {
			arcs = append(arcs, p.Arc(s))
		}
	}
	for _, arc := range arcs {
		for range int(float64(n) * arc.Length() / geometry.Length(arcs)) {
			points = append(points, arc.At(rng.Float64()))
		}
	}
	return points
}

// level is what the state's error is not relative to.
func (d *draw) level(state []float64) float64 {
	if d.instance.HasFlux() || d.instance.Evolution != nil {
		return stat.Mean(state, nil)
	}
	return d.instance.BaseState()
}

// judge runs a task, and compares what it claims with the finer solution.
func (d *draw) judge(more settings) (result, verdict) {
	if d.err != nil {
		return d.truth, failure(d.truth, d.err)
	}
	r, err := d.run(d.settings.with(more))
	if err != nil {
		return r, failure(r, err)
	}
	v, c := verdict{outcome: missed, cpu: r.cpu}, claim{}
	if r.exit == 0 {
		v.outcome, c.tolerance = converged, new(config.Default().Tolerance)
	}
	switch {
	case !d.truth.hasValues():
		v.remark(broken, "no finer solution: %s", d.truth.Reason)
		return r, v
	case r.exit == exitMissed && !r.hasValues():
		v.remark(missed, "no answer: %s", r.Reason)
		return r, v
	}
	state, control := r.fields()
	trueState, trueControl := d.truth.fields()
	acts := 0
	if len(control) > drawPoints {
		acts = drawPoints
	}
	e := exact.Errors{State: relative(state[:drawPoints], trueState[:drawPoints], d.level(trueState[:drawPoints]))}
	if floats.Norm(trueControl, 2) > 0 { // a control that vanishes has no relative error
		e.Control = relative(control[acts:], trueControl[acts:], 0)
	}
	v.checkErrors(c, e)
	return r, v
}

func (d *draw) print(task string, r result, v verdict) {
	fmt.Printf("%2d %-8s %-9s error %.1e %5.1f s %4.0f MB %s %q\n", d.number, task, v.outcome, v.worst, r.wall, r.megabytes, d.Features, v.remarks)
}

func (d *draw) judgeSolve() verdict {
	r, v := d.judge(nil)
	d.print("solve", r, v)
	return v
}

func (d *draw) judgeBaseline() verdict {
	r, v := d.judge(onOneCore.with(settings{"task": "baseline"}))
	if v.outcome == converged {
		d.checkByPeer(r, &v)
	}
	d.print("baseline", r, v)
	return v
}

// checkByPeer compares a solution with that of FEniCSx, which reads the settings by itself, if it can solve the problem.
func (d *draw) checkByPeer(r result, v *verdict) {
	question := struct {
		Settings         map[string]string
		Params           map[string]float64
		Points, Singular []geometry.Point
	}{Settings: d.Settings, Params: d.params, Points: d.points[:peerPoints]}
	for _, j := range d.instance.Junctions() {
		question.Singular = append(question.Singular, j.At)
	}
	cmd := peer("statement.py")
	cmd.Stdin = bytes.NewReader(must(json.Marshal(question)))
	var answer struct {
		Declined       string
		State, Adjoint []float64
		Objective      float64
	}
	must(0, json.Unmarshal(must(cmd.Output()), &answer))
	if answer.Declined != "" {
		v.remark(v.outcome, "no peer: %s", answer.Declined)
		return
	}
	state, _, adjoint := r.values()
	distance := max(relative(state[:peerPoints], answer.State, d.level(answer.State)), math.Abs(r.Cases[0].Objective/answer.Objective-1))
	if answer.Adjoint != nil {
		distance = max(distance, relative(adjoint[:peerPoints], answer.Adjoint, 0))
	}
	if !(distance <= config.Default().Tolerance) {
		v.outcome = wrong
	}
	v.remark(v.outcome, "%.1e from FEniCSx", distance)
}
