package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	if len(a.Report.Cases) > 0 && a.Report.Cases[0].StateMinAt == nil { // it is from before there were readings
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

// resumeIn claims the folder, and reads where its run stands.
func (a *archive) resumeIn(f *store.Folder, owner store.Owner) error {
	saved, unreadable := store.Load[checkpoint](f.Path(store.CheckpointFile), "checkpoint")
	held, _ := f.Owner() // Claim tells of a failure
	if held == (store.Owner{}) {
		held = saved.Owner
	}
	if a.settings.Model != "" && f.Result(store.ModelPath(a.settings.Model)) != "" {
		owner.Start = held.Start // to go on from the folder's own model is to resume its run, wherever that began
	}
	err := claim(f, owner, func() bool {
		return held == owner || held == (store.Owner{}) && reportsOn(f, a.settings) && a.ownModel(f) != nil
	})
	if err != nil {
		return err
	}
	switch {
	case errors.Is(unreadable, store.ErrNewer):
		return unreadable
	case unreadable == nil:
		a.checkpoint = saved
	default:
		a.State = a.recovered(f)
		a.lost = a.State != nil || !errors.Is(unreadable, fs.ErrNotExist)
	}
	a.Owner = owner
	a.latest.Store(a.State)
	return nil
}

// claim takes the folder for the owner. If its run.json is lost or damaged, its other files may show that it is the owner's.
func claim(f *store.Folder, owner store.Owner, shown func() bool) error {
	held, err := f.Owner()
	if held == (store.Owner{}) && !errors.Is(err, store.ErrNewer) && shown() {
		return f.SetOwner(owner)
	}
	return f.Claim(owner)
}

// lastReport returns what can be read of the folder's report.
func lastReport(dir string) store.Report {
	var report store.Report
	if data, err := os.ReadFile(filepath.Join(dir, store.ReportFile)); err != nil || json.Unmarshal(data, &report) != nil {
		return store.Report{}
	}
	return report
}

// reportsOn reports whether the folder's report is of a run with these settings, but for those that may change.
func reportsOn(f *store.Folder, s config.Settings) bool {
	then, now := lastReport(f.Dir).Settings, s.Environment()
	for _, name := range []string{"PINN_OUT", "PINN_AT", "PINN_TOLERANCE", "PINN_TIME_LIMIT", "PINN_MESH", "PINN_ORDER"} {
		delete(then, name)
		delete(now, name)
	}
	for name, usual := range config.Default().Environment() { // an older report does not name the settings that came later
		if _, named := then[name]; !named && now[name] == usual {
			delete(now, name)
		}
	}
	return len(then) > 0 && maps.Equal(then, now)
}

// ownModel returns the folder's model if it is sound, and solves this run's problem.
func (a *archive) ownModel(f *store.Folder) *store.Saved {
	model, err := store.LoadModel(f.Path(store.ModelFile))
	if err != nil || model.System != a.settings.Method.System || problemHash(model.Solves) != problemHash(a.problem) {
		return nil
	}
	return model
}

// recovered makes up for a lost checkpoint with the model, the report and the history. It is nil without a model.
func (a *archive) recovered(f *store.Folder) *train.State {
	model := a.ownModel(f)
	if model == nil {
		return nil
	}
	// The report has no checksum, so it gives counts, but no verdict: the model is judged again.
	report := lastReport(f.Dir)
	state := train.Recovered(model.Network, max(report.Epochs, 0), max(report.NewtonSteps, 0), min(max(report.Points, 0), config.MaxPoints))
	state.Seconds, state.AdamSeconds = report.Seconds.Training, report.MsPerEpoch*float64(report.Epochs)/1000
	state.History = readHistory(f.Path(store.HistoryFile))
	return state
}
