package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/model/recipe"
	"pinnoc/internal/problem"
	"pinnoc/weights"
)

// laggardShare is the share of the largest loss above which a summand takes part in a step.
const laggardShare = 0.25

// A superposer trains a family as the sum of its summands. Each has a small network and a trainer of its own,
// so the work grows with their number, and not with its cube. The sum alone is judged.
type superposer struct {
	*monitor
	plan     plan
	summands []problem.Summand
	trainers []*trainer
	form     graph.Superposition
}

// superposes reports whether a run is to train a family's summands apart: not if the method prescribes the network
// or its epochs, nor if it goes on from a single network.
func (t *trainer) superposes() bool {
	m := t.Method
	automatic := m.System == Balanced && m.Hidden == nil && m.Epochs == Automatic && m.NewtonSteps != 0 && m.GammaSamples == Automatic &&
		m.Weights.Scheme == weights.None && m.Without == recipe.Cures{}
	if t.state != nil {
		return automatic && t.state.Best.Blocks != nil
	}
	return automatic && (t.Start == nil || t.Start.Blocks != nil)
}

// train always returns an error, as a trainer's does.
func (s *superposer) train() error {
	resumed := s.state != nil
	if err := s.begin(); err != nil {
		return err
	}
	if resumed {
		if err := s.reopen(); err != nil {
			return err
		}
	}
	if err := s.takeSnapshot(); err != nil {
		return err
	}
	if s.state.NewtonSteps == 0 {
		for _, t := range s.trainers {
			if err := t.adam(); err != nil {
				return err
			}
		}
		if err := s.observe(s.gather()); err != nil {
			return err
		}
	}
	for s.state.NewtonSteps < s.plan.NewtonSteps {
		if err := s.step(); err != nil {
			return err
		}
	}
	return s.finish()
}

// begin sets up each summand's trainer: from a checkpoint, from the blocks of a saved model, or afresh.
func (s *superposer) begin() (err error) {
	saved := s.Start
	if s.state == nil {
		s.state = &State{Numerics: Numerics, BestError: math.MaxFloat64}
	} else {
		saved = &s.state.Best
	}
	d, kept := model.For(s.Problem), len(s.state.Summands) == len(s.summands)
	var forms []graph.Ansatz
	var factors []*graph.Expr
	for k, summand := range s.summands {
		job := Job{Problem: summand.Problem, Method: s.Method, Tolerance: s.Tolerance, Pool: s.Pool, Hard: s.Hard,
			Judge: func(graph.Model) (Verdict, error) { return Verdict{}, nil }}
		t := newTrainer(s.ctx, job, nil)
		t.abandoned, t.plan.sharers = s.abandoned, len(s.summands)
		if kept {
			t.state = new(s.state.Summands[k])
			t.state.Stop, err = Stop{}, t.resume()
		} else {
			err = t.begin()
		}
		if err != nil {
			return err
		}
		s.trainers, forms, factors = append(s.trainers, t), append(forms, t.state.Best.Ansatz), append(factors, d.Formula(summand.Factor))
	}
	if s.form, err = graph.Superpose(forms, factors); err != nil {
		return err
	}
	if saved != nil && !kept {
		models, ok := s.form.Split(*saved)
		if !ok {
			return refuse(OtherInputs, "cannot train from the saved model: it is the sum of other networks than this problem needs")
		}
		for k, t := range s.trainers {
			if t.plan.Epochs, err = 0, t.adopt(models[k]); err != nil {
				return err
			}
		}
	}
	first := s.trainers[0].state
	s.state.Terms, s.state.Weights = first.Terms, first.Weights
	if s.gather(); !s.state.HasModel() {
		s.state.Best = s.state.Model()
	}
	return nil
}

// step lets the summands with the largest losses take a Gauss–Newton step. Each loss is relative to its summand's size.
func (s *superposer) step() error {
	active := slices.DeleteFunc(slices.Clone(s.trainers), func(t *trainer) bool { return t.state.Status != "" })
	if len(active) == 0 {
		return ended(missed(Stalled))
	}
	largest := 0.0
	for _, t := range active {
		largest = max(largest, t.state.loss())
	}
	for _, t := range active {
		if t.state.loss() < laggardShare*largest {
			continue
		}
		stuck, err := t.step()
		if err != nil {
			return err
		} else if stuck {
			t.state.Stop = missed(Stalled)
		}
		t.release()
	}
	s.state.NewtonSteps++
	if err := s.observe(s.gather()); err != nil {
		return err
	}
	return s.tick(newtonPhase, s.state.NewtonSteps, s.plan.NewtonSteps, largest)
}

// gather brings the family's state up to date with the summands', and returns their mean losses.
func (s *superposer) gather() Record {
	family, mean := s.state, Record{Losses: make([]float64, len(s.state.Terms))}
	family.Summands, family.Points, family.Epochs, family.AdamSeconds = nil, 0, 0, 0
	var models []graph.Model
	for _, t := range s.trainers {
		own := t.state
		if n := len(own.History); n > 0 {
			own.History = []Record{own.History[n-1]}
			floats.AddScaled(mean.Losses, 1/float64(len(s.trainers)), own.History[0].Losses)
		}
		own.Best = own.Model()
		family.Summands, models = append(family.Summands, *own), append(models, own.Best)
		family.Points, family.Epochs, family.AdamSeconds = family.Points+own.Points, max(family.Epochs, own.Epochs), family.AdamSeconds+own.AdamSeconds
	}
	family.sum = new(s.form.Join(models))
	return mean
}

// loss is the latest that was recorded. With none, it is unknown and so the largest.
func (s *State) loss() float64 {
	if len(s.History) == 0 {
		return math.MaxFloat64
	}
	return floats.Sum(s.History[len(s.History)-1].Losses)
}
