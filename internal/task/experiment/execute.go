package experiment

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"pinnoc/internal/config"
	"pinnoc/internal/output/progress"
)

// execute does the shard's runs that are not yet kept, one core each, and returns
// how many it did. Timed runs come last, one at a time on all cores. They fall to
// whichever shard finds all other runs done, so that none is beside them, and all
// are timed on one machine.
func (st study) execute(ctx context.Context, plan []run, shard config.Shard, stderr io.Writer) (int, error) {
	if err := os.MkdirAll(st.kept, 0o777); err != nil {
		return 0, fmt.Errorf("the study needs a folder that it can write in; set PINN_OUT to one: %w", err)
	}
	pooled := slices.DeleteFunc(slices.Clone(plan), func(r run) bool { return r.timed })
	timed := slices.DeleteFunc(slices.Clone(plan), func(r run) bool { return !r.timed })
	mine, cores := st.pending(share(pooled, shard)), runtime.GOMAXPROCS(0)

	m := &meter{bar: progress.New(stderr)}
	defer m.bar.Close()
	m.expect(mine)
	if shard.Count == 1 {
		m.expect(st.pending(timed))
	}
	if err := st.drain(ctx, mine, cores, 1, m); err != nil || len(st.pending(pooled)) > 0 {
		return m.runsDone, err
	}

	lock := flock.New(filepath.Join(st.kept, "timed.lock"))
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return m.runsDone, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Close() }() // the system releases it in any case
	if timed = st.pending(timed); shard.Count > 1 {
		m.expect(timed)
	}
	err := st.drain(ctx, timed, 1, cores, m)
	return m.runsDone, err
}

// drain does the runs in order, so many at once, and stops all at the first error.
func (st study) drain(ctx context.Context, runs []run, atOnce, workers int, m *meter) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, r := range runs {
		group.Go(func() error {
			if running.Err() != nil {
				return nil
			}
			advance := m.follow(r)
			if err := st.do(running, r, workers, advance); err != nil {
				return fmt.Errorf("run %s: %w", st.folder(r), err)
			}
			advance(1)
			return nil
		})
	}
	err := group.Wait()
	return cmp.Or(context.Cause(ctx), err)
}

// meter adds the progress of all runs, by their forecast cost, into one bar.
type meter struct {
	bar            *progress.Bar
	mu             sync.Mutex
	runs, runsDone int
	cost, costDone float64
}

func (m *meter) expect(runs []run) {
	for _, r := range runs {
		m.runs, m.cost = m.runs+1, m.cost+r.cost()
	}
}

// follow returns the function by which a run reports its fraction done; 1 ends it.
func (m *meter) follow(r run) func(float64) {
	cost, reported := r.cost(), 0.0
	return func(fraction float64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if fraction <= reported {
			return
		}
		if fraction == 1 {
			m.runsDone++
		}
		m.costDone, reported = m.costDone+cost*(fraction-reported), fraction
		done := m.costDone / m.cost
		if m.runsDone == m.runs {
			done = 1
		}
		m.bar.Set(done, fmt.Sprintf("%d of %d runs done", m.runsDone, m.runs))
	}
}
