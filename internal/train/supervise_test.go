package train

import (
	"context"
	"slices"
	"testing"

	"pinnoc/graph"
)

func TestStepThatNeverEndsIsAbandonedAndCostsNoBits(t *testing.T) {
	job := presetJob(t, "3a")
	job.Method.Hidden, job.Method.Points, job.Method.Epochs, job.Method.Weights.Interval = []int{5}, 64, 250, 7
	straight := mustRun(t, job, nil)

	for _, cause := range []error{context.Canceled, ErrTimeLimit} {
		ctx, cancel := context.WithCancelCause(t.Context())
		stuck, calls := job, 0
		var saved *State
		stuck.Save = func(s *State) { saved = s }
		stuck.Judge = func(graph.Model) (Verdict, error) {
			if calls++; calls == 3 {
				cancel(cause)
				<-t.Context().Done()
			}
			return Verdict{}, nil
		}
		s, err := Run(ctx, stuck, nil)
		cancel(nil)
		if want := Stopped(ctx); err != nil || s != saved || s.Stop != want {
			t.Fatalf("%v: got %+v, %v", cause, s, err)
		}
		if s = mustRun(t, job, s); !slices.Equal(s.Theta, straight.Theta) || len(s.History) != len(straight.History) {
			t.Errorf("%v: another result", cause)
		}
	}
}
