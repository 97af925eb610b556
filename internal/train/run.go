package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"pinnoc/graph"
	"pinnoc/internal/config"
	"pinnoc/weights"
"pinnoc/internal/recipe"
)

// A run is a job under way.
type run struct {
	Job
	ctx   context.Context
	plan  plan
	parts []part
	state *State
	// sync brings the state up to date with an optimiser that keeps θ elsewhere.
	sync                    func()
	verdict                 Verdict
	started, lapped, stored time.Time
}

// A stop ends training for a reason that is no error.
type stop struct {
	status Status
	reason string
}

func (s stop) Error() string { return string(s.status) }

// Run trains until the tolerance is met, the plan or the time runs out, or ctx
// is cancelled. It goes on from resume unless that is nil.
func Run(ctx context.Context, job Job, resume *State) (*State, error) {
	if resume != nil && resume.Status == Diverged {
		return resume, nil
	}
	now := time.Now()
	r := &run{Job: job, ctx: ctx, plan: planFor(job.Problem, job.Method, job.Tolerance), state: resume, sync: func() {}, started: now, lapped: now, stored: now}
	var end stop
	if err := r.train(); !errors.As(err, &end) {
		return nil, err
	}
	r.state.Status, r.state.Reason = end.status, end.reason
	return r.state, r.save()
}

// train always ends with a stop or an error.
func (r *run) train() (err error) {
	if r.state == nil {
		err = r.begin()
	} else {
		err = r.resume()
	}
	if err != nil {
		return err
	}
	if r.state.Epochs < r.plan.Epochs && r.state.NewtonSteps == 0 {
		if r.plan.Precision == config.Float32 {
			err = adam[float32](r)
		} else {
			err = adam[float64](r)
		}
	}
	if err == nil && r.state.NewtonSteps < r.plan.NewtonSteps {
		err = r.newton()
	}
	if err == nil && len(r.state.History) == 0 {
		err = r.observe(Record{Losses: newObjective[float64](r.Pool, r.parts, r.groups(pointStream), r.state.Hidden).evaluate(r.state.Theta)})
	}
	switch {
	case err != nil:
		return err
	case r.Tolerance == 0:
		return stop{status: Finished}
	}
	return stop{Missed, "the given epochs and steps are used up: raise PINN_EPOCHS or PINN_NEWTON_STEPS, or leave them unset"}
}

func (r *run) begin() (err error) {
	s := &State{Hidden: r.plan.Hidden, Points: r.plan.Points, BestError: math.MaxFloat64, TrainingGammas: gammaSamples(r.Problem, r.plan.GammaSamples)}
	r.state = s
	if r.Start != nil && r.SameProblem {
		s.Best.Ansatz = r.Start.Ansatz
	} else if s.Best.Ansatz, err = deriveAnsatz(r.Pool, r.Problem, r.Method); err != nil {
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
	for _, g := range collocate(r.Problem, r.plan, r.parts, 1, nil, random(0, 0, 0)) {
		s.Terms = append(s.Terms, g.terms...)
	}
	s.Weights = weights.Start(len(s.Terms))
	return nil
}

// ErrStart is wrapped by the error for a saved model from which a job cannot start.
var ErrStart = errors.New("PINN_MODEL cannot be the start of this run")

// adopt takes over a saved model's parameters, and widens its network if the method asks for that.
func (r *run) adopt(saved graph.Model) error {
	s, from := r.state, saved.Shape()
	if to := s.model().Shape(); from.Inputs != to.Inputs || from.Outputs != to.Outputs {
		return fmt.Errorf("%w: its network has %d inputs and %d outputs, and this problem needs %d and %d; unset PINN_MODEL to train afresh",
			ErrStart, from.Inputs, from.Outputs, to.Inputs, to.Outputs)
	}
	if r.Method.Hidden == nil {
		s.Hidden = saved.Hidden
	}
	if !slices.EqualFunc(saved.Hidden, s.Hidden, func(old, now int) bool { return old <= now }) {
		return fmt.Errorf("%w: its layers %v can be widened, but not changed to %v; unset PINN_HIDDEN", ErrStart, saved.Hidden, s.Hidden)
	}
	s.Theta = from.Widen(saved.Theta, s.Hidden, random(r.plan.Seed, weightStream, 0))
	if r.plan.growPoints {
		s.Points = max(s.Points, pointsFor(len(s.Theta))/max(r.plan.GammaSamples, 1))
	}
	return nil
}

func (r *run) resume() (err error) {
	s := r.state
	if s.Status == Converged && r.Tolerance > 0 {
		if verdict, err := r.Judge(s.Best); err != nil {
			return err
		} else if verdict.Met {
			return stop{status: Converged}
		}
	}
	s.Status, s.Reason = "", ""
	r.parts, err = compileSystem(r.Problem, r.Method, s.Best.Ansatz)
	return err
}

// groups are this round's points.
func (r *run) groups(stream int) []group {
	return collocate(r.Problem, r.plan, r.parts, r.state.Points, r.guide(), random(r.plan.Seed, stream, r.state.Round.Draw))
}

// guide is the size of the residuals when this round began. The first round has none.
func (r *run) guide() guide {
	theta := r.state.Round.Start
	if theta == nil || recipe.Knob("HEAT", 1) == 0 {
		return nil
	}
	return func(at graph.Points) []float64 {
		sizes := make([]float64, at.Len())
		for _, residual := range r.parts[0].program.Evaluate(r.Pool, at, r.state.Hidden, theta) {
			for i, v := range residual {
				sizes[i] = math.Hypot(sizes[i], v/math.Sqrt(at.Weight[i]))
			}
		}
		return sizes
	}
}
