package task

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

// A storage is a run's folder, with its checkpoint. It sees to it that the best model reaches the disk,
// whatever becomes of the work that made it.
type storage struct {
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

func (s *storage) saveCheckpoint() error {
	s.Files = nil
	if s.Report != nil {
		s.Files = map[string]string{}
		for _, name := range append(pictures(s.problem), store.ReportFile, store.ModelFile, store.HistoryFile) {
			s.Files[name] = s.folder.Digest(name)
		}
	}
	return store.Save(s.folder.Path(store.CheckpointFile), "checkpoint", s.checkpoint)
}

// damaged lists the files of a complete run that are missing, or not as they were written.
func (s *storage) damaged() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if written := s.Files[name]; written != "" && s.folder.Digest(name) != written {
			names = append(names, name)
		}
	}
	return names
}

// isComplete reports whether the run has been judged by these criteria already, has these files too, and all are still sound.
func (s *storage) isComplete(asked criteria, files ...string) bool {
	if s.Report == nil || s.Criteria.Numerics != train.Numerics || len(s.damaged()) > 0 {
		return false
	}
	if len(s.Report.Cases) > 0 && s.Report.Cases[0].StateMinAt == nil { // it is from before there were readings
		return false
	}
	if s.State.Status == train.Diverged {
		return true
	}
	if slices.ContainsFunc(files, func(name string) bool { return s.Files[name] == "" }) {
		return false
	}
	if s.Report.Status == string(train.Converged) && asked.Tolerance > s.Criteria.Tolerance {
		asked.Tolerance = s.Criteria.Tolerance
	}
	asked.Queried = cmp.Or(asked.Queried, s.Criteria.Queried)
	return asked == s.Criteria && (s.State.Status == train.Converged || s.State.Status == train.Finished)
}

// saveModel writes the state's best model, unless that is done already, and removes the exports of an earlier one.
func (s *storage) saveModel(state *train.State) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if !state.HasModel() || slices.Equal(s.written, state.Best.Theta) {
		return nil
	}
	model := store.Model{Problem: s.problem.Statement, System: s.settings.Method.System, Network: state.Best}
	before := s.folder.Digest(store.ModelFile)
	if err := model.Save(s.folder.Path(store.ModelFile)); err != nil {
		return err
	}
	if s.folder.Digest(store.ModelFile) != before { // the run may end before it has exported this one
		_, _ = os.Remove(s.folder.Path(store.ONNXFile)), os.Remove(s.folder.Path(store.PageFile)) // there may be none
	}
	s.written = state.Best.Theta
	return nil
}

// saveState notes that the run is under way.
func (s *storage) saveState(state *train.State) (err error) {
	s.State, s.Report = state, nil
	s.latest.Store(state)
	if state.Status == train.Interrupted || state.Status == train.Missed { // time is short, so the model goes first
		err = s.saveModel(state)
	}
	return errors.Join(err, s.saveCheckpoint())
}
