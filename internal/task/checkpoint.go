package task

import (
	"pinnoc/internal/problem"
	"pinnoc/internal/store"
	"pinnoc/internal/train"
)

// A checkpoint is all that a run needs to go on.
type checkpoint struct {
	State *train.State `json:"state"`
	// A family's model that fails on reported cases is trained on with those among the stopping cases,
	// and is then reported on the next round of fresh ones.
	Round int            `json:"round"`
	Added []problem.Case `json:"added"`
	// Afresh is set if PINN_MODEL gave only the defaults, as its network does not fit this problem.
	Afresh bool `json:"afresh,omitempty"`
	// Report is set once all the run's files are written, and Asked is what it answers.
	Report *store.Report `json:"report"`
	Asked  question      `json:"asked"`
}

// A question is what may change from one sitting of a run to the next.
type question struct {
	Tolerance float64 `json:"tolerance"`
	Judging   string  `json:"judging"` // a hash of the mesh, the order and the cases to report
}

func (r *run) saveState(state *train.State) error {
	r.State, r.Report = state, nil
	return r.saveCheckpoint()
}

func (r *run) saveCheckpoint() error {
	return store.Save(r.folder.Path(store.CheckpointFile), "checkpoint", r.checkpoint)
}

func (r *run) question() question {
	return question{r.settings.Tolerance, hash(r.settings.Mesh, r.settings.Order, r.options.Cases)}
}

// settled reports whether an earlier sitting has answered this one's question, and its files are still there.
func (r *run) settled(files ...string) bool {
	if r.Report == nil || !r.folder.Has(store.ReportFile) {
		return false
	}
	if r.State.Status == train.Diverged {
		return true
	}
	for _, name := range append(files, store.ModelFile, store.HistoryFile) {
		if !r.folder.Has(name) {
			return false
		}
	}
	asked := r.question()
	if r.Report.Status == string(train.Converged) && asked.Tolerance > r.Asked.Tolerance {
		asked.Tolerance = r.Asked.Tolerance
	}
	return asked == r.Asked && (r.State.Status == train.Converged || r.State.Status == train.Finished)
}
