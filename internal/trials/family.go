package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"pinnoc/internal/measure"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// A family's true error is the worst in so many random cases and the corners, each by so many random points.
const freshCases, truthPoints = 200, 2000

// A family is run in a lab, and judged by finite elements at a thirtieth of its last tolerance.
type family struct {
	lab
	name     string
	goals    []goal
	settings settings
	problem  *problem.Problem
	fresh    []problem.Case
	points   []geometry.Point
}

func (l lab) family(name string, goals []goal, s settings) *family {
	f, rng := &family{lab: l, name: name, goals: goals, settings: s, problem: must(problem.New(s.statement()))}, rand.New(rand.NewPCG(1, 1))
	for range freshCases {
		unit := make([]float64, f.problem.NumVarying())
		for k := range unit {
			unit[k] = rng.Float64()
		}
		f.fresh = append(f.fresh, f.problem.CaseAt(unit))
	}
	f.points = recipe.Uniform(f.problem.Domain, truthPoints, rng)
	return f
}

func (f *family) to(tolerance float64) settings {
	return f.settings.with(settings{"tolerance": fmt.Sprint(tolerance)})
}

// An answer is the fields in some cases, each at the first of the family's points, with the seconds that the command took.
type answer struct {
	State, Control [][]float64
	Seconds        float64
}

// ask runs the program for so many points of each case.
func (f *family) ask(s settings, cases []problem.Case, points int) answer {
	names := []string{"x1", "x2", "gamma"}
	for _, param := range f.problem.Params {
		names = append(names, param.Name)
	}
	columns := make([][]float64, len(names))
	for _, c := range cases {
		for _, x := range f.points[:points] {
			for k, v := range append([]float64{x.X1, x.X2, c.Gamma}, c.Params...) {
				columns[k] = append(columns[k], v)
			}
		}
	}
	at := f.csv(names, columns...)
	r := must(f.run(s.with(settings{"at": at})))
	state, control := r.fields()
	must(0, cmp.Or(os.RemoveAll(r.dir), os.Remove(at)))
	return answer{slices.Collect(slices.Chunk(state, points)), slices.Collect(slices.Chunk(control, points)), r.wall}
}

func (f *family) byElements(tolerance float64) settings {
	return f.to(tolerance).with(settings{"task": "baseline", "time_limit": "1h"})
}

// solutions is ask for the finite elements' answer, which is kept from one bench to the next.
func (f *family) solutions(tolerance float64, cases []problem.Case, points int) (a answer) {
	s := f.byElements(tolerance)
	path := cached(fmt.Sprintf("%s-%.8x", f.name, sha256.Sum256(fmt.Append(nil, s, cases, f.points[:points]))))
	if file, err := os.Open(path); err == nil {
		must(0, cmp.Or(gob.NewDecoder(file).Decode(&a), file.Close()))
		return a
	}
	a = f.ask(s, cases, points)
	must(0, store.WriteFile(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(a) }))
	return a
}

func cached(name string) string {
	dir := filepath.Join(must(os.UserCacheDir()), "pinnoc-bench")
	return filepath.Join(must(dir, os.MkdirAll(dir, 0o755)), name)
}

// truth has the fresh cases first.
func (f *family) truth() ([]problem.Case, answer) {
	cases := slices.Concat(f.fresh, measure.Corners(f.problem))
	return cases, f.solutions(f.goals[len(f.goals)-1].tolerance/30, cases, truthPoints)
}

// trueError is that of a run's model.
func (f *family) trueError(r result) float64 {
	cases, _ := f.truth()
	return f.worstError(f.ask(settings{"task": "evaluate", "model": r.dir}, cases, truthPoints))
}

// worstError takes an answer for the first cases and points of the truth. The fixed walls of these families are all at 0.
func (f *family) worstError(a answer) (worst float64) {
	_, truth := f.truth()
	for i, y := range a.State {
		state, control, offset := truth.State[i][:len(y)], truth.Control[i][:len(y)], 0.0
		if f.problem.HasFlux() {
			offset = stat.Mean(state, nil)
		}
		worst = max(worst, relative(y, state, offset), relative(a.Control[i], control, 0))
	}
	return worst
}
