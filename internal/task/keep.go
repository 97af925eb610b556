package task

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

// A keeper sees to it that the best model reaches the disk, whatever becomes of the work that made it.
type keeper struct {
	latest  atomic.Pointer[train.State]
	writing sync.Mutex
	written []float64 // the parameters in the file
	warning sync.Once
}

// saveState is called by training. Its failures are not errors, since the run can succeed without a checkpoint.
func (r *run) saveState(state *train.State) error {
	r.State, r.Report = state, nil
	r.kept.latest.Store(state)
	if state.Status != "" {
		r.fem.bar.Phase("judging the model and writing its files")
	}
	var err error
	if state.Status == train.Interrupted || state.Status == train.Missed { // time is short, so the model goes first
		err = r.keepModel(state)
	}
	if err = errors.Join(err, r.saveCheckpoint()); err != nil && state.Status == "" {
		r.kept.warning.Do(func() { r.fem.bar.Note(fmt.Sprintf("pinnoc: %v; training goes on", err)) })
	}
	return nil
}

// keepModel writes the state's best model, unless that is done already.
func (r *run) keepModel(state *train.State) error {
	r.kept.writing.Lock()
	defer r.kept.writing.Unlock()
	if len(state.Best.Theta) == 0 || slices.Equal(r.kept.written, state.Best.Theta) {
		return nil
	}
	model := store.Model{Problem: r.problem.Statement, System: r.settings.Method.System, Network: state.Best}
	if err := model.Save(r.folder.Path(store.ModelFile)); err != nil {
		return err
	}
	r.kept.written = state.Best.Theta
	return nil
}

// conclude writes the report, and then notes in the checkpoint that the run's files are complete.
func (r *run) conclude() error {
	if err := r.writeReport(r.Report, r.State); err != nil || r.Report.Status == string(train.Interrupted) {
		return err
	}
	r.Asked = r.question()
	return r.saveCheckpoint()
}

func (r *run) writeReport(report *store.Report, state *train.State) error {
	report.Seconds = store.Seconds{Training: state.Seconds, Baseline: r.fem.spent(), Total: since(r.started)}
	return store.WriteReport(r.folder.Path(store.ReportFile), *report)
}
