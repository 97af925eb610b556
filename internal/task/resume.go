package task

import (
	"errors"
	"io/fs"

	"pinnoc/internal/config"
	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

// resumeIn claims the folder, and reads where its run stands.
func (s *storage) resumeIn(f *store.Folder, owner store.Owner) error {
	saved, unreadable := store.Load[checkpoint](f.Path(store.CheckpointFile), "checkpoint")
	held, _ := f.Owner() // Claim tells of a failure
	if held == (store.Owner{}) {
		held = saved.Owner
	}
	if s.settings.Model != "" && f.Result(store.ModelPath(s.settings.Model)) != "" {
		owner.Start = held.Start // to go on from the folder's own model is to resume its run, wherever that began
	}
	err := claim(f, owner, func() bool {
		return held == owner || held == (store.Owner{}) && reportsOn(f, s.settings) && s.ownModel(f) != nil
	})
	if err != nil {
		return err
	}
	switch {
	case errors.Is(unreadable, store.ErrNewer):
		return unreadable
	case unreadable == nil:
		s.checkpoint = saved
	default:
		s.State = s.recovered(f)
		s.lost = s.State != nil || !errors.Is(unreadable, fs.ErrNotExist)
	}
	s.Owner = owner
	s.latest.Store(s.State)
	return nil
}

// ownModel returns the folder's model if it is sound, and solves this run's problem.
func (s *storage) ownModel(f *store.Folder) *store.Saved {
	model, err := store.LoadModel(f.Path(store.ModelFile))
	if err != nil || model.System != s.settings.Method.System || problemHash(model.Solves) != problemHash(s.problem) {
		return nil
	}
	return model
}

// recovered makes up for a lost checkpoint with the model, the report and the history. It is nil without a model.
func (s *storage) recovered(f *store.Folder) *train.State {
	model := s.ownModel(f)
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
