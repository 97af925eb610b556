package experiment

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"pinnoc/internal/config"
	"pinnoc/internal/measure"
	"pinnoc/internal/train"
	"pinnoc/weights"
)

func TestThePlanHoldsTable31Once(t *testing.T) {
	planned := study{size: paperSize(10), experiments: experiments}.plan()
	for _, row := range []struct {
		id     string
		gammas []string
		seeds  uint64
	}{
		{"1a", nil, 1}, {"1b", nil, 1}, {"1c", nil, 1}, {"1d", nil, 1}, {"2", strings.Fields("1e-5 1e-4 1e-3 1e-2 0.1 1"), 10},
		{"3a", nil, 10}, {"3b", nil, 10}, {"3c", nil, 10}, {"4a", nil, 1}, {"4c", nil, 1},
		{"4b", strings.Fields("1e-4 1e-3 1e-2 0.1 1"), 1}, {"4d", strings.Fields("1e-4 1e-3 1e-2 0.1 1"), 1},
	} {
		want, err := config.Preset(row.id)
		if err != nil {
			t.Fatal(err)
		}
		if row.gammas == nil {
			row.gammas = []string{want.Problem.Gamma}
		}
		for _, want.Problem.Gamma = range row.gammas {
			for want.Method.Seed = 1; want.Method.Seed <= row.seeds; want.Method.Seed++ {
				found := 0
				for _, r := range planned {
					if !r.timed && r.gamma() == (run{settings: want}).gamma() && r.settings.Problem.Target == want.Problem.Target &&
						reflect.DeepEqual(r.settings.Method, want.Method) {
						found++
					}
				}
				if found != 1 {
					t.Errorf("row %s, γ = %s, seed %d is planned %d times", row.id, want.Problem.Gamma, want.Method.Seed, found)
				}
			}
		}
	}
	if planned[0].settings.Method.Epochs != 30_000 || planned[1].settings.Method.Epochs != 30_000 {
		t.Error("the two families do not start first")
	}
}

func TestShardsPartTheWorkEvenly(t *testing.T) {
	plan := study{size: paperSize(10), experiments: experiments[:3]}.plan()
	for _, count := range []int{1, 2, 7, 1000} {
		var all []run
		var work []float64
		for i := range count {
			mine := share(plan, config.Shard{Index: i + 1, Count: count})
			all, work = append(all, mine...), append(work, floats.Sum(collect(mine, run.cost)))
		}
		if len(all) != len(plan) || len(distinct(all)) != len(plan) || slices.Max(work)-slices.Min(work) > plan[0].cost() {
			t.Errorf("%d shards do %d of %d runs, with costs from %g to %g", count, len(all), len(plan), slices.Min(work), slices.Max(work))
		}
	}
}

func TestAllThatChangesAResultChangesItsKey(t *testing.T) {
	changes := []func(*run){
		func(*run) {},
		func(r *run) { r.settings.Problem.Target = "3" },
		func(r *run) { r.settings.Method.Seed++ },
		func(r *run) { r.settings.Method.Epochs++ },
		func(r *run) { r.settings.Method.Weights.PrintedShift = true },
		func(r *run) { r.settings.Method.Without.Layers = true },
		func(r *run) { r.settings.Tolerance = 0.1 },
		func(r *run) { r.settings.Mesh++ },
		func(r *run) { r.settings.Order++ },
		func(r *run) { r.gammas = []float64{1} },
		func(r *run) { r.diagnose = true },
		func(r *run) { r.interpolate = true },
		func(r *run) { r.timed = true },
	}
	runs := collect(changes, func(change func(*run)) run {
		r := paperSize(1).row("3a")
		change(&r)
		return r
	})
	if n := len(distinct(runs)); n != len(changes) {
		t.Errorf("%d different runs have %d keys", len(changes), n)
	}
}

func TestTheQuickStudyStaysOutOfCommittedResults(t *testing.T) {
	s := config.Default()
	s.Experiment = "quick"
	st, err := newStudy(s)
	ignored := filepath.Join("results", "runs") + string(filepath.Separator)
	if err != nil || !strings.HasPrefix(st.out, ignored) || !strings.HasPrefix(st.kept, ignored) {
		t.Errorf("it writes to %s and %s (%v)", st.out, st.kept, err)
	}
}

func TestVerdictsFollowTheNumbers(t *testing.T) {
	// In the paper's world its claims on the schemes hold. Where ReLoBRaLo alone works, none does.
	z := paperSize(3)
	for _, asInThePaper := range []bool{true, false} {
		s := &sheet{size: z, out: t.TempDir(), results: map[string]result{}}
		for _, r := range z.schemeRuns() {
			scheme, constant := r.settings.Method.Weights.Scheme, r.settings.Problem.Target == "3"
			good := (scheme == weights.NTK || scheme == weights.InverseDirichlet) && r.gamma() > 1e-5 || constant && scheme == weights.ReLoBRaLo
			if !asInThePaper {
				good = scheme == weights.ReLoBRaLo && !constant || r.settings.Method.LearningRate == 1e-2
			}
			e := measure.Norms{L2: 0.5 + 0.01*float64(r.settings.Method.Seed), Max: 0.6}
			if good {
				e = measure.Norms{L2: 0.02, Max: 0.1}
			}
			s.results[r.key()] = result{Status: train.Finished, Cases: []judged{{r.gamma(), measure.Errors{State: e, Control: e, Adjoint: e}}}}
		}
		reportSchemes(s)
		if s.err != nil || len(s.claims) == 0 {
			t.Fatalf("%d claims, %v", len(s.claims), s.err)
		}
		for _, c := range s.claims {
			if c.Holds != asInThePaper {
				t.Errorf("%q has the verdict %v from %s", c.Says, c.Holds, c.Measured)
			}
		}
	}
}

func TestWallTimeCountsOverlapsOnceAndPausesNot(t *testing.T) {
	during := func(from, to int64) result { return result{Start: time.Unix(from, 0), End: time.Unix(to, 0)} }
	if got := wallTime([]result{during(100, 105), during(2, 4), during(0, 10), during(8, 12)}); got != 17*time.Second {
		t.Errorf("got %v, want 17s", got)
	}
}

func TestBrief(t *testing.T) {
	for v, want := range map[float64]string{0.031: "0.031", 1e-3: "1e-3", 2.46e-11: "2.5e-11", 99.7: "1e2", 12.3: "12", 3.2e10: "3.2e10", math.Inf(1): "diverged"} {
		if got := brief(v); got != want {
			t.Errorf("brief(%g) = %s, want %s", v, got, want)
		}
	}
}

// With no tolerance there is no time limit, so a run that may grow has no bound on its cost.
func TestEveryTrainingIsBounded(t *testing.T) {
	for _, r := range (study{size: paperSize(1), experiments: experiments}).plan() {
		m := r.settings.Method
		if r.settings.Task != config.Baseline && r.settings.Tolerance == 0 && (m.Hidden == nil || m.Points == train.Automatic) {
			t.Errorf("%q may grow its network or its points", r.name)
		}
	}
}
