package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// snapshotEvery spares quick epochs the copying of their state.
const snapshotEvery = 50 * time.Millisecond

// lap adds the time since the last lap to each clock.
func (r *run) lap(clocks ...*float64) {
	now := time.Now()
	for _, clock := range clocks {
		*clock += now.Sub(r.lapped).Seconds()
	}
	r.lapped = now
}

// observe has the model judged, records it, and keeps it if it is the best.
func (r *run) observe(record Record) (err error) {
	s := r.state
	if n := len(s.History); n > 0 && s.History[n-1].Epoch == s.Epochs && s.History[n-1].Step == s.NewtonSteps {
		return nil // a resumed run is back where it was saved
	}
	if r.abandoned.Load() {
		return r.stop()
	}
	if err := r.requireFinite("loss", record.Losses); err != nil {
		return err
	}
	if err := r.requireFinite("gradient", record.Variances); err != nil {
		return err
	}
	if err := r.sync(); err != nil {
		return err
	}
	r.lap(&s.Seconds)
	model := s.model()
	if r.verdict, err = r.Judge(model); err != nil {
		return err
	}
	r.lap()
	record.Epoch, record.Step, record.Seconds, record.Weights = s.Epochs, s.NewtonSteps, s.Seconds, s.Weights.Weights
	record.Losses, record.State, record.Control = slices.Clone(record.Losses), storable(r.verdict.State), storable(r.verdict.Control)
	s.History = append(s.History, record)
	if worst := max(record.State, record.Control); worst < s.BestError || r.Tolerance == 0 || r.verdict.Met {
		s.Best, s.BestError = model, worst
	}
	if r.verdict.Met && r.Tolerance > 0 {
		return stop{status: Converged}
	}
	return nil
}

// tick follows each epoch and step: it reports progress, takes a snapshot if one is due, and says when to stop.
func (r *run) tick(phase string, done, total int, loss float64) error {
	r.report(Progress{phase, done, total % unlimited, loss, r.verdict})
	switch {
	case r.ctx.Err() != nil:
		return cmp.Or(r.sync(), r.stop())
	case r.lapped.Sub(r.copied) > snapshotEvery:
		return r.takeSnapshot()
	}
	return nil
}

func (r *run) report(p Progress) {
	if r.Progress != nil && !r.abandoned.Load() {
		r.Progress(p)
	}
}

// stop ends a run whose context has ended.
func (r *run) stop() error {
	status, reason := Stopped(r.ctx)
	return stop{status, reason}
}

func (r *run) takeSnapshot() error {
	if err := r.sync(); err != nil {
		return err
	}
	if !r.abandoned.Load() { // else the last step may have been left half done
		r.snapshot.Store(r.copyOfState(""))
	}
	r.copied = r.lapped
	return nil
}

// copyOfState is shallow, since training replaces the state's slices, or appends to them, but never overwrites them.
func (r *run) copyOfState(status Status) *State {
	s := *r.state
	s.History = slices.Clip(s.History)
	if r.Tolerance == 0 && status != Diverged {
		s.Best = s.model()
	}
	return &s
}

// requireFinite stops the run at the first term whose value is not finite.
func (r *run) requireFinite(what string, values []float64) error {
	k := slices.IndexFunc(values, notFinite)
	if k < 0 {
		return nil
	}
	return r.diverged(what, k, values[k])
}

func (r *run) diverged(what string, term int, value float64) error {
	return stop{Diverged, fmt.Sprintf("the %s of the term %q became %v after %d epochs: try a smaller PINN_LEARNING_RATE, PINN_PRECISION=float64 or other PINN_WEIGHTS",
		what, r.state.Terms[term], value, r.state.Epochs)}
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
