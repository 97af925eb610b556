package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/weights"
)

// begin derives a new model, or takes over a saved one.
func (t *trainer) begin() (err error) {
	s := &State{Numerics: Numerics, Hidden: t.plan.Hidden, Points: t.plan.Points, BestError: math.MaxFloat64}
	t.state = s
	if t.Start != nil && t.SameProblem {
		s.Best.Ansatz = t.Start.Ansatz
	} else if s.Best.Ansatz, err = deriveAnsatz(t.Pool, t.Problem, t.plan); err != nil {
		return Refusal{error: fmt.Errorf("cannot train: %w", err)}
	} else if err := checkFit(s.Best.Ansatz, t.Tolerance); err != nil {
		return err
	}
	if t.system, err = compileSystem(t.Job, t.plan, s.Best.Ansatz); err != nil {
		return err
	}
	s.Theta = s.model().Shape().Glorot(random(t.plan.Seed, weightStream, 0))
	if t.Start != nil {
		if err := t.adopt(*t.Start); err != nil {
			return err
		}
	}
	s.Best = s.model()
	if err := t.plan.fits(s.Best.Shape(), t.system.mostPoints()); err != nil {
		return err
	}
	t.nameTerms()
	return nil
}

// nameTerms lists the terms of the loss, and starts their weights.
func (t *trainer) nameTerms() {
	s := t.state
	for _, g := range t.system.collocate(&State{Points: 1}, pointStream) {
		s.Terms = append(s.Terms, g.terms...)
	}
	s.Weights, s.TrainingGammas = weights.Start(len(s.Terms)), gammaSamples(t.Problem, t.plan.GammaSamples)
}

// adopt takes over a saved model's parameters, and widens its network if the method asks for that.
func (t *trainer) adopt(saved graph.Model) error {
	s, from := t.state, saved.Shape()
	if to := s.model().Shape(); from.Inputs != to.Inputs || from.Outputs != to.Outputs {
		return refuse(OtherInputs, "cannot train from the saved model: its network has %d inputs and %d outputs, and this problem needs %d and %d",
			from.Inputs, from.Outputs, to.Inputs, to.Outputs)
	}
	if t.Method.Hidden == nil {
		s.Hidden = saved.Hidden
	}
	if !slices.EqualFunc(saved.Hidden, s.Hidden, func(old, now int) bool { return old <= now }) {
		return refuse(OtherLayers, "cannot train from the saved model: its layers %v can be widened, but not changed to %v", saved.Hidden, s.Hidden)
	}
	s.Theta = from.Widen(saved.Theta, s.Hidden, random(t.plan.Seed, weightStream, 0))
	if t.plan.growPoints {
		s.Points = max(s.Points, pointsFor(len(s.Theta))/t.plan.groups())
	}
	return nil
}

// Recovered returns a state from which to go on, for a run of which only the model and the counts are left.
// Its status is a claim that Run checks.
func Recovered(best graph.Model, epochs, steps, points int) *State {
	return &State{Stop: Stop{Status: Converged}, Best: best, BestError: math.MaxFloat64, Hidden: best.Hidden, Theta: best.Theta,
		Epochs: epochs, NewtonSteps: steps, Points: points}
}

// resume goes on from a checkpoint or an earlier end.
func (t *trainer) resume() (err error) {
	s := t.state
	if t.system, err = compileSystem(t.Job, t.plan, s.Best.Ansatz); err != nil {
		return err
	}
	if s.Terms == nil {
		t.nameTerms()
		s.Points = cmp.Or(s.Points, t.plan.Points)
	}
	// The tolerance or the judge may have changed since the run ended.
	judgeAgain := s.Status != "" && s.Status != Interrupted
	if s.Numerics != Numerics {
		judgeAgain, s.Numerics, s.Round.Losses = true, Numerics, nil // those were taken on other points
	}
	if judgeAgain && t.Tolerance > 0 {
		if err := t.judgeBest(); err != nil {
			return err
		}
	}
	s.Stop = Stop{}
	return nil
}
