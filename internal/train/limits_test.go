package train

import (
	"errors"
	"testing"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/problem"
)

func TestBoundaryValuesThatNoModelCanMeetAreRefused(t *testing.T) {
	for g, refused := range map[string]bool{"sin(900*x1)>0": true, "sin(9*x1)>0": false, "1+1e-3*tanh((x1-0.3)/1e-3)": false} {
		s := problem.Paper()
		s.Boundary = g
		p, err := problem.New(s)
		if err != nil {
			t.Fatal(err)
		}
		a, err := deriveAnsatz(parallel.NewPool(1), p, plan{Method: Method{System: Reduced}})
		if err != nil {
			t.Fatal(err)
		}
		if err := checkFit(a, 1e-3); errors.As(err, new(Refusal)) != refused || checkFit(a, 0) != nil {
			t.Errorf("%s: an error of %v gives %v", g, a.FitError(), err)
		}
	}
}
