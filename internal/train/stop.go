package train

import (
	"context"
	"errors"
)

// ErrTimeLimit is the cause of a context that PINN_TIME_LIMIT has ended.
var ErrTimeLimit = errors.New("the time ran out")

// Stopped returns the status of a run whose context has ended, and the reason if it is Missed.
func Stopped(ctx context.Context) (status Status, reason string) {
	if errors.Is(context.Cause(ctx), ErrTimeLimit) {
		return Missed, "the time ran out: run the same command again to go on, raise PINN_TIME_LIMIT, or loosen PINN_TOLERANCE"
	}
	return Interrupted, ""
}
