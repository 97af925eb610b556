package task

import (
	"cmp"
	"maps"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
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
	// Files are the digests of those files, by which damage is noticed.
	Files map[string]string `json:"files,omitempty"`
	// Owner repeats run.json, in case that is lost.
	Owner store.Owner `json:"owner,omitzero"`
}

// A question is what may change from one sitting of a run to the next.
type question struct {
	Tolerance float64 `json:"tolerance"`
	Judging   string  `json:"judging"`            // a hash of the mesh, the order and the cases to report
	Numerics  int     `json:"numerics,omitempty"` // a later version does not take an earlier one's word
	Queried   string  `json:"queried,omitempty"`  // a hash of a family's cases in PINN_AT
}

func (r *run) saveCheckpoint() error {
	r.Files = nil
	if r.Report != nil {
		r.Files = map[string]string{}
		for _, name := range append(r.pictures(), store.ReportFile, store.ModelFile, store.HistoryFile) {
			r.Files[name] = r.folder.Digest(name)
		}
	}
	return store.Save(r.folder.Path(store.CheckpointFile), "checkpoint", r.checkpoint)
}

func (r *run) question() question {
	q := question{r.settings.Tolerance, hash(r.settings.Mesh, r.settings.Order, r.options.Cases), train.Numerics, ""}
	if cases := r.queriedCases(); cases != nil {
		q.Queried = hash(cases)
	}
	return q
}

// damaged lists the files of a complete run that are missing, or not as they were written.
func (r *run) damaged() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if written := r.Files[name]; written != "" && r.folder.Digest(name) != written {
			names = append(names, name)
		}
	}
	return names
}

// settled reports whether an earlier sitting has answered this one's question, with these files too, and all are still sound.
func (r *run) settled(files ...string) bool {
	if r.Report == nil || r.Asked.Numerics != train.Numerics || len(r.damaged()) > 0 {
		return false
	}
	if r.State.Status == train.Diverged {
		return true
	}
	if slices.ContainsFunc(files, func(name string) bool { return r.Files[name] == "" }) {
		return false
	}
	asked := r.question()
	if r.Report.Status == string(train.Converged) && asked.Tolerance > r.Asked.Tolerance {
		asked.Tolerance = r.Asked.Tolerance
	}
	asked.Queried = cmp.Or(asked.Queried, r.Asked.Queried)
	return asked == r.Asked && (r.State.Status == train.Converged || r.State.Status == train.Finished)
}

// stands reports whether all the stopping cases confirm that the model meets the tolerance.
func (r *run) stands(m graph.Model) (bool, error) {
	for _, reference := range r.references {
		comparison, err := reference.Compare(r.job.Pool, m)
		if err != nil || !reference.Confirms(comparison, r.settings.Tolerance) {
			return false, err
		}
	}
	return true, nil
}
