package task

import (
	"context"
	"errors"
	"time"

	"pinnoc/internal/train"
)

const (
	// overtime is how long after the time limit results may still be judged and written.
	overtime = 3 * time.Second
	// The solvers leave one part in so many of the time limit for that, too.
	reserveOneIn = 20
	// Patience is how long work may take to end by itself once its context has ended. It is then abandoned.
	Patience = 800 * time.Millisecond
	// lastMoment is how long the exports of a model may take after that.
	lastMoment = 200 * time.Millisecond
)

// Within returns the context of a command that began at start, and has this time limit. 0 is none.
func Within(ctx context.Context, start time.Time, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, start.Add(limit+overtime), train.ErrTimeLimit)
}

// solversDeadline is when the solvers must stop, in a context from Within. It is zero if there is no limit.
func solversDeadline(ctx context.Context, limit time.Duration) time.Time {
	end, ok := ctx.Deadline()
	if !ok || limit == 0 {
		return time.Time{}
	}
	return end.Add(-overtime - limit/reserveOneIn)
}

// CutShort reports whether err only says that ctx has ended.
func CutShort(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}

// Await returns what f does, unless f is still busy for so long after ctx has ended. It then returns ctx's
// error, and leaves f to itself. So no computation need look at ctx for a command to end promptly.
func Await[T any](ctx context.Context, patience time.Duration, f func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() { done <- train.Safely(func() (err error) { result, err = f(); return err }) }()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(patience):
		return none, ctx.Err()
	}
}

// promptly is Await for work that has nothing to save.
func promptly[T any](ctx context.Context, f func() (T, error)) (T, error) { return Await(ctx, 0, f) }
