package train

import (
	"context"
	"errors"
	"fmt"
)

// A Cause is why training was refused, or ended short of its tolerance. The caller knows which settings would help.
type Cause string

// The causes of a Refusal, and then those of the statuses Missed and Diverged.
const (
	TooManyPoints     Cause = "too many points"
	TooManyParameters Cause = "too many parameters"
	OtherInputs       Cause = "the saved network has other inputs or outputs"
	OtherLayers       Cause = "the saved network has other layers"
	RoughBoundary     Cause = "the boundary has too much detail"

	OutOfTime  Cause = "the time ran out"
	OutOfSteps Cause = "the given epochs and steps are used up"
	Stalled    Cause = "training stopped improving"
	Overflow   Cause = "a value is not finite"
)

// A Refusal is the error for a job that cannot be trained.
type Refusal struct {
	Cause Cause
	error
}

func (r Refusal) Unwrap() error { return r.error }

func refuse(cause Cause, format string, args ...any) error {
	return Refusal{cause, fmt.Errorf(format, args...)}
}

// A Stop is how training ended. Its JSON is part of the State's.
type Stop struct {
	Status Status
	Cause  Cause  `json:",omitempty"`
	Reason string // the cause in words, with its details
}

// ended is the error by which a Stop leaves the training loop.
type ended Stop

func (e ended) Error() string { return string(e.Status) }

func missed(cause Cause) Stop { return Stop{Missed, cause, string(cause)} }

// ErrTimeLimit is the cause of a context that the time limit has ended.
var ErrTimeLimit = errors.New(string(OutOfTime))

// Stopped returns the end of a run whose context has ended.
func Stopped(ctx context.Context) Stop {
	if errors.Is(context.Cause(ctx), ErrTimeLimit) {
		return missed(OutOfTime)
	}
	return Stop{Status: Interrupted}
}
