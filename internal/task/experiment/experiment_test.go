package experiment

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
)

// tiny has every run of the quick study, with the least work that still updates
// weights more than once.
func tiny(t *testing.T) study {
	z := quickSize(2)
	z.fewerEpochs, z.fewerPoints, z.narrower, z.fewerGammas, z.coarser, z.perDecade, z.steps = 80, 16, 5, 10, 8, 1, 2
	z.solver = func(s *config.Settings) {
		s.Tolerance, s.Mesh, s.Order = 0, 8, 2
		s.Method.Hidden, s.Method.Points, s.Method.Epochs, s.Method.NewtonSteps = []int{4, 4}, 128, 5, 2
	}
	out := t.TempDir()
	return study{z, experiments, out, filepath.Join(out, "runs")}
}

var whole = config.Shard{Index: 1, Count: 1}

func finish(t *testing.T, st study, shard config.Shard) string {
	var stdout bytes.Buffer
	if err := st.run(t.Context(), shard, &stdout, io.Discard); err != nil {
		t.Error(err)
	}
	return stdout.String()
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// tables returns the study's CSV files without their timings, and its claims.
func tables(t *testing.T, st study) map[string]table {
	all := map[string]table{}
	files, _ := filepath.Glob(filepath.Join(st.out, "*.csv"))
	for _, file := range files {
		rows, err := csv.NewReader(strings.NewReader(read(t, file))).ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("%s has %d rows: %v", file, len(rows), err)
		}
		if k := slices.Index(rows[0], "seconds"); k >= 0 {
			for _, row := range rows {
				row[k] = ""
			}
		}
		all[filepath.Base(file)] = rows
	}
	sum, err := store.Load[summary](filepath.Join(st.out, summaryFile), summaryKind)
	if err != nil {
		t.Fatal(err)
	}
	for _, number := range sum.numbers() {
		all["claims"] = append(all["claims"], collect(sum.Sections[number].Claims, func(c claim) string { return fmt.Sprint(c.Source, c.Says, c.Criterion, c.Measured, c.verdict()) }))
	}
	return all
}

func expectTables(t *testing.T, st study, want map[string]table) {
	got := tables(t, st)
	for name := range want {
		if !reflect.DeepEqual(got[name], want[name]) {
			t.Errorf("%s differs from the straight study's", name)
		}
	}
}

func TestStudy(t *testing.T) {
	straight := tiny(t)
	finish(t, straight, whole)
	if t.Failed() {
		return
	}
	want, plan := tables(t, straight), straight.plan()

	t.Run("every figure is shown, with its numbers", func(t *testing.T) {
		readme := read(t, straight.out, readmeFile)
		for _, number := range strings.Fields("2.1 2.2 3.1 3.2 3.3 3.4 3.5 3.6 3.7 5.1 5.2 5.3 5.4") {
			files, _ := filepath.Glob(filepath.Join(straight.out, "figure-"+number+"-*.png"))
			if len(files) != 1 {
				t.Fatalf("figure %s: found %v", number, files)
			}
			name := strings.TrimSuffix(filepath.Base(files[0]), ".png")
			if !strings.Contains(readme, "("+name+".png)") || (want[name+".csv"] == nil) != (number == "2.2") {
				t.Errorf("%s is not in the README, or lacks its table", name)
			}
		}
	})

	t.Run("a diverged run is recorded", func(t *testing.T) {
		key := straight.size.overflowRuns()[1].key()
		if !slices.ContainsFunc(want["experiment-4-runs.csv"], func(row []string) bool { return row[0] == key && slices.Contains(row, "diverged") }) {
			t.Errorf("%s is not listed as diverged", key)
		}
	})

	t.Run("interrupted and resumed", func(t *testing.T) {
		st := tiny(t)
		for _, started := range []int{2, len(plan) / 4, len(plan) / 2} {
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
					if folders, _ := os.ReadDir(st.kept); len(folders) >= started {
						cancel()
					}
				}
			}()
			if err := st.run(ctx, whole, io.Discard, io.Discard); !errors.Is(err, context.Canceled) {
				t.Fatalf("after %d runs: got %v, want an interruption", started, err)
			}
			cancel()
		}
		// A result that was damaged on disk is made again.
		if err := os.WriteFile(filepath.Join(st.folder(plan[len(plan)/8]), resultFile), []byte("{"), 0o666); err != nil && !errors.Is(err, os.ErrNotExist) {
			t.Fatal(err)
		}
		finish(t, st, whole)
		expectTables(t, st, want)
	})

	t.Run("sharded", func(t *testing.T) {
		st := tiny(t)
		var shards sync.WaitGroup
		for i := range 3 {
			shards.Go(func() { finish(t, st, config.Shard{Index: i + 1, Count: 3}) })
		}
		shards.Wait()
		if said := finish(t, st, whole); !strings.Contains(said, " 0 done now") {
			t.Errorf("drawing after the shards said %q", said)
		}
		expectTables(t, st, want)
	})

	t.Run("one experiment leaves the others' sections, and trains nothing", func(t *testing.T) {
		before, st := read(t, straight.out, readmeFile), straight
		st.experiments = experiments[2:3]
		for _, r := range plan { // as in a fresh clone, the others' runs are not at hand
			if !slices.ContainsFunc(st.size.schemeRuns(), func(own run) bool { return own.key() == r.key() }) {
				if err := os.RemoveAll(st.folder(r)); err != nil {
					t.Fatal(err)
				}
			}
		}
		if said := finish(t, st, whole); !strings.Contains(said, " 0 done now") || read(t, st.out, readmeFile) != before {
			t.Errorf("the README changed, or runs were repeated: %s", said)
		}
	})
}
