package task

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/train"
)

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
func lastReport(f *store.Folder) store.Report {
	var report store.Report
	if data, err := os.ReadFile(f.Path(store.ReportFile)); err != nil || json.Unmarshal(data, &report) != nil {
		return store.Report{}
	}
	return report
}

// reportsOn reports whether the folder's report is of a run with these settings, but for those that may change.
func reportsOn(f *store.Folder, s config.Settings) bool {
	then, now := lastReport(f).Settings, s.Environment()
	for _, name := range []string{"PINN_OUT", "PINN_AT", "PINN_TOLERANCE", "PINN_TIME_LIMIT", "PINN_MESH", "PINN_ORDER"} {
		delete(then, name)
		delete(now, name)
	}
	for _, d := range problem.Data() { // an older report does not name the data that came later
		if _, named := then[d.Setting]; !named && now[d.Setting] == d.Default {
			delete(now, d.Setting)
		}
	}
	return maps.Equal(then, now)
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
	report := lastReport(f)
	state := train.Recovered(model.Network, max(report.Epochs, 0), max(report.NewtonSteps, 0), min(max(report.Points, 0), config.MaxPoints))
	state.Seconds, state.AdamSeconds = report.Seconds.Training, report.MsPerEpoch*float64(report.Epochs)/1000
	state.History = readHistory(f.Path(store.HistoryFile))
	return state
}
