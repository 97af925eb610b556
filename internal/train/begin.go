package train

import (
	"fmt"
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/weights"
)

// begin derives a new model, or takes over a saved one.
func (r *run) begin() (err error) {
	s := &State{Hidden: r.plan.Hidden, Points: r.plan.Points, BestError: math.MaxFloat64, TrainingGammas: gammaSamples(r.Problem, r.plan.GammaSamples)}
	r.state = s
	if r.Start != nil && r.SameProblem {
		s.Best.Ansatz = r.Start.Ansatz
	} else if s.Best.Ansatz, err = deriveAnsatz(r.Pool, r.Problem, r.Method); err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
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
	for _, g := range collocate(r.Problem, r.plan, r.parts, 1, nil, random(0, 0, 0)) {
		s.Terms = append(s.Terms, g.terms...)
	}
	s.Weights = weights.Start(len(s.Terms))
	return nil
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

// resume goes on from a checkpoint or an earlier end.
func (r *run) resume() (err error) {
	s := r.state
	if s.Status != "" && s.Status != Interrupted && r.Tolerance > 0 {
		// The tolerance or the judge may have changed since the run ended.
		if r.verdict, err = r.Judge(s.Best); err != nil {
			return err
		}
		if s.BestError = storable(max(r.verdict.State, r.verdict.Control)); r.verdict.Met {
			return stop{status: Converged}
		}
	}
	s.Status, s.Reason = "", ""
	r.parts, err = compileSystem(r.Problem, r.Method, s.Best.Ansatz)
	return err
}
