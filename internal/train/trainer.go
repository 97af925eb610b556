package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/kernel"
	"pinnoc/weights"
)

// A trainer is the training loop: Adam's epochs, and then Gauss–Newton steps.
type trainer struct {
	monitor
	plan   plan
	system *system
	// These belong to the round of Gauss–Newton steps that is under way, and are nil before its first.
	marquardt *marquardt
	heldOut   *objective[float64]
	balancer  *balancer // nil until it is needed
}

func newTrainer(ctx context.Context, job Job, resume *State) *trainer {
	if job.Save == nil {
		job.Save = func(*State) {}
	}
	t := &trainer{monitor: monitor{Job: job, ctx: ctx, sync: inSync, lapped: time.Now(), abandoned: new(atomic.Bool)}, plan: planFor(job)}
	if resume != nil {
		t.state = new(*resume)
	}
	return t
}

// objectiveOn is the loss on these points, for the network in training.
func objectiveOn[T kernel.Float](t *trainer, groups []group) *objective[T] {
	return newObjective[T](t.system, groups, t.state.Model().Shape(), t.abandoned)
}

// train always returns an error: ended, if nothing failed.
func (t *trainer) train() (err error) {
	t.report(Progress{Phase: Preparing})
	if summands := t.Problem.Superposition(); summands != nil && t.superposes() {
		return (&superposer{monitor: &t.monitor, plan: t.plan, summands: summands}).train()
	}
	if t.state == nil {
		err = t.begin()
	} else if err = t.resume(); err == nil {
		err = t.reopen()
	}
	if err != nil {
		return err
	}
	if err := t.takeSnapshot(); err != nil {
		return err
	}
	// Even with no epoch left to run, Adam's phase ends by having the model judged.
	if t.state.NewtonSteps == 0 {
		if err := t.adam(); err != nil {
			return err
		}
	}
	for t.state.NewtonSteps < t.plan.NewtonSteps {
		stuck, err := t.step()
		if err != nil {
			return err
		} else if stuck {
			return ended(missed(Stalled))
		}
	}
	return t.finish()
}

func (t *trainer) adam() error {
	if t.plan.Precision == Float32 && t.plan.Epochs > 0 {
		return adam[float32](t)
	}
	return adam[float64](t)
}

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
	s.Theta = s.Model().Shape().Glorot(random(t.plan.Seed, weightStream, 0))
	if t.plan.silentStart {
		s.Model().Shape().Silence(s.Theta)
	}
	if t.Start != nil {
		if err := t.adopt(*t.Start); err != nil {
			return err
		}
	}
	s.Best = s.Model()
	if err := t.plan.fits(len(s.Theta), t.system.mostPoints()); err != nil {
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
	if t.Method.Hidden == nil {
		s.Hidden = saved.Hidden
	}
	if !slices.EqualFunc(saved.Hidden, s.Hidden, func(old, now int) bool { return old <= now }) {
		return refuse(OtherLayers, "cannot train from the saved model: its layers %v can be widened, but not changed to %v", saved.Hidden, s.Hidden)
	}
	to := s.Model().Shape()
	theta, ok := to.Adopt(from, saved.Theta, random(t.plan.Seed, weightStream, 0))
	if s.Theta = theta; !ok {
		return refuse(OtherInputs, "cannot train from the saved model: its network has %d inputs and %d outputs, and this problem needs %d and %d, and the same zones",
			from.Inputs, from.Outputs, to.Inputs, to.Outputs)
	}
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
	return nil
}

// step takes a Gauss–Newton step, in rounds on the same points and network. It reports whether training is stuck for good.
func (t *trainer) step() (stuck bool, err error) {
	s := t.state
	if t.marquardt == nil {
		if s.Round.Hard != len(t.Hard) { // the earlier losses were taken on other points
			s.Round.Hard, s.Round.Losses = len(t.Hard), nil
		}
		t.marquardt, t.heldOut = t.newMarquardt(), objectiveOn[float64](t, t.system.collocate(s, heldOutStream))
	}
	m := t.marquardt
	next, damping := m.step(s.Theta, damping{s.Round.Damping, s.Round.Rounding})
	if t.ctx.Err() != nil {
		return false, ended(Stopped(t.ctx))
	}
	s.Theta, s.Round.Damping, s.Round.Rounding = next.theta, damping.mu, damping.rounding
	s.Round.Losses, s.NewtonSteps = append(slices.Clip(s.Round.Losses), storable(next.loss)), s.NewtonSteps+1
	// The round is reviewed even if this step is the last, so that a run that goes on later does as a straight one.
	end := t.observe(Record{Losses: next.losses})
	earlier, later := s.Model(), s.Model()
	earlier.Theta = s.Round.Start
	changed, stuck := growth{t.system, s}.review(floats.Dot(next.losses, m.lambda), floats.Dot(t.heldOut.evaluate(s.Theta), m.lambda), t.Tolerance)
	if changed {
		t.marquardt, t.heldOut = nil, nil
	}
	if changed && earlier.Theta != nil && t.plan.balances {
		end = cmp.Or(end, t.balance(earlier, later, next.losses))
	}
	if end != nil || stuck {
		return stuck, end
	}
	return false, t.tick(newtonPhase, s.NewtonSteps, t.plan.NewtonSteps, next.loss)
}

// balance weighs the terms for the next round, by how the model has changed in the last.
func (t *trainer) balance(earlier, later graph.Model, losses []float64) error {
	if t.balancer == nil {
		t.balancer = t.system.newBalancer()
	}
	lag, err := t.balancer.lag(earlier, later)
	if err == nil {
		t.state.Weights.Weights = t.balancer.rebalanced(t.state.Weights.Weights, losses, lag)
	}
	return err
}

// release frees the memory of JᵀJ until the next step, for those who share it.
func (t *trainer) release() {
	if t.marquardt != nil && t.plan.sharers*len(t.state.Theta)*len(t.state.Theta) > mostGrownParameters*mostGrownParameters {
		t.marquardt.normal = nil
	}
}

// newMarquardt sets up this round's least-squares problem.
func (t *trainer) newMarquardt() *marquardt {
	groups := t.system.collocate(t.state, pointStream)
	o := objectiveOn[float64](t, groups)
	m := &marquardt{objective: o, ctx: t.ctx, lambda: t.state.Weights.Weights, seeds: make([][]float64, len(o.blocks))}
	for k, weight := range t.system.tested {
		m.tested = append(m.tested, weight*math.Sqrt(m.lambda[k]))
	}
	for _, g := range groups {
		if tests := t.system.parts[g.part].tests; tests != nil && t.state.Round.Moments {
			first := slices.IndexFunc(o.blocks, func(b block[float64]) bool { return b.part == g.part })
			m.tests = slices.Concat(m.tests, make([]graph.Hoisted[float64], first-len(m.tests)), graph.Hoist[float64](t.Pool, tests, g.points))
		}
	}
	return m
}
