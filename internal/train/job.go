// Package train fits a model to an optimality system: Gorgonia's Adam, then
// Levenberg–Marquardt steps, adding points and width until a tolerance is met.
// Effort is counted in steps, so a seed gives the same bits; only the time
// limit and the checkpoints look at the clock.
package train

import (
	"time"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
	"pinnoc/weights"
)

// Numerics is raised whenever a change alters the bits of a run, so that the study does not reuse
// its kept results, and a user's run is judged again.
const Numerics = 10

// A Job is what to train, and who is told of it.
type Job struct {
	Problem *problem.Problem
	Method  Method
	// Tolerance 0 runs the given epochs and steps, and keeps the last model.
	Tolerance float64
	// Deadline, unless it is zero, ends training as Missed.
	Deadline time.Time
	Pool     *parallel.Pool
	// Hard are cases near which training points are drawn more densely.
	Hard []problem.Case
	// Start is a saved model to go on from, and SameProblem whether it was saved for this very problem.
	Start       *graph.Model
	SameProblem bool
	// Judge is called every few steps, and decides when to stop. It has no other influence on training.
	Judge func(graph.Model) (Verdict, error)
	// Stands, if set, reports whether a model that has converged once may still be called so, though Judge
	// would have trained it a little further.
	Stands func(graph.Model) (bool, error)
	// Progress, if set, is called at the start, and after each epoch and step.
	Progress func(Progress)
	// Save, if set, is called every few seconds and at the end. The state that it is given does not change.
	Save func(*State)
	// Diagnose also records each term's gradient variance, and its last gradient.
	Diagnose bool
}

// A Verdict is a model's worst relative L² errors, and whether they safely meet the tolerance.
type Verdict struct {
	State, Control float64
	Met            bool
}

// Preparing is the phase before the first epoch or step.
const Preparing = "preparing the model"

const newtonPhase = "Gauss–Newton"

// Progress is how far one phase has come. Total is 0 if it runs until the tolerance is met.
type Progress struct {
	Phase       string
	Done, Total int
	Loss        float64
	Verdict     Verdict
}

// Status is why training ended. It is empty in the checkpoint of a running job.
type Status string

// The statuses.
const (
	Converged   Status = "converged"
	Finished    Status = "finished"
	Missed      Status = "missed"
	Diverged    Status = "diverged"
	Interrupted Status = "interrupted"
)

// A Record is one moment of training. Losses, Weights and Variances have an entry for each term.
type Record struct {
	Epoch, Step                int
	Seconds                    float64
	Losses, Weights, Variances []float64
	State, Control             float64
}

// State is the result of training, and all that is needed to go on with the same bits. It holds only finite numbers.
type State struct {
	Stop
	// Numerics is that of the program that trained last; 0 stands for 1.
	Numerics int `json:",omitempty"`
	// Best is the model to report, and BestError the larger of its two errors.
	Best      graph.Model
	BestError float64

	Epochs, NewtonSteps, Points int
	// AdamSeconds and Seconds leave out judging and saving.
	AdamSeconds, Seconds float64

	Terms          []string
	History        []Record
	Gradients      [][]float64 `json:",omitempty"`
	TrainingGammas []float64   `json:",omitempty"`

	// Hidden and Theta are the model in training, which has Best's ansatz.
	Hidden  []int
	Theta   []float64
	Moments graph.Moments
	Weights weights.State
	Round   Round

	// Summands, if a family is trained as their sum, stand for the model in training.
	Summands []State `json:",omitempty"`
	sum      *graph.Model
}

// Model is the one in training. A sum that has not been gathered since it was stored is known only at its best.
func (s *State) Model() graph.Model {
	switch {
	case s.sum != nil:
		return *s.sum
	case s.Summands != nil:
		return s.Best
	}
	return graph.Model{Ansatz: s.Best.Ansatz, Hidden: s.Hidden, Theta: s.Theta}
}

// HasModel is false only for the empty State.
func (s *State) HasModel() bool { return len(s.Best.Theta) > 0 }
