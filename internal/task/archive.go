package task

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// An archive is a run's folder, with its checkpoint. It sees to it that the best model reaches the disk,
// whatever becomes of the work that made it.
type archive struct {
	checkpoint
	folder   *store.Folder
	settings config.Settings
	problem  *problem.Problem
	lost     bool // the checkpoint, which has been made up for

	// Training that was abandoned may still be under way while the model is saved.
	latest  atomic.Pointer[train.State]
	writing sync.Mutex
	written []float64 // the parameters in model.json
}

// A checkpoint is all that a run needs to go on.
type checkpoint struct {
	State *train.State `json:"state"`
	// A family's model that fails on reported cases is trained on with those among the stopping cases,
	// and is then reported on the next round of fresh ones.
	Round int            `json:"round"`
	Added []problem.Case `json:"added"`
	// Afresh is set if PINN_MODEL gave only the defaults, as its network does not fit this problem.
	Afresh bool `json:"afresh,omitempty"`
	// Report is set once all the run's files are written, and Criteria are those that it was judged by.
	Report   *store.Report `json:"report"`
	Criteria criteria      `json:"asked"`
	// Files are the digests of those files, by which damage is noticed.
	Files map[string]string `json:"files,omitempty"`
	// Owner repeats run.json, in case that is lost.
	Owner store.Owner `json:"owner,omitzero"`
}

// criteria are the settings by which a model is judged. Unlike the problem and the method, they may change when a run is resumed.
type criteria struct {
	Tolerance float64 `json:"tolerance"`
	Judging   string  `json:"judging"`            // a hash of the mesh, the order and the cases to report
	Numerics  int     `json:"numerics,omitempty"` // a later version does not take an earlier one's word
	Queried   string  `json:"queried,omitempty"`  // a hash of a family's cases in PINN_AT
}

func (a *archive) saveCheckpoint() error {
	a.Files = nil
	if a.Report != nil {
		a.Files = map[string]string{}
		for _, name := range append(pictures(a.problem), store.ReportFile, store.ModelFile, store.HistoryFile) {
			a.Files[name] = a.folder.Digest(name)
		}
	}
	return store.Save(a.folder.Path(store.CheckpointFile), "checkpoint", a.checkpoint)
}

// damaged lists the files of a complete run that are missing, or not as they were written.
func (a *archive) damaged() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(a.Files)) {
		if written := a.Files[name]; written != "" && a.folder.Digest(name) != written {
			names = append(names, name)
		}
	}
	return names
}

// isComplete reports whether the run has been judged by these criteria already, has these files too, and all are still sound.
func (a *archive) isComplete(asked criteria, files ...string) bool {
	if a.Report == nil || a.Criteria.Numerics != train.Numerics || len(a.damaged()) > 0 {
		return false
	}
	if a.State.Status == train.Diverged {
		return true
	}
	if slices.ContainsFunc(files, func(name string) bool { return a.Files[name] == "" }) {
		return false
	}
	if a.Report.Status == string(train.Converged) && asked.Tolerance > a.Criteria.Tolerance {
		asked.Tolerance = a.Criteria.Tolerance
	}
	asked.Queried = cmp.Or(asked.Queried, a.Criteria.Queried)
	return asked == a.Criteria && (a.State.Status == train.Converged || a.State.Status == train.Finished)
}

// saveModel writes the state's best model, unless that is done already.
func (a *archive) saveModel(state *train.State) error {
	a.writing.Lock()
	defer a.writing.Unlock()
	if !state.HasModel() || slices.Equal(a.written, state.Best.Theta) {
		return nil
	}
	model := store.Model{Problem: a.problem.Statement, System: a.settings.Method.System, Network: state.Best}
	if err := model.Save(a.folder.Path(store.ModelFile)); err != nil {
		return err
	}
	a.written = state.Best.Theta
	return nil
}

// saveState notes that the run is under way.
func (a *archive) saveState(state *train.State) (err error) {
	a.State, a.Report = state, nil
	a.latest.Store(state)
	if state.Status == train.Interrupted || state.Status == train.Missed { // time is short, so the model goes first
		err = a.saveModel(state)
	}
	return errors.Join(err, a.saveCheckpoint())
}
