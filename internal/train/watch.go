package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

const checkpointEvery = 3 * time.Second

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

// tick follows each epoch and step: it reports progress, saves a checkpoint if one is due, and says when to stop.
func (r *run) tick(phase string, done, total int, loss float64) error {
	if r.Progress != nil {
		r.Progress(Progress{phase, done, total % unlimited, loss, r.verdict})
	}
	switch {
	case r.ctx.Err() != nil:
		return cmp.Or(r.sync(), error(stop{status: Interrupted}))
	case r.Tolerance > 0 && r.lapped.Sub(r.started) > r.TimeLimit:
		return cmp.Or(r.sync(), error(stop{Missed, "the time ran out: run the same command again to go on, raise PINN_TIME_LIMIT, or loosen PINN_TOLERANCE"}))
	case r.lapped.Sub(r.stored) > checkpointEvery:
		return r.checkpoint()
	}
	return nil
}

func (r *run) checkpoint() error {
	if err := r.sync(); err != nil {
		return err
	}
	return r.save()
}

func (r *run) save() (err error) {
	if r.Save != nil {
		err = r.Save(r.state)
	}
	r.lap()
	r.stored = r.lapped
	return err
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
