package experiment

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"pinnoc/internal/compute/network"
	"pinnoc/internal/config"
	"pinnoc/internal/task"
	"pinnoc/internal/train"
)

// run is one piece of work: a training, or with config.Baseline a finite element solve.
type run struct {
	name        string // in tables and legends; no part of its identity
	settings    config.Settings
	gammas      []float64 // where a family is judged; nil for the usual values
	diagnose    bool      // record each term's gradients
	interpolate bool      // finite elements take the target's nodal values
	timed       bool      // it has the machine to itself
}

func (r run) named(name string) run {
	r.name = name
	return r
}

// gamma is the run's fixed γ, or 0 for a family.
func (r run) gamma() float64 {
	gamma, _ := strconv.ParseFloat(r.settings.Problem.Gamma, 64)
	return gamma
}

// keptFormat is raised whenever what a result holds, how it is measured, or the
// baseline's numerics change. train.Numerics does the same for training.
const keptFormat = 3

// key names the run's folder. It covers all that can change the result, so a
// result from other settings or other numerics is never found.
func (r run) key() string {
	s := r.settings
	hash := sha256.Sum256(fmt.Appendln(nil, keptFormat, s.Task, identity(s), s.Tolerance, s.TimeLimit,
		s.Mesh, s.Order, r.gammas, r.diagnose, r.interpolate, r.timed))
	if s.Task == config.Baseline {
		return fmt.Sprintf("baseline-%x", hash[:8])
	}
	return fmt.Sprintf("%s-%s-%x", s.Method.System, s.Method.Weights.Scheme, hash[:8])
}

var identities = struct {
	sync.Mutex
	of map[string]string
}{of: map[string]string{}}

// identity remembers task.Identity, which reads the problem afresh: every curve and table asks for its runs' keys.
func identity(s config.Settings) string {
	typed := fmt.Sprintf("%#v %#v", s.Problem, s.Method)
	identities.Lock()
	defer identities.Unlock()
	if identities.of[typed] == "" {
		identities.of[typed] = task.Identity(s)
	}
	return identities.of[typed]
}

// cost is a rough forecast in seconds of one core, to order and share out the work.
func (r run) cost() float64 {
	m := r.settings.Method
	switch {
	case r.settings.Task == config.Baseline:
		return 0.05 + 1e-5*float64(r.settings.Mesh*r.settings.Mesh*r.settings.Order*r.settings.Order)
	case r.settings.Tolerance == 0:
		parameters := float64(network.Shape{Inputs: 2, Hidden: m.Hidden, Outputs: 2}.Size())
		points := float64((m.Points + max(m.BoundaryPoints, 0)) * max(m.GammaSamples, 1))
		epoch, step := 3.4e-10*parameters*points, 2e-10*parameters*parameters*points
		if m.System == train.Balanced {
			epoch *= 4 // in float64, with more inputs and outputs
		}
		return 0.05 + epoch*float64(max(m.Epochs, 0)) + step*float64(m.NewtonSteps)
	}
	fixed := 0.2 * math.Pow(r.settings.Tolerance, -0.3)
	if r.gamma() == 0 {
		return 10 * fixed
	}
	return fixed
}

// plan lists each run of the study once, the longest first, so that the short ones
// keep all cores busy to the end.
func (st study) plan() (plan []run) {
	for _, e := range st.experiments {
		plan = append(plan, e.runs(st.size)...)
	}
	plan = distinct(plan)
	slices.SortStableFunc(plan, func(a, b run) int { return cmp.Compare(b.cost(), a.cost()) })
	return plan
}

func distinct(runs []run) []run {
	seen := map[string]bool{}
	return slices.DeleteFunc(runs, func(r run) bool {
		key := r.key()
		again := seen[key]
		seen[key] = true
		return again
	})
}

// share deals each run to the shard with the least work so far, and returns one
// shard's. It looks at the plan alone, so shards agree without talking.
func share(plan []run, shard config.Shard) (mine []run) {
	work := make([]float64, min(shard.Count, len(plan)))
	for _, r := range plan {
		idlest := slices.Index(work, slices.Min(work))
		work[idlest] += r.cost()
		if idlest == shard.Index-1 {
			mine = append(mine, r)
		}
	}
	return mine
}
