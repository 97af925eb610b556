package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"
)

// snapshotEvery spares quick epochs the copying of their state.
const snapshotEvery = 50 * time.Millisecond

// A monitor follows the training loop: it has the model judged, keeps the history and the clocks, and takes snapshots.
type monitor struct {
	Job
	ctx   context.Context
	state *State
	// sync brings the state up to date with an optimiser that keeps θ elsewhere.
	sync           func() error
	verdict        Verdict
	lapped, copied time.Time

	// These two are shared with the supervisor.
	snapshot  atomic.Pointer[State]
	abandoned *atomic.Bool
}

func inSync() error { return nil }

// lap adds the time since the last lap to each clock.
func (m *monitor) lap(clocks ...*float64) {
	now := time.Now()
	for _, clock := range clocks {
		*clock += now.Sub(m.lapped).Seconds()
	}
	m.lapped = now
}

// observe has the model judged, records it, and keeps it if it is the best.
func (m *monitor) observe(record Record) (err error) {
	s := m.state
	if n := len(s.History); n > 0 && s.History[n-1].Epoch == s.Epochs && s.History[n-1].Step == s.NewtonSteps {
		return nil // a resumed run is back where it was saved
	}
	if m.abandoned.Load() {
		return ended(Stopped(m.ctx))
	}
	if err := m.requireFinite("loss", record.Losses); err != nil {
		return err
	}
	if err := m.requireFinite("gradient", record.Variances); err != nil {
		return err
	}
	if err := m.sync(); err != nil {
		return err
	}
	m.lap(&s.Seconds)
	model := s.Model()
	if m.verdict, err = m.Judge(model); err != nil {
		return err
	}
	m.lap()
	record.Epoch, record.Step, record.Seconds, record.Weights = s.Epochs, s.NewtonSteps, s.Seconds, s.Weights.Weights
	record.Losses, record.State, record.Control = slices.Clone(record.Losses), storable(m.verdict.State), storable(m.verdict.Control)
	s.History = append(s.History, record)
	if worst := max(record.State, record.Control); worst < s.BestError || m.Tolerance == 0 || m.verdict.Met {
		s.Best, s.BestError = model, worst
	}
	if m.verdict.Met && m.Tolerance > 0 {
		return ended{Status: Converged}
	}
	return nil
}

// tick follows each epoch and step: it reports progress, takes a snapshot if one is due, and says when to stop.
func (m *monitor) tick(phase string, done, total int, loss float64) error {
	m.report(Progress{phase, done, total % unlimited, loss, m.verdict})
	switch {
	case m.ctx.Err() != nil:
		return cmp.Or[error](m.sync(), ended(Stopped(m.ctx)))
	case m.lapped.Sub(m.copied) > snapshotEvery:
		return m.takeSnapshot()
	}
	return nil
}

func (m *monitor) report(p Progress) {
	if m.Progress != nil && !m.abandoned.Load() {
		m.Progress(p)
	}
}

func (m *monitor) takeSnapshot() error {
	if err := m.sync(); err != nil {
		return err
	}
	if !m.abandoned.Load() { // else the last step may have been left half done
		m.snapshot.Store(m.copyOfState(""))
	}
	m.copied = m.lapped
	return nil
}

// copyOfState is shallow, since training replaces the state's slices, or appends to them, but never overwrites them.
func (m *monitor) copyOfState(status Status) *State {
	s := *m.state
	s.History = slices.Clip(s.History)
	if m.Tolerance == 0 && status != Diverged {
		s.Best = s.Model()
	}
	return &s
}

// requireFinite stops the run at the first term whose value is not finite.
func (m *monitor) requireFinite(what string, values []float64) error {
	k := slices.IndexFunc(values, notFinite)
	if k < 0 {
		return nil
	}
	return m.diverged(what, k, values[k])
}

func (m *monitor) diverged(what string, term int, value float64) error {
	became := "infinite"
	if math.IsNaN(value) { // in words, so that no file holds a NaN
		became = "undefined"
	}
	return ended{Diverged, Overflow, fmt.Sprintf("the %s of the term %q became %s after %d epochs", what, m.state.Terms[term], became, m.state.Epochs)}
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

func finite(values []float64) bool { return !slices.ContainsFunc(values, notFinite) }

// storable replaces an error that JSON cannot hold by the largest that it can.
func storable(v float64) float64 {
	if notFinite(v) {
		return math.MaxFloat64
	}
	return v
}

// judgeBest stops the run if its best model is good enough.
func (m *monitor) judgeBest() (err error) {
	s := m.state
	if m.verdict, err = m.Judge(s.Best); err != nil {
		return err
	}
	s.BestError = storable(max(m.verdict.State, m.verdict.Control))
	met := m.verdict.Met
	if !met && s.Status == Converged && m.Stands != nil {
		if met, err = m.Stands(s.Best); err != nil {
			return err
		}
	}
	if met {
		return ended{Status: Converged}
	}
	return nil
}

// reopen takes up a state that was saved, and stops at once if its model is good enough.
func (m *monitor) reopen() error {
	s := m.state
	// The tolerance or the judge may have changed since the run ended.
	judgeAgain := s.Status != "" && s.Status != Interrupted
	if s.Numerics != Numerics {
		judgeAgain, s.Numerics, s.Round.Losses = true, Numerics, nil // those were taken on other points
	}
	if judgeAgain && m.Tolerance > 0 {
		if err := m.judgeBest(); err != nil {
			return err
		}
	}
	s.Stop = Stop{}
	return nil
}

// finish ends a run that has taken all its epochs and steps.
func (m *monitor) finish() error {
	if m.Tolerance == 0 {
		return ended{Status: Finished}
	}
	return ended(missed(OutOfSteps))
}
