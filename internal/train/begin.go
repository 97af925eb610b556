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
func (r *run) begin() (err error) {
	s := &State{Numerics: Numerics, Hidden: r.plan.Hidden, Points: r.plan.Points, BestError: math.MaxFloat64}
	r.state = s
	if r.Start != nil && r.SameProblem {
		s.Best.Ansatz = r.Start.Ansatz
	} else if s.Best.Ansatz, err = deriveAnsatz(r.Pool, r.Problem, r.Method); err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	} else if err := checkFit(s.Best.Ansatz, r.Tolerance); err != nil {
		return err
	}
	if r.parts, err = compileSystem(r.Problem, r.Method, s.Best.Ansatz); err != nil {
		return err
	}
	s.Theta = s.model().Shape().Glorot(random(r.plan.Seed, weightStream, 0))
	if r.Start != nil {
		if err := r.adopt(*r.Start); err != nil {
			return err
		}
	}
	s.Best = s.model()
	if err := r.plan.fits(s.Best.Shape(), r.mostPoints()); err != nil {
		return err
	}
	r.nameTerms()
	return nil
}

// nameTerms lists the terms of the loss, and starts their weights.
func (r *run) nameTerms() {
	s := r.state
	for _, g := range collocate(r.Problem, r.plan, r.parts, 1, nil, random(0, 0, 0)) {
		s.Terms = append(s.Terms, g.terms...)
	}
	s.Weights, s.TrainingGammas = weights.Start(len(s.Terms)), gammaSamples(r.Problem, r.plan.GammaSamples)
}

// adopt takes over a saved model's parameters, and widens its network if the method asks for that.
func (r *run) adopt(saved graph.Model) error {
	s, from := r.state, saved.Shape()
	if to := s.model().Shape(); from.Inputs != to.Inputs || from.Outputs != to.Outputs {
		return fmt.Errorf("%w from PINN_MODEL: its network has %d inputs and %d outputs, and this problem needs %d and %d; unset PINN_MODEL to train afresh",
			ErrRefused, from.Inputs, from.Outputs, to.Inputs, to.Outputs)
	}
	if r.Method.Hidden == nil {
		s.Hidden = saved.Hidden
	}
	if !slices.EqualFunc(saved.Hidden, s.Hidden, func(old, now int) bool { return old <= now }) {
		return fmt.Errorf("%w from PINN_MODEL: its layers %v can be widened, but not changed to %v; unset PINN_HIDDEN", ErrRefused, saved.Hidden, s.Hidden)
	}
	s.Theta = from.Widen(saved.Theta, s.Hidden, random(r.plan.Seed, weightStream, 0))
	if r.plan.growPoints {
		s.Points = max(s.Points, pointsFor(len(s.Theta))/r.plan.groups())
	}
	return nil
}

// Recovered returns a state from which to go on, for a run of which only the model and the counts are left.
// Its status is a claim that Run checks.
func Recovered(best graph.Model, epochs, steps, points int) *State {
	return &State{Status: Converged, Best: best, BestError: math.MaxFloat64, Hidden: best.Hidden, Theta: best.Theta,
		Epochs: epochs, NewtonSteps: steps, Points: points}
}

// resume goes on from a checkpoint or an earlier end.
func (r *run) resume() (err error) {
	s := r.state
	if r.parts, err = compileSystem(r.Problem, r.Method, s.Best.Ansatz); err != nil {
		return err
	}
	if s.Terms == nil {
		r.nameTerms()
		s.Points = cmp.Or(s.Points, r.plan.Points)
	}
	// The tolerance or the judge may have changed since the run ended.
	judgeAgain := s.Status != "" && s.Status != Interrupted
	if s.Numerics != Numerics {
		judgeAgain, s.Numerics, s.Round.Losses = true, Numerics, nil // those were taken on other points
	}
	if judgeAgain && r.Tolerance > 0 {
		if err := r.judgeBest(); err != nil {
			return err
		}
	}
	s.Status, s.Reason = "", ""
	return nil
}

// judgeBest stops the run if its best model is good enough.
func (r *run) judgeBest() (err error) {
	s := r.state
	if r.verdict, err = r.Judge(s.Best); err != nil {
		return err
	}
	s.BestError = storable(max(r.verdict.State, r.verdict.Control))
	met := r.verdict.Met
	if !met && s.Status == Converged && r.Stands != nil {
		if met, err = r.Stands(s.Best); err != nil {
			return err
		}
	}
	if met {
		return stop{status: Converged}
	}
	return nil
}
